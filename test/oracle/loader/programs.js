// Libraries at one function a section, so that every reference crosses from one section to another.
import { readdirSync } from 'node:fs';
import t from 'tap';
import { fixture, fixturePath } from '../../support/fixtures.js';
import { assemble, run } from '../../support/llvm.js';
import { printModule } from '../../support/printed-module.js';
import { assertLoadsAsLink, load, save, savePackage } from './harness.js';

const APART = { strategy: 'sequential', sectionSize: 1 };

const C_MAIN = `
#include <stdio.h>
int apply(unsigned, int, int), call_count(void), next_id(void), is_odd(unsigned), saturate(int), difference(int, int);
int interpret(const unsigned char *);
unsigned next_random(void);
int host_log(const char *format, ...) { return puts(format); }
int main(void) {
  for (unsigned which = 0; which < 3; which++) printf("%d ", apply(which, 7, 3));
  next_id(), next_random();
  printf("%d %d %u %d %d ", call_count(), next_id(), next_random(), is_odd(9), difference(9, 4));
  printf("%d %d", saturate(200), interpret((const unsigned char *)"\\1\\2\\2\\1"));
}`;

const CPP_MAIN = `
extern "C" int printf(const char *, ...), square_area(int), sum_integers(int, int), next_count();
static int greeting = printf("constructed ");
int main() {
  next_count();
  printf("%d %d %d %d", square_area(6), square_area(-3), sum_integers(2, 5), next_count());
}`;

const PROGRAMS = [
  { library: 'library', source: 'library.c', compiler: 'clang', main: C_MAIN, extension: 'c' },
  { library: 'classes', source: 'classes.cpp', compiler: 'clang++', main: CPP_MAIN, extension: 'cpp' },
];

const packText = (text, llvm) => savePackage(assemble(text, llvm), APART);

for (const llvm of [14, 22]) {
  for (const { library, source, compiler, main, extension } of PROGRAMS) {
    t.test(`${source} runs under lli ${llvm} as its native build does`, async (t) => {
      const [mainFile, native] = [save(main, extension), save('', 'out')];
      run(compiler, llvm, [mainFile, fixturePath(`programs/${source}`), '-o', native]);
      const expected = run(native, undefined, []).stdout;
      const program = Buffer.from(
        run(compiler, llvm, ['-g', '-c', '-emit-llvm', mainFile, '-o', '-']).stdout,
        'latin1',
      );
      const packages = [savePackage(fixture(`programs/${library}.${llvm}.bc`), APART)];
      for (const internalize of [false, true]) {
        const { bitcode } = assertLoadsAsLink(t, llvm, program, packages, { internalize });
        t.equal(run('lli', llvm, [save(bitcode)]).stdout, expected);
      }
    });
  }

  for (const name of readdirSync(fixturePath('records')).filter((file) => file.endsWith(`.${llvm}.bc`))) {
    t.test(`everything in ${name}`, async (t) => {
      const { bytes } = fixture(`records/${name}`);
      const { text, definitions } = printModule(bytes, llvm);
      const exported = definitions.filter(({ isLocal, linkage }) => !isLocal && linkage !== 'appending');
      const require = exported.map((global) => global.name).filter((name) => !name.includes('"'));
      const program = assemble(text.match(/^target .*/gm)?.join('\n') ?? '', llvm);
      assertLoadsAsLink(t, llvm, program, [savePackage(bytes, APART)], { require });
    });
  }

  t.test(`which definition a name means, in LLVM ${llvm}`, async (t) => {
    const first = packText(
      `@count = internal global i32 1
       define weak i32 @pick() { ret i32 1 }
       define i32 @tie() { %v = load i32, i32* @count  ret i32 %v }
       define i32 @seven() { ret i32 7 }
       define i32 @target() { %v = call i32 @seven()  ret i32 %v }
       @other_name = alias i32 (), i32 ()* @target
       define i32 @calls_target() { %v = call i32 @target()  ret i32 %v }
       define i32 @unused() { ret i32 0 }`,
      llvm,
    );
    const second = packText(
      `@count = internal global i32 2
       define i32 @pick() { %v = load i32, i32* @count  ret i32 %v }
       define i32 @tie() { ret i32 2 }`,
      llvm,
    );
    const called = ['pick', 'tie', 'other_name', 'calls_target'];
    const program = assemble(
      `@format = constant [12 x i8] c"%d %d %d %d\\00"
       ${[...called, 'unused'].map((name) => `declare i32 @${name}()`).join('\n')}
       declare i32 @printf([12 x i8]*, ...)
       define i32 @target() { ret i32 9 }
       define internal i32 @seven() { ret i32 0 }
       define i32 @main() {
         ${called.map((name) => `%${name} = call i32 @${name}()`).join('\n')}
         call i32 ([12 x i8]*, ...) @printf([12 x i8]* @format, ${called.map((name) => `i32 %${name}`).join()})
         %zero = call i32 @seven()
         ret i32 %zero
       }`,
      llvm,
    );
    const { bitcode, printed } = assertLoadsAsLink(t, llvm, program, [first, second]);
    t.equal(run('lli', llvm, [save(bitcode)]).stdout, '2 1 7 9');
    t.notOk(printed.definitions.some(({ name }) => name === 'unused'));
  });

  t.test(`what comes unasked comes once, in LLVM ${llvm}`, async (t) => {
    const library = packText(
      `module asm "# once"
       $key = comdat any
       @key = linkonce_odr global i8 0, comdat
       @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 1, void ()* @start, i8* @key }]
       define internal void @start() { ret void }
       define void @later() { ret void }
       define void @never() { ret void }
       !annotations = !{!0, !1}
       !0 = !{void ()* @later, i32 1}
       !1 = !{void ()* @never, i32 2}`,
      llvm,
    );
    const { bitcode } = load(llvm, assemble('', llvm), [library, library]);
    const { printed } = assertLoadsAsLink(t, llvm, bitcode, [library], { require: ['later'] });
    t.strictSame(printed.text.match(/# once|@llvm.global_ctors = appending global \[\d+/g), [
      '# once',
      '@llvm.global_ctors = appending global [1',
    ]);
    t.equal(printed.lists.annotations.length, 1);
  });
}

t.test('a struct keeps its name although an earlier section left it behind', async (t) => {
  const library = `
    %image = type opaque
    define void @a() { call void @c(i8* null)  ret void }
    define void @left_behind(%image* %in) { ret void }
    define void @c(i8* %in) { %image = bitcast i8* %in to %image*  ret void }`;
  const packages = [savePackage(assemble(library, 14), { ...APART, sectionSize: 2 })];
  const { printed } = assertLoadsAsLink(t, 14, assemble('', 14), packages, { require: ['a'] });
  t.strictSame([...printed.types.keys()], ['image']);
});

t.test('copies become one, and come from a section that is read anyway', async (t) => {
  const caller = (name) => `define i32 @${name}() { %v = call i32 @helper()  ret i32 %v }`;
  const library = `
    define internal i32 @leaf() { ret i32 1 }
    define i32 @helper() { %v = call i32 @leaf()  ret i32 %v }
    ${['a', 'b'].map(caller).join('\n')}`;
  const strategy = () => ({ sections: [['helper', 'leaf'], ['a'], ['b']], copied: ['helper', 'leaf'] });
  const packages = [savePackage(assemble(library, 14), { strategy })];
  const loadFor = (...require) => assertLoadsAsLink(t, 14, assemble('', 14), packages, { require });
  t.match(loadFor('helper'), { definitions: 2, sectionsRead: 1 });
  t.match(loadFor('helper', 'b'), { definitions: 3, sectionsRead: 1 });
  t.match(loadFor('a', 'b'), { definitions: 4, sectionsRead: 2 });
});

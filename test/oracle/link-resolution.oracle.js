// Which definition a pack and a link take, and what they say about the others, on what clang really writes.
import { join } from 'node:path';
import t from 'tap';
import { link, pack } from '../../dist/index.js';
import { scratch } from '../support/cli.js';
import { assemble, disassemble, run } from '../support/llvm.js';

const compile = (name, source, clang, ...flags) => ({
  name,
  bytes: Buffer.from(
    run('clang', clang, [...flags, '-c', '-emit-llvm', '-', '-o', '-'], { input: source }).stdout,
    'latin1',
  ),
});
const module = (name, text) => ({ name, bytes: assemble(text, 22) });
const said = ({ warnings }) => warnings.map(({ message }) => message);

for (const clang of [14, 22]) {
  t.test(`inline functions that two files share, from clang ${clang} with -g`, async (t) => {
    const header = (factor) => `extern "C" int puts(const char *);
      inline int offset = 3;
      inline const char *title = "title";
      struct Box { int x; virtual int area() { puts("area"); for (int i = 0; i < x; i++) offset++; return x * ${factor}; } };\n`;
    const file = (name, before, factor) =>
      compile(
        name,
        `${before}\n${header(factor)}int ${name}() { puts(title); return Box().area(); }`,
        clang,
        '-xc++',
        '-std=c++17',
        '-g',
      );
    const first = file('a', '', 2);
    const numbersStringsOtherwise = 'const char *own[] = {"one", "two"};';
    t.strictSame(said(pack([first, file('b', numbersStringsOtherwise, 2)], { headerFormat: 'c' })), []);
    t.strictSame(said(pack([first, file('b', '', 3)], { headerFormat: 'c' })), [
      'a and b define _ZN3Box4areaEv differently; the first is used',
    ]);
  });
}

t.test('a constant with rival values is reported, and can be set', async (t) => {
  const libraries = [10100, 9000].map((value) =>
    module(`${value}.bc`, `@__oclc_ISA_version = linkonce_odr constant i32 ${value}`),
  );
  libraries.push(
    module(
      'reader.bc',
      '@__oclc_ISA_version = external constant i32\ndefine i32 @read() {\n %v = load i32, ptr @__oclc_ISA_version\n ret i32 %v\n}',
    ),
  );
  const kernel = module('kernel', 'declare i32 @read()\n@kernel = global ptr @read');
  const warning = /^10100.bc and 9000.bc define __oclc_ISA_version differently; it stays undefined/;
  const packed = pack(libraries);
  t.match(said(packed), [warning]);
  t.match(said(link(kernel, { libraries })), [warning]);
  for (const given of [libraries, [packed.package]]) {
    t.strictSame(link(kernel, { libraries: given }).undefined, [{ name: '__oclc_ISA_version', neededBy: ['read'] }]);
    const result = link(kernel, { libraries: given, set: { __oclc_ISA_version: 'gfx90a' }, noUndefined: true });
    t.match(disassemble(result.bitcode, 22), /^@__oclc_ISA_version = .*constant i32 9010$/m);
    t.strictSame(said(result), []);
  }
});

t.test('an input that only sets a module flag counts beside others', async (t) => {
  const flag = (key) => `!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"${key}", i32 1}\n`;
  const inputs = [
    module('code', `@value = global i32 1\n${flag('of-code')}`),
    module('a', flag('of-a')),
    module('b', flag('of-b')),
  ];
  const kernel = module('kernel', '@value = external global i32\n@kernel = global ptr @value');
  const text = disassemble(link(kernel, { libraries: [pack(inputs).package] }).bitcode, 22);
  t.strictSame(text.match(/"of-\w+"/g).sort(), ['"of-a"', '"of-b"', '"of-code"']);
});

t.test('a second link refuses to copy a constructed static that has been optimized away', async (t) => {
  const source = `static int table; __attribute__((constructor)) static void start(void) { table = 42; }
    int first(void) { return table; } int second(void) { return table; }`;
  const libraries = [compile('library', source, 22, '-xc', '-O1', '-Xclang', '-disable-llvm-passes')];
  const { bitcode } = link(compile('kernel', 'int first(void); int k(void) { return first(); }', 22, '-xc'), {
    libraries,
  });
  const optimized = Buffer.from(run('opt', 22, ['-O2', '-o', '-'], { input: bitcode }).stdout, 'latin1');
  t.notMatch(disassemble(optimized, 22), '@table');
  t.throws(() => link(optimized, { libraries, require: ['second'] }), {
    code: 'static-optimized-away',
    symbol: 'table',
  });
});

t.test('pointer widths', async (t) => {
  const width = (bits, target) => module(`${bits}.bc`, `${target}\ndefine i32 @width() {\n ret i32 ${bits}\n}`);
  const [size32, size64] = [width(32, 'target datalayout = "p:32:32"'), width(64, 'target datalayout = "e"')];
  t.throws(() => pack([size64, module('any.bc', ''), size32]), {
    code: 'pointer-width-mismatch',
    message: /^64.bc has 64-bit pointers, but 32.bc has 32-bit pointers/,
  });
  const folder = scratch(t, { '32.bc': size32.bytes, '64.bc': size64.bytes });
  run('llvm-ar', 22, ['rc', 'both.a', '32.bc', '64.bc'], { cwd: folder });
  t.throws(() => link(module('kernel', ''), { libraries: [join(folder, 'both.a')] }), {
    code: 'pointer-width-mismatch',
  });
  const libraries = [pack(module('main.bc', ''), { size32, size64 }).package];
  const triples = {
    spir: 32,
    spir64: 64,
    'armv7-none-eabi': 32,
    'arm64-apple-ios': 64,
    'x86_64-linux-gnux32': 32,
    riscv32: 32,
  };
  for (const [triple, bits] of Object.entries(triples)) {
    const kernel = assemble(`target triple = "${triple}"\ndeclare i32 @width()\n@p = global i32 ()* @width`, 14);
    t.match(disassemble(link(kernel, { libraries }).bitcode, 22), `ret i32 ${bits}`, triple);
  }
});

t.test('a mismatch is told in one short line', async (t) => {
  const pointee = `%Big = type { ${Array(500).fill('void (%Big*, i64)*')} }\n`;
  const parameters = Array(60).fill('%Big*');
  const kernel = `${pointee}declare void @f(${parameters}, i32)
    define void @k() {\n call void @f(${parameters.map((type) => `${type} null`)}, i32 0)\n ret void\n}`;
  const library = `${pointee}define void @f(${parameters}, float) {\n ret void\n}`;
  t.throws(() => link(assemble(kernel, 14), { libraries: [assemble(library, 14)] }), {
    code: 'type-mismatch',
    message: /^k calls f as "ccc void \(ptr, ptr, .{0,300}: argument 61 differs \(--allow-mismatch/,
  });
});

// The loader's result is the same however the library was split.
import t from 'tap';
import { exportedNames } from '../../support/exported.js';
import { fixture } from '../../support/fixtures.js';
import { openPackage } from '../../../dist/index.js';
import { assemble, disassemble, run, verify } from '../../support/llvm.js';
import { load, save, savePackage } from './harness.js';

const SPLITS = [
  { strategy: 'sequential' },
  { strategy: 'sequential', sectionSize: 2 },
  { strategy: 'per-function' },
  { strategy: 'auto' },
];

/** Returns the result's text. */
function assertIndependent(t, llvm, program, library, require = []) {
  const flags = require.map((name) => `--require=${name}`);
  const [first, ...others] = SPLITS.map((split) => {
    const { bitcode } = load(llvm, program, [...flags, savePackage(library, split)]);
    t.equal(verify(bitcode, llvm), '');
    // A package's id follows its bytes, and a module is named after its file.
    return disassemble(bitcode, llvm).replace(/!"[\da-f]{16}\b|^source_filename.*/gm, '');
  });
  others.forEach((text, at) => t.equal(text, first, JSON.stringify(SPLITS[at + 1])));
  return first;
}

const each = (names, make) => [...names].map(make).join('\n');

for (const llvm of [14, 22]) {
  t.test(`globals have the order that llvm-link gives them, in LLVM ${llvm}`, async (t) => {
    const library = assemble(
      `${each('dcba', (name) => `@t${name} = internal constant i32 1`)}
       ${each('bdac', (name) => `define i32 @${name}() { %v = load i32, i32* @t${name}  ret i32 %v }`)}`,
      llvm,
    );
    const program = assemble(
      each('cadb', (name) => `declare i32 @${name}() @p${name} = global i32 ()* @${name}`),
      llvm,
    );
    const orderIn = (text) => text.match(/^(define i32 )?@\w+/gm);
    const expected = run('llvm-link', llvm, ['--only-needed', '-S', save(program), save(library)]).stdout;
    t.strictSame(orderIn(assertIndependent(t, llvm, program, library)), orderIn(expected));
  });

  t.test(`structs and named metadata, in LLVM ${llvm}`, async (t) => {
    const library = assemble(
      `%unused = type { i32 }  %tall = type { i32 }  %wide = type { i32 }  %own = type { i8 }  %own.1 = type { i16 }
       define void @idle() { alloca %unused  ret void }
       define void @a() { alloca %wide  alloca %own.1  ret void }
       define void @b() { alloca %tall  alloca %own  ret void }
       define void @c() { alloca %own  alloca %own.1  ret void }
       !second = !{!2}  !first = !{!0, !1}
       !0 = !{void ()* @c}  !1 = !{void ()* @a}  !2 = !{void ()* @b}`,
      llvm,
    );
    const program = assemble('%own = type { i64 }  @kept = global %own zeroinitializer', llvm);
    t.strictSame(
      assertIndependent(t, llvm, program, library, ['a', 'b', 'c'])
        .match(/^%.* = type .*/gm)
        .sort(),
      ['%own = type { i64 }', '%own.0 = type { i8 }', '%own.1 = type { i16 }', '%tall = type { i32 }'],
    );
  });

  t.test(`a compile unit lists what the imports use, in LLVM ${llvm}`, async (t) => {
    const source = `
      enum idle { IDLE }; enum used { USED };
      static int spare, count;
      static inline int square(int x) { return x * x + 1; }
      int a(int x) { return x + count++; }
      int unused1(enum idle x) { return x + spare++; }
      int b(enum used x) { return x + 3; }
      int unused2(int x) { return square(x) + 4; }
      int c(int x) { return square(x) + 5; }`;
    const library = save('');
    run('clang', llvm, ['-O2', '-g', '-c', '-emit-llvm', save(source, 'c'), '-o', library]);
    const text = assertIndependent(t, llvm, assemble('', llvm), library, ['a', 'b', 'c']);
    t.strictSame(text.match(/DICompileUnit|(?<=name: ")(idle|used|spare|count|square)(?=")/g).sort(), [
      'DICompileUnit',
      'count',
      'square',
      'used',
    ]);
  });

  for (const name of [`library.${llvm}`, `classes.${llvm}`, ...(llvm === 22 ? ['traits.22'] : [])]) {
    t.test(`every other name of ${name}`, async (t) => {
      const library = fixture(`programs/${name}.bc`);
      const names = exportedNames(openPackage(savePackage(library))).filter((_, at) => at % 2 === 0);
      assertIndependent(t, llvm, assemble('', llvm), library, names);
    });
  }
}

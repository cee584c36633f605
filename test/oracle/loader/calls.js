// What a runtime needs beyond a link: calls that are checked and mended, optional names, and who needs what is missing.
import t from 'tap';
import { assemble, run } from '../../support/llvm.js';
import { load, save, savePackage, tryLoad } from './harness.js';

const LIBRARY = `
  define double @twice(double %x) { %r = fadd double %x, %x  ret double %r }
  define float @twicef(float %x) { %r = fadd float %x, %x  ret float %r }
  define fastcc i32 @half(i32 %x) { %r = lshr i32 %x, 1  ret i32 %r }
  declare void @log_line()
  declare void @abort()
  define internal void @fail() { call void @log_line()  call void @abort()  ret void }
  define void @check() { call void @fail()  ret void }`;

const CALLS_TWICE = `
  declare float @twice(float)
  define i32 @main() { %r = call float @twice(float 21.0)  %n = fptosi float %r to i32  %e = sub i32 %n, 42  ret i32 %e }`;

const CALLS_HALF = `
  declare i32 @half(i32)
  define i32 @main() { %n = call i32 @half(i32 84)  %e = sub i32 %n, 42  ret i32 %e }`;

for (const llvm of [14, 22]) {
  const library = savePackage(assemble(LIBRARY, llvm));
  const [callsTwice, callsHalf] = [CALLS_TWICE, CALLS_HALF].map((text) => assemble(text, llvm));

  t.test(`a mismatch is an error, or a warning if allowed, in LLVM ${llvm}`, async (t) => {
    const message = `main calls twice to get float, but ${library} defines it to return double`;
    t.match(tryLoad(llvm, callsTwice, [library]), { status: 1, stderr: message });
    t.strictSame(load(llvm, callsTwice, ['--allow-mismatch', library]).warnings, [message]);
    t.match(tryLoad(llvm, callsHalf, [library]), { status: 1, stderr: /calling convention 0, but .* with 8/ });
    const definesAbort = assemble('define i32 @abort() { ret i32 0 }', llvm);
    t.match(tryLoad(llvm, definesAbort, ['--require=check', library]), { status: 1, stderr: /^fail calls abort / });
  });

  t.test(`a package's own mismatch is a warning only between its inputs, in LLVM ${llvm}`, async (t) => {
    const warningsFor = (...texts) => {
      const inputs = texts.map((text) => assemble(text, llvm));
      const packed = savePackage(inputs, { strategy: 'per-function' });
      return load(llvm, assemble('', llvm), ['--require=main', packed]).warnings;
    };
    t.match(warningsFor(CALLS_HALF, LIBRARY), [/^main calls half with calling convention 0/]);
    t.match(warningsFor(LIBRARY, CALLS_TWICE), [/^main calls twice to get float/]);
    t.strictSame(warningsFor(LIBRARY + CALLS_HALF.replace(/declare.*/, '')), []);
  });

  t.test(`a callback repairs a mismatch, in LLVM ${llvm}`, async (t) => {
    for (const [program, repair] of [
      [callsTwice, 'rename'],
      [callsHalf, 'convention'],
    ]) {
      const { bitcode, definitions, warnings } = load(llvm, program, [`--repair=${repair}`, library]);
      t.strictSame({ definitions, warnings }, { definitions: 1, warnings: [] });
      t.doesNotThrow(() => run('lli', llvm, [save(bitcode)]));
    }
    t.match(tryLoad(llvm, callsTwice, ['--repair=convention', library]), { status: 1, stderr: /calls twice/ });
  });

  t.test(`optional names, and who needs an undefined one, in LLVM ${llvm}`, async (t) => {
    const program = assemble(
      `declare void @typo()
       declare void @abort()
       @handlers = global [1 x i8*] [i8* bitcast (void ()* @typo to i8*)]
       define void @kernel() { call void @typo()  call void @abort()  call void @typo()  ret void }`,
      llvm,
    );
    const loaded = load(llvm, program, ['--optional=check', '--optional=absent', '--internalize', library]);
    t.strictSame(loaded.neededBy, {
      abort: { own: ['kernel'], imported: ['fail'] },
      log_line: { own: [], imported: ['fail'] },
      typo: { own: ['handlers', 'kernel'], imported: [] },
    });
    t.match(run('llvm-dis', llvm, [save(loaded.bitcode), '-o', '-']).stdout, /^define void @check/m);
  });
}

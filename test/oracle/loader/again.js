// A second import finds the local variables of the first, whichever linker made that.
import t from 'tap';
import { link } from '../../../dist/index.js';
import { assemble, disassemble, run } from '../../support/llvm.js';
import { load, save, savePackage, tryLoad } from './harness.js';

const LIBRARY = `
  @table = internal global i32 0
  @count = global i32 0
  @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 1, void ()* @start, i8* null }]
  define internal void @start() { store i32 40, i32* @table  ret void }
  define void @first() { store i32 2, i32* @count  ret void }
  define i32 @second() { %a = load i32, i32* @table  %b = load i32, i32* @count  %c = add i32 %a, %b  ret i32 %c }`;

const KERNEL = 'declare void @first()  define void @kernel() { call void @first()  ret void }';
const ADDED = `
  declare void @kernel()  declare i32 @second()
  define i32 @main() { call void @kernel()  %n = call i32 @second()  %e = sub i32 %n, 42  ret i32 %e }`;

const bytesOf = (...command) => Buffer.from(run(...command).stdout, 'latin1');

for (const llvm of [14, 22]) {
  const library = savePackage(assemble(LIBRARY, llvm), { strategy: 'per-function' });
  const linkers = {
    loader: (program, internalize) => load(llvm, program, [...(internalize ? ['--internalize'] : []), library]).bitcode,
    link: (program, internalize) => link(program, { libraries: [library], internalize }).bitcode,
  };
  const withMain = (program) => bytesOf('llvm-link', llvm, [save(program), save(assemble(ADDED, llvm))]);

  t.test(`a second import shares the first one's variables, in LLVM ${llvm}`, async (t) => {
    for (const order of ['loader loader', 'loader link', 'link loader']) {
      for (const internalize of [false, true]) {
        const [first, second] = order.split(' ').map((name) => linkers[name]);
        const linked = second(withMain(first(assemble(KERNEL, llvm), internalize)), internalize);
        t.doesNotThrow(() => run('lli', llvm, [save(linked)]), `${order}, internalize: ${internalize}`);
      }
    }
  });

  t.test(`a constant is noted only if its address is seen, in LLVM ${llvm}`, async (t) => {
    const constants = `
      @sentinel = internal constant i32 1
      @factor = internal constant i32 2
      @0 = global i32 3
      define i32* @get() { load i32, i32* @factor  load i32, i32* @0  ret i32* @sentinel }`;
    const { bitcode } = load(llvm, assemble('', llvm), [
      '--require=get',
      '--internalize',
      savePackage(assemble(constants, llvm)),
    ]);
    const text = disassemble(bitcode, llvm);
    t.strictSame(text.match(/@\w+(?=\}$)/gm), ['@sentinel']);
    t.match(text, /^@0 = global i32 3$/m, 'as in LLVM, a global without a name keeps its linkage');
  });

  t.test(`a variable that was optimized away is not copied without its constructor, in LLVM ${llvm}`, async (t) => {
    const optimized = bytesOf('opt', llvm, ['-O2', save(linkers.loader(assemble(KERNEL, llvm)))]);
    t.match(tryLoad(llvm, withMain(optimized), [library]), { status: 1, stderr: /table was optimized away/ });
  });
}

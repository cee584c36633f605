// A package as the input of pack and compare.
import t from 'tap';
import { compare, link, openPackage, pack } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';
import { assemble, run } from '../support/llvm.js';
import { containerOf, takeApart } from '../support/package-pieces.js';
import { printModule } from '../support/printed-module.js';

const LLVM = 16;
const WHOLE = { strategy: 'sequential', sectionSize: 1000, headerFormat: 'c' };
const FINE = { strategy: 'per-function', headerFormat: 'c' };
/** A section's list of the nodes that it shares has their numbers in the input. */
const SHARED_NODES = /^!\d+ = !\{!"\d.*$/gm;

const printed = (bytes, llvm = LLVM) =>
  takeApart(bytes).sections.map((section) => printModule(section, llvm).text.replace(SHARED_NODES, ''));

t.test('a package that is split anew is what its inputs would have given', async (t) => {
  const names = ['globals.3.8', 'debug-info.14', 'constants.14', 'metadata.22', 'llvm-23.23'].map(
    (name) => `records/${name}.bc`,
  );
  for (const [at, name] of [...names, 'programs/classes.23.bc'].entries()) {
    const llvm = /\.([\d.]+)\.bc/.exec(name)[1];
    const first = pack(fixture(name), { ...FINE, compress: at % 2 === 1 }).package;
    t.strictSame(printed(pack(first, WHOLE).package, llvm), printed(pack(fixture(name), WHOLE).package, llvm), name);
  }
});

const library = (triple, text) => assemble(`target triple = "${triple}"\n${text}`, LLVM);
const sized = (triple, width) => library(triple, `define i32 @width() { ret i32 ${width} }`);
const MAIN = library(
  'spir64',
  'declare i32 @width()\ndefine i32 @twice() { %w = call i32 @width() %r = add i32 %w, %w ret i32 %r }',
);
const SIZES = { size32: sized('spir', 32), size64: sized('spir64', 64) };

t.test("both views survive, from our package and from IGC's", async (t) => {
  const direct = pack(MAIN, { ...SIZES, ...WHOLE });
  const ours = pack(MAIN, { ...SIZES, ...FINE }).package;
  for (const input of [ours, containerOf(takeApart(ours).sections)]) {
    t.strictSame(printed(pack(input, WHOLE).package), printed(direct.package));
  }
  t.match(printed(direct.package), [/@twice/, /"spir".*ret i32 32/s, /"spir64".*ret i32 64/s]);
});

t.test('compare scores it as it does the inputs', async (t) => {
  const options = { strategy: ['sequential', 'per-function'], workload: [{ name: 'k', calls: ['twice'] }] };
  const figuresOf = ({ strategies }) => strategies.map(({ label, sections, load }) => [label, sections, load.sections]);
  const packed = pack(MAIN, { ...SIZES, compress: true, headerFormat: 'c' }).package;
  t.strictSame(figuresOf(compare(packed, options)), figuresOf(compare(MAIN, { ...SIZES, ...options })));
});

t.test(
  'a local that only one view of a definition uses stays one variable, and each constructor runs once',
  async (t) => {
    const ctor = (name) =>
      `@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @${name}, ptr null }]`;
    const main = assemble(
      `@count = internal global i32 0
    ${ctor('start')}
    define internal void @start() { call void @add(i32 1) ret void }
    define void @add(i32 %n) { %c = load i32, ptr @count %s = add i32 %c, %n store i32 %s, ptr @count ret void }
    define weak i32 @total() { %c = load i32, ptr @count ret i32 %c }`,
      LLVM,
    );
    const size32 = assemble('define i32 @total() { ret i32 99 }', LLVM);
    const size64 = assemble(
      `${ctor('more')}\ndeclare void @add(i32)\ndefine internal void @more() { call void @add(i32 10) ret void }`,
      LLVM,
    );
    const program = assemble('declare i32 @total()\ndefine i32 @main() { %t = call i32 @total() ret i32 %t }', LLVM);
    let packed = pack(main, { size32, size64, ...FINE }).package;
    for (const options of [WHOLE, FINE]) {
      packed = pack(packed, options).package;
      const { bitcode } = link(program, { libraries: [packed] });
      t.throws(() => run('lli', LLVM, [], { input: bitcode }), { status: 11 });
      t.match(
        printModule(openPackage(packed).extract({ func: ['total'], pointerSize: 32 }).bitcode, LLVM).text,
        'ret i32 99',
      );
    }
  },
);

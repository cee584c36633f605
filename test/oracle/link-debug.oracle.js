// Debug information through a split and a link: nothing repeated, and nothing lost.
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { linkDifferences } from '../support/link-facts.js';
import { repeatedLink } from '../support/llvm-link.js';
import { assemble, run } from '../support/llvm.js';
import { printModule } from '../support/printed-module.js';
import { sectionsOf } from '../support/sections.js';

const times = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const namesIn = (entries = []) => entries.map((entry) => /name: "(\w+)"/.exec(entry)[1]);

function compile(source, clang, ...flags) {
  const words = ['-target', 'spir64', '-w', ...flags, '-', '-emit-llvm', '-c', '-o', '-'];
  return Buffer.from(run('clang', clang, words, { input: source }).stdout, 'latin1');
}

for (const llvm of [14, 22]) {
  t.test(`a unit's lists are not repeated, in LLVM ${llvm}`, async (t) => {
    const source = times(100, (at) => `enum e${at} { A${at} }; int f${at}(int x) { enum e${at} v = x; return v; }`);
    const library = compile(source, llvm, '-g', '-xc');
    const kernel = compile(
      times(30, (at) => `int f${at}(int); int k${at}(void) { return f${at}(1); }`),
      llvm,
      '-xc',
    );
    const packed = pack(library, { strategy: 'per-function' }).package;
    t.strictSame(
      printModule(sectionsOf(packed)[7], llvm).units.map(({ lists }) => namesIn(lists.enums)),
      [['e7']],
    );

    const { bitcode } = link(kernel, { libraries: [packed] });
    const expected = repeatedLink(t, kernel, [library], llvm);
    t.strictSame(linkDifferences(bitcode, expected, llvm), []);
    const enums = printModule(bitcode, llvm).units.map(({ lists }) => namesIn(lists.enums));
    t.strictSame(enums, [times(30, (at) => `e${at}`).split('\n')]);
    t.ok(bitcode.length < expected.length, `${bitcode.length} bytes, against ${expected.length}`);
    t.strictSame(openPackage(packed).diff(openPackage(pack(library).package)).changed, [], 'no split differs');
  });

  t.test(`what no definition uses is stored once, and comes with every link, in LLVM ${llvm}`, async (t) => {
    const source = `#define SCALE 3
      namespace space { int absent = 1; } using namespace space;
      enum Unused { Offset = 2 }; static const int folded = 5;
      template <int *Cell> struct Named { enum Inner { One }; };
      int named, present;
      extern "C" int first() { return Offset + folded + Named<&named>::One; }
      extern "C" int second() { return present * SCALE; }`;
    const library = compile(source, llvm, '-g', '-fdebug-macro', '-xc++');
    const kernel = compile('int second(void); int kernel(void) { return second(); }', llvm, '-xc');
    const packed = pack(library, { strategy: 'per-function' }).package;
    const units = sectionsOf(packed).flatMap((section) => printModule(section, llvm).units);
    t.equal(units.filter(({ lists }) => lists.macros).length, 1);
    t.strictSame(openPackage(packed).verify().problems, []);

    const { bitcode } = link(kernel, { libraries: [packed], noUndefined: true });
    const expected = repeatedLink(t, kernel, [library], llvm);
    t.strictSame(linkDifferences(bitcode, expected, llvm), []);
    const [[ours], [theirs]] = [bitcode, expected].map((module) => printModule(module, llvm).units);
    for (const list of ['enums', 'imports', 'macros']) t.strictSame(ours.lists[list], theirs.lists[list], list);
    t.strictSame(namesIn(ours.lists.globals).sort(), ['folded', 'named', 'present']);
  });
}

t.test('types that refer to themselves are one node again', async (t) => {
  const define = (name) => `define void @${name}() !type !0 {\n ret void\n}\n`;
  const library = assemble(`${define('f')}${define('g')}!0 = !{i64 0, !1}\n!1 = !{!"a", !2}\n!2 = !{!"b", !1}`, 22);
  const { bitcode } = openPackage(pack(library, { strategy: 'per-function' }).package).extract({ func: ['f', 'g'] });
  t.equal(printModule(bitcode, 22).text.match(/!"a"/g).length, 1);
});

t.test('debug information without a version stays ignored beside a module that has one', async (t) => {
  const unit = (name) => `!llvm.dbg.cu = !{!0}
    !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "${name}", directory: "."))
    !1 = distinct !DISubprogram(name: "${name}", spFlags: DISPFlagDefinition, unit: !0)\n`;
  const text = `define void @f() !dbg !1 {\n ret void\n}\n${unit('f')}`;
  const { stdout } = run('opt', 19, ['-disable-upgrade-debug-info', '-disable-verify', '-o', '-'], { input: text });
  const versioned = '!llvm.module.flags = !{!2}\n!2 = !{i32 2, !"Debug Info Version", i32 3}';
  const kernel = assemble(`define void @k() !dbg !1 {\n ret void\n}\n${unit('k')}${versioned}`, 19);
  const { bitcode } = link(kernel, { libraries: [Buffer.from(stdout, 'latin1')], require: ['f'] });
  t.strictSame(printModule(bitcode, 19).text.match(/DISubprogram\(name: "\w+"/g), ['DISubprogram(name: "k"']);
});

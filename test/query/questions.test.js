import t from 'tap';
import { openPackage, pack } from '../../dist/index.js';
import { layOut, writeTable } from '#internal/formats/container.js';
import { fixture } from '../support/fixtures.js';
import { indexStartOf, putTogether, takeApart, withTable } from '../support/package-pieces.js';
import { tableOf } from '../support/sections.js';
import { MAIN, namesOf, openSmall, packSmall } from '../support/small-library.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const idsOf = ({ sections }) => sections.map(({ id }) => id);

t.test('inspect', async (t) => {
  const report = openSmall().inspect();
  t.match(report, { kind: 'package', formatVersion: 2, strategy: 'sequential', builtins: 5, entrySection: 7 });
  t.strictSame(report.externals, ['__hardware']);
  t.equal(report.sections.map(({ role }) => role).join(), 'main,main,main,main,main,size32,size32,size64');
  t.match(report.largestClosures[0], { sections: 4 });
  t.match(openSmall().inspect({ pointerSize: 32 }), { builtins: 6, entrySection: 5 });
  t.throws(() => openSmall().inspect({ pointerSize: 16 }), { code: 'usage' });
});

t.test('symbols match by text, by glob, and by plain or demangled name', async (t) => {
  const small = openSmall();
  t.strictSame(namesOf(small.symbols('sin')), ['_Z3sinf', '_Z3sinDv4_f']);
  t.strictSame(namesOf(small.symbols('co?')), ['_Z3cosf']);
  t.strictSame(namesOf(small.symbols('*vector[4]*')), ['_Z3sinDv4_f']);
  t.match(small.symbols('helper'), [{ name: 'helper', linkage: 'internal', kind: 'function', section: 4 }]);
});

t.test('deps', async (t) => {
  const small = openSmall();
  const report = small.deps('_Z3sinf');
  t.strictSame(idsOf(report), [0, 3, 4]);
  t.strictSame(namesOf(report.symbols), ['_Z3sinf', 'reduce', 'helper', 'table']);
  t.strictSame(report.externals, ['__hardware']);
  t.equal(report.sectionBytes, small.section(0).length + small.section(3).length + small.section(4).length);
  t.strictSame(small.deps('sin').roots, ['_Z3sinf', '_Z3sinDv4_f']);
  t.strictSame(small.deps('sin(float)').roots, ['_Z3sinf']);
  t.strictSame(namesOf(small.deps('width', { pointerSize: 32 }).symbols), ['width', 'narrow']);
  t.strictSame(namesOf(small.deps('width').symbols), ['width']);
  t.throws(() => small.deps('sine'), { code: 'unknown-symbol', message: /did you mean sin\?/ });
  t.throws(() => small.deps('__hardware'), { message: /only declares it/ });
});

t.test('why', async (t) => {
  const small = openSmall();
  t.strictSame(namesOf(small.why('sin', '__hardware')), ['_Z3sinf', 'reduce', 'helper', '__hardware']);
  t.strictSame(namesOf(small.why('_Z3sinDv4_f', 3)), ['_Z3sinDv4_f', '_Z3sinf', 'reduce']);
  t.strictSame(small.why('sin', 'cos'), []);
  t.strictSame(small.why('sin', 2), []);
  t.throws(() => small.why('sin', 99), { code: 'unknown-section' });
});

t.test('inspect, deps and why read no section', async (t) => {
  const bytes = Buffer.from(packSmall().package);
  const expected = openPackage(Buffer.from(bytes));
  const blank = openPackage(bytes.fill(0, tableOf(bytes)[0].size, indexStartOf(bytes)));
  for (const ask of [(it) => it.inspect(), (it) => it.deps('cos'), (it) => it.why('cos', 'table')])
    t.strictSame(ask(blank), ask(expected));
  t.throws(() => blank.extract({ func: 'cos' }), { code: 'damaged-package', message: /checksum/ });
});

t.test('a module, and a package without an index', async (t) => {
  const module = openPackage(tinyModule(MAIN));
  t.match(module.inspect(), { kind: 'bitcode', id: null, externals: ['__hardware', 'width'] });
  t.strictSame(namesOf(module.why('cos', 'table')), ['_Z3cosf', 'reduce', 'helper', 'table']);
  const { package: bytes } = packSmall();
  const bare = openPackage(bytes.subarray(0, indexStartOf(bytes)));
  t.equal(bare.inspect().kind, 'package without an index');
  t.strictSame(idsOf(bare.deps('_Z3sinf')), [0, 3, 4]);
  t.match(openPackage(bare.extract({ func: 'reduce' }).bitcode).symbols('reduce'), [{ linkage: 'external' }]);
  t.strictSame(bare.verify().checked, ['table', 'sections']);
  t.strictSame(bare.verify().unchecked, ['checksums', 'dictionary', 'linkage']);
});

t.test('diff', async (t) => {
  const edit = (name, change) => MAIN.map((global) => (global.name === name ? { ...global, ...change } : global));
  const changesTo = (globals) => {
    const { added, removed, changed } = openSmall().diff(openSmall(globals, { sectionSize: 3 }));
    return [added, removed, changed].map(namesOf);
  };
  t.strictSame(changesTo(MAIN.toReversed()), [[], [], []]);
  t.strictSame(changesTo(edit('_Z3cosf', { name: 'cosine' })), [['cosine'], ['_Z3cosf'], []]);
  t.strictSame(changesTo(edit('_Z3sinf', { calls: ['_Z3cosf'] })), [[], [], ['_Z3sinf']]);
  t.strictSame(changesTo(edit('_Z3sinf', { linkage: 'weak' })), [[], [], ['_Z3sinf']]);
  t.strictSame(changesTo(edit('helper', { calls: [] })), [[], [], ['reduce']], 'through a local');
});

t.test("diff sees through the linkage that IGC's own tool gives to everything", async (t) => {
  const asUpstream = (globals) => {
    const marked = globals.map((global) => ({ ...global, linkage: 'linkonce' }));
    const sections = [marked.slice(0, 2), marked.slice(2)].map((some) => tinyModule(some));
    return openPackage(Buffer.concat([writeTable(layOut(sections.map(({ length }) => length))), ...sections]));
  };
  const globals = (callee) => [
    { name: 'first', calls: ['helper'] },
    { name: 'second', linkage: 'weak', calls: ['first'] },
    { name: 'helper', linkage: 'internal', calls: ['deeper'] },
    { name: 'deeper', linkage: 'internal', calls: ['helper', callee] },
  ];
  const ours = openPackage(pack(tinyModule(globals('old'))).package);
  const countsOf = ({ added, removed, changed, unchanged }) => [
    added.length,
    removed.length,
    changed.length,
    unchanged,
  ];
  t.strictSame(countsOf(asUpstream(globals('old')).diff(ours)), [0, 0, 0, 2]);
  t.strictSame(countsOf(ours.diff(asUpstream(globals('old')))), [0, 0, 0, 2]);
  const { removed, changed } = asUpstream([...globals('new'), { name: 'gone' }]).diff(ours);
  t.strictSame([removed, changed].map(namesOf), [['gone'], ['first']]);
});

t.test('a module does not differ from its package, which verifies', async (t) => {
  for (const name of [
    'programs/classes.14.bc',
    'programs/classes.22.bc',
    'programs/traits.22.bc',
    'records/globals.22.bc',
  ]) {
    const packed = openPackage(pack(fixture(name), { strategy: 'per-function' }).package);
    const { added, removed, changed } = openPackage(fixture(name)).diff(packed);
    t.strictSame([added, removed, changed].map(namesOf), [[], [], []], name);
    t.strictSame(packed.verify().problems, []);
  }
});

t.test('verify', async (t) => {
  for (const headerFormat of ['igc', 'igc-graph', 'c']) {
    const { package: bytes, header } = packSmall(MAIN, { headerFormat });
    const problemsWith = (text) => openPackage(bytes).verify({ header: Buffer.from(text) }).problems;
    t.strictSame(problemsWith(header.replaceAll('\n', '\r\n')), []);
    t.match(problemsWith(header.slice(0, -20)), [{ code: 'wrong-header', message: /edited or cut/ }]);
    t.match(problemsWith(packSmall(MAIN, { headerFormat, sectionSize: 2 }).header), [{ message: /header of package/ }]);
  }
  const bytes = Buffer.from(packSmall().package);
  bytes[indexStartOf(bytes) - 9] ^= 1;
  t.match(openPackage(bytes).verify(), { ok: false, problems: [{ message: /section 7.*checksum/ }] });
});

t.test('verify finds a dictionary that omits a section', async (t) => {
  const forged = putTogether(
    withTable(takeApart(packSmall().package), 'WideNeeds', (list, at) => (at === 1 ? 0 : list)),
  );
  t.match(openPackage(forged).verify().problems, [{ code: 'wrong-dictionary', message: /_Z3sinf needs reduce/ }]);
});

t.test('a closed package refuses every call', async (t) => {
  const small = openSmall();
  small.close();
  t.throws(() => small.inspect(), { code: 'closed' });
  t.throws(() => small.section(0), { code: 'closed' });
});

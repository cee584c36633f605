import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import t from 'tap';
import { compare, openPackage, pack } from '../../dist/index.js';
import { loadMeasurer } from '#internal/measure/measurer.js';
import { execute, PLAIN_ENV, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { assemble, corpus, run } from '../support/llvm.js';

const cache = scratch(t);
const addons = join(cache, 'bifpack/addons');
process.env.XDG_CACHE_HOME = cache;
const env = { ...PLAIN_ENV, XDG_CACHE_HOME: cache };
const MEASURER = import.meta.resolve('#internal/measure/measurer.js');
const LOAD_14 = [
  '-e',
  `import('${MEASURER}').then((m) => console.log(m.loadMeasurer({ llvmConfig: 'llvm-config-14' }).llvmVersion))`,
];

function sectionsOf(library) {
  const opened = openPackage(pack(library, { strategy: 'sequential', sectionSize: 1 }).package);
  return opened.inspect().sections.map((_, id) => opened.section(id));
}

t.test('two processes build at once, and a third needs no compiler', async (t) => {
  const version = run('llvm-config', 14, ['--version']).stdout;
  const results = await Promise.all([1, 2].map(() => promisify(execFile)(process.execPath, LOAD_14, { env })));
  t.match(results, [{ stdout: version }, { stdout: version }]);
  t.match(readdirSync(addons).join(), /^llvm-14-\w+\.node$/);
  t.equal(execute(process.execPath, LOAD_14, { env: { ...env, CXX: 'no-such-compiler' } }).stdout, version);
});

t.test('a damaged addon is reported and removed', async (t) => {
  const [name] = readdirSync(addons);
  const other = scratch(t, { [`bifpack/addons/${name}`]: 'not a shared library' });
  t.match(execute(process.execPath, LOAD_14, { env: { ...env, XDG_CACHE_HOME: other } }).stderr, /does not load/);
  t.strictSame(readdirSync(join(other, 'bifpack/addons')), []);
});

for (const llvm of [14, 22]) {
  t.test(`LLVM ${llvm} gives a time for each program`, async (t) => {
    const measurer = loadMeasurer({ llvmConfig: `llvm-config-${llvm}` });
    t.match(measurer.llvmVersion, new RegExp(`^${llvm}\\.`));
    const programs = [
      ['apply', 'saturate', 'interpret'],
      ['square_area', 'next_count'],
      ['through_alias', 'unknown'],
      [],
    ];
    for (const name of ['programs/library', 'programs/classes', 'records/globals']) {
      // With every section loaded, tables and aliases hold functions that the program does not need.
      const sections = sectionsOf(fixture(`${name}.${llvm}.bc`));
      const times = programs.map((builtins) => measurer.measure({ sections, builtins }));
      t.ok(
        times.every((time) => time > 0 && Number.isFinite(time)),
        name,
      );
    }
  });
}

// A conflict of flags shows that both sections were linked.
const moduleOf = (name, value) =>
  assemble(`define void @${name}() { ret void }\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"abi", i32 ${value}}`, 14);

t.test('every given section is linked', async (t) => {
  const { measure } = loadMeasurer({ llvmConfig: 'llvm-config-14' });
  const sections = [moduleOf('first', 1), moduleOf('second', 2)];
  const conflict = { code: 'measure-failed', message: /'abi': IDs have conflicting values/ };
  t.ok(measure({ sections: sections.slice(0, 1), builtins: ['first'] }) > 0);
  t.throws(() => measure({ sections, builtins: ['first'] }), conflict);
  for (const bad of [[], [sections[0].subarray(0, 100)], sectionsOf(fixture('programs/library.22.bc'))])
    t.throws(() => measure({ sections: bad, builtins: ['apply'] }), /LLVM 14.* cannot measure/);
});

t.test('compare measures strategies and given packages alike', async (t) => {
  const library = corpus('libclc-14/amdgcn--amdhsa.bc');
  const workload = ['sin', 'exp', 'log'].map((name, at) => ({
    name,
    calls: [`_Z3${name}f`, '_Z4fabsd'],
    weight: at + 1,
  }));
  const given = { name: 'given', bytes: pack(library, { strategy: 'call-graph' }).package };
  const options = { workload, strategy: 'call-graph', package: given, noSizeMatch: true, llvmConfig: 'llvm-config-14' };
  const { strategies, unsplit, floor, provenance } = compare(library, { ...options, measure: true, measureTime: 1 });
  t.match(provenance.llvm, /^14\./);
  t.strictSame(strategies[0].tiedWith, ['given'], 'the same bytes are a tie');
  t.ok(floor.measuredMs.mean < strategies[0].load.measuredMs.mean);
  t.ok(strategies[0].load.measuredOverFloor.high < unsplit.load.measuredOverFloor.low);
  t.ok(strategies[0].perProgram.every(({ measuredMs }) => measuredMs > 0));
  t.ok(strategies[0].costliestSections.every(({ measuredMs }) => measuredMs > 0));
});

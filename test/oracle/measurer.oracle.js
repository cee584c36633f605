import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { loadMeasurer } from '../../dist/measure/measurer.js';
import { execute, PLAIN_ENV, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { assemble, run } from '../support/llvm.js';

const cache = scratch(t);
const addons = join(cache, 'bifpack/addons');
process.env.XDG_CACHE_HOME = cache;
const env = { ...PLAIN_ENV, XDG_CACHE_HOME: cache };
const MEASURER = new URL('../../dist/measure/measurer.js', import.meta.url);
const LOAD_14 = [
  '-e',
  `import('${MEASURER}').then((m) => console.log(m.loadMeasurer({ llvmConfig: 'llvm-config-14' }).llvmVersion))`,
];

const packApart = (library) => pack(library, { strategy: 'sequential', sectionSize: 1 }).package;
const sectionsOf = (bytes) => Array.from({ length: Buffer.from(bytes).readUInt32LE(16) / 24 - 1 }, (_, id) => id);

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
      const bytes = packApart(fixture(`${name}.${llvm}.bc`));
      // With every section loaded, tables and aliases hold functions that the program does not need.
      for (const sections of [undefined, programs.map(() => sectionsOf(bytes))]) {
        const times = measurer.measure(bytes, 64, programs, sections);
        t.strictSame(
          times.map((time) => time > 0 && Number.isFinite(time)),
          [true, true, true, true],
          name,
        );
      }
    }
  });
}

t.test('what is linked follows the dictionary, or the given sections', async (t) => {
  const { measure } = loadMeasurer({ llvmConfig: 'llvm-config-14' });
  // A conflict of flags shows that both sections were linked.
  const moduleOf = (name, value) =>
    assemble(
      `define void @${name}() { ret void }\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"abi", i32 ${value}}`,
      14,
    );
  const bytes = packApart([moduleOf('first', 1), moduleOf('second', 2)]);
  const conflict = { code: 'measure-failed', message: /'abi': IDs have conflicting values/ };
  t.equal(measure(bytes, 64, [['first']]).length, 1);
  t.throws(() => measure(bytes, 64, [['first', 'second']]), conflict);
  t.equal(measure(bytes, 32, [['first', 'second']], [[0]]).length, 1);
  t.throws(() => measure(bytes, 64, [['first']], [[0, 1]]), conflict);
  t.throws(() => measure(bytes, 64, [['first']], [[99]]), /there is no section 99/);
  t.throws(() => measure(bytes, 64, [['first']], []), { code: 'usage' });
  t.throws(() => measure(bytes.subarray(0, 100), 64, [[]]), /truncated/);
  t.throws(() => measure(packApart(fixture('programs/library.22.bc')), 64, [['apply']]), /LLVM 14.* cannot measure/);
});

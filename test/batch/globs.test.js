import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import t from 'tap';
import { batch, pack } from '../../dist/index.js';
import { jobFor, library, project } from '../support/batch.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const one = (name) => tinyModule([{ name, calls: [] }]);
const TREE = { 'in/z.bc': one('z'), 'in/x/a.bc': one('xa'), 'in/y/deep/a.bc': one('ya'), 'in/B[1].bc': one('b') };
const packagesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.(bifbc|h)$/.test(name))
    .sort();

t.test('a glob in inputs stands for its matches, sorted and each once', async (t) => {
  const jobs = [
    { inputs: ['in/z.bc', 'in/**/*.bc'], output: 'all' },
    { inputs: ['in/B[1].bc'], output: 'literal' },
    { inputs: ['absent/*.bc'], output: 'none' },
  ];
  const { path, run, statuses } = project(t, { jobs }, TREE);
  t.match((await run()).jobs, [{ status: 'packed' }, { status: 'packed' }, { error: { code: 'no-match' } }]);
  const expected = pack(['z', 'B[1]', 'x/a', 'y/deep/a'].map((name) => TREE[`in/${name}.bc`]));
  t.same(readFileSync(path('all')), expected.package);
  writeFileSync(path('in/x/new.bc'), one('new'));
  t.equal(await statuses(), 'packed skipped failed');
});

t.test('each mirrors the folders below the fixed part, and takes options', async (t) => {
  const jobs = [
    { each: 'in/**/a.bc', outDir: 'out', headerFormat: 'c' },
    { each: ['in/y/*/*.bc', 'in/z.bc'], outDir: 'two' },
  ];
  const { path, statuses } = project(t, { defaults: { headerFormat: 'igc' }, jobs }, TREE);
  t.equal(await statuses(), 'packed packed packed packed');
  t.same(packagesIn(path('out')), ['x/a.bifbc', 'x/a.h', 'y/deep/a.bifbc', 'y/deep/a.h']);
  t.same(packagesIn(path('two')), ['deep/a.bifbc', 'deep/a.h', 'z.bifbc', 'z.h']);
  t.equal(readFileSync(path('out/x/a.h'), 'utf8'), pack(TREE['in/x/a.bc'], { headerFormat: 'c' }).header);

  const globs = { each: path('in/{x,y}/**/*.bc'), outDir: path('three') };
  await t.rejects(batch(globs), { code: 'output-twice' });
  await batch({ ...globs, keepFolders: true });
  t.same(packagesIn(path('three')), packagesIn(path('out')));
});

t.test('each takes the name of a file as it is, as after the shell has expanded a glob', async (t) => {
  const { path, statuses } = project(t, { jobs: [{ each: ['in/B[1].bc', 'in/z.bc'], outDir: 'out' }] }, TREE);
  t.equal(await statuses(), 'packed packed');
  t.same(packagesIn(path('out')), ['B[1].bifbc', 'B[1].h', 'z.bifbc', 'z.h']);
});

t.test('a wrong each job is refused by its key', async (t) => {
  await t.rejects(batch({ jobs: [{ each: '*.bc' }] }), { code: 'usage', message: /outDir/ });
  await t.rejects(batch({ jobs: [{ each: '*.bc', outDir: 'o', output: 'p' }] }), {
    message: /jobs\[0\].output is unknown/,
  });
});

t.test('a dry run says why, and writes nothing; force packs everything', async (t) => {
  const { cwd, path, run, statuses } = project(t);
  const reasons = async (options) =>
    (await run({ dryRun: true, ...options })).jobs.map(
      ({ reason, status }) => reason?.replace(`${cwd}/`, '') ?? status,
    );
  const before = readdirSync(cwd);
  t.same(await reasons(), Array(3).fill('the cache has no entry for it'));
  t.same(readdirSync(cwd), before);
  await run();
  t.same(await reasons(), Array(3).fill('skipped'));
  t.same(await reasons({ force: true }), Array(3).fill('it is forced'));
  t.equal(await statuses({ force: true }), 'packed packed packed');

  writeFileSync(path('a.bc'), library(2));
  rmSync(path('out/b.h'));
  writeFileSync(
    path('batch.json'),
    JSON.stringify({ jobs: [jobFor('a'), jobFor('b'), jobFor('c', { stripDebug: true })] }),
  );
  t.same(await reasons(), ['a.bc changed', 'out/b.h is missing or no plain file', '"stripDebug" changed']);
  t.notOk(existsSync(path('out/b.h')));
});

t.test('a job with a strategy module always runs, in a batch and by its depfile', async (t) => {
  const strategy = "module.exports = () => JSON.parse(require('node:fs').readFileSync(__dirname + '/names'));";
  const files = { 's.cjs': strategy, names: '[["f0"], ["f1"]]', 'c.bc': library(2) };
  const jobs = [jobFor('a'), jobFor('c', { strategy: 's.cjs', depfile: 'c.d' })];
  const { path, run, statuses } = project(t, { jobs }, files);
  const { summary } = (await run()).jobs[1];
  writeFileSync(path('names'), '[["f0", "f1"]]');
  t.match((await run()).jobs[1], { status: 'packed', summary: { sections: summary.sections - 1 } });
  t.equal(await statuses(), 'skipped packed');
  const prerequisites = readFileSync(path('c.d'), 'utf8').match(/^\S+(?=:$)/gm);
  t.same(prerequisites.map(existsSync), [true, true, false]);
});

t.test('each compresses with a c header, whose prefix may be its own', async (t) => {
  const jobs = [{ each: 'in/*.bc', outDir: 'out', compress: true, headerPrefix: '[name]_lib' }];
  const { path, statuses } = project(t, { jobs }, { 'in/gfx-9.bc': one('a'), 'in/2nd.bc': one('b') });
  t.equal(await statuses(), 'packed packed');
  t.match(readFileSync(path('out/gfx-9.h'), 'utf8'), /format c, prefix gfx_9_lib,[^]*gfx_9_lib_lookup/);
  t.match(readFileSync(path('out/2nd.h'), 'utf8'), 'prefix _2nd_lib,');
});

t.test('outputs whose inputs are gone are reported, and pruned if they are as the batch wrote them', async (t) => {
  const files = {
    'in/a.bc': one('a'),
    'in/b.bc': one('b'),
    'in/c.bc': one('c'),
    'out/mine.h': '',
    'other.json': '{"jobs": []}',
  };
  const { cwd, path, run } = project(t, { jobs: [{ each: 'in/*.bc', outDir: 'out' }] }, files);
  const orphans = async (options) =>
    (await run(options)).orphans.map(({ path, removed }) => `${relative(cwd, path)} ${removed}`);
  await run();
  t.same(await orphans({ prune: true, shard: '1/3' }), [], "another shard's outputs are none");
  rmSync(path('in/b.bc'));
  rmSync(path('in/c.bc'));
  writeFileSync(path('out/c.h'), 'edited');
  const reported = ['out/b.bifbc false', 'out/b.h false', 'out/c.bifbc false', 'out/c.h false'];
  t.same([await orphans(), await orphans({ prune: true, dryRun: true })], [reported, reported]);
  t.same((await batch(path('other.json'), { prune: true })).orphans, [], "nor are another config's");
  t.same(await orphans({ prune: true }), ['out/b.bifbc true', 'out/b.h true', 'out/c.bifbc true', 'out/c.h false']);
  t.same([packagesIn(path('out')), await orphans()], [['a.bifbc', 'a.h', 'c.h', 'mine.h'], []]);
});

t.test('a strategy that rejects, exits or throws later fails no job but its own', async (t) => {
  const files = {
    'rejects.mjs': 'export default async () => { throw new Error("mine"); };',
    'exits.mjs': 'export default () => process.exit(1);',
    'later.mjs': 'export default () => { setImmediate(() => { throw new Error("mine"); }); return [["f0"]]; };',
  };
  // The largest job starts first.
  const jobs = Object.keys(files).map((strategy) => ({ inputs: ['b.bc'], output: `${strategy}.out`, strategy }));
  const { statuses } = project(t, { jobs: [...jobs, jobFor('a')] }, { ...files, 'b.bc': library(1, 'a longer name') });
  t.equal(await statuses(), 'failed failed packed packed');
});

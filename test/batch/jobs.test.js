import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import t from 'tap';
import { batch, pack } from '../../dist/index.js';
import { jobFor, library, project } from '../support/batch.js';
import { filesIn } from '../support/cli.js';

t.test("each job gets pack's bytes, with any number of workers", async (t) => {
  const defaults = { strategy: 'sequential', sectionSize: 4, headerFormat: 'c' };
  const config = { defaults, jobs: [jobFor('b'), jobFor('c', { sectionSize: 2, size64: 'a.bc' })] };
  const expected = {
    b: pack(library(30), defaults),
    c: pack(library(10), { ...defaults, sectionSize: 2, size64: library(1) }),
  };
  for (const jobs of [1, 2]) {
    const { path, run } = project(t, config);
    t.match(await run({ jobs }), { ok: true, jobs: Object.values(expected).map(({ summary }) => ({ summary })) });
    for (const [name, packed] of Object.entries(expected)) {
      t.same(readFileSync(path(`out/${name}.bifbc`)), packed.package);
      t.equal(readFileSync(path(`out/${name}.h`), 'utf8'), packed.header);
    }
  }
});

t.test('the largest job goes first, and each is reported', async (t) => {
  const seen = [];
  await project(t).run({ onProgress: ({ done, total, job }) => seen.push(`${done}/${total} ${job.output.at(-7)}`) });
  t.same(seen, ['1/3 b', '2/3 c', '3/3 a']);
});

t.test('a failed job stops the others only under failFast', async (t) => {
  const broken = { 'c.bc': library(10).subarray(0, -8) };
  t.match(await project(t, undefined, broken).run(), {
    ok: false,
    jobs: [
      { status: 'packed' },
      { status: 'packed' },
      { status: 'failed', error: { code: 'truncated', file: /c\.bc$/ } },
    ],
  });
  t.equal(await project(t, undefined, broken).statuses({ failFast: true }), 'cancelled packed failed');
  const config = { jobs: [jobFor('a', { inputs: ['@absent'] }), jobFor('b', { output: 'a.bc/out' }), jobFor('c')] };
  t.equal(await project(t, config).statuses(), 'failed failed packed');
});

t.test('a worker that dies takes only its own job with it', async (t) => {
  const config = { jobs: [jobFor('a'), jobFor('b', { strategy: 'exits.cjs' })] };
  t.match((await project(t, config, { 'exits.cjs': 'process.exit(3);' }).run()).jobs, [
    { status: 'packed' },
    { status: 'failed', error: { code: 'worker-stopped', message: /^.{1,100}$/ } },
  ]);
});

t.test('clashing jobs are refused before anything runs, in every shard', async (t) => {
  for (const [clash, code] of [
    [{ output: 'out/../out/a.bifbc' }, 'output-twice'],
    [{ header: 'here/out/a.h' }, 'output-twice'],
    [{ header: 'OUT/A.h' }, 'output-twice'],
    [{ depfile: 'a.bc' }, 'output-is-input'],
    [{ header: 'batch.json' }, 'output-is-input'],
    [{ inputs: ['out/a.bifbc'] }, 'output-is-input'],
  ]) {
    const { path, run } = project(t, { jobs: [jobFor('a'), jobFor('b', clash)] });
    symlinkSync('.', path('here'));
    await t.rejects(run({ shard: '1/2' }), { code }, JSON.stringify(clash));
    t.notOk(existsSync(path('out')));
  }
});

t.test('shards divide the jobs', async (t) => {
  const { run } = project(t);
  const namesIn = async (shard) => (await run({ shard })).jobs.map(({ output }) => output.at(-7)).join('');
  t.same([await namesIn('1/2'), await namesIn('2/2'), await namesIn('4/4')], ['ac', 'b', '']);
  for (const shard of ['0/2', '3/2', '2', '1/2/3', '']) await t.rejects(run({ shard }), { code: 'usage' }, shard);
});

t.test('globs give one job for each file', async (t) => {
  const { path } = project(t, undefined, { 'more/a.bc': library(2) });
  const each = [path('[ab].bc'), path('b.*')];
  t.match(await batch({ each, outDir: path('out'), defaults: { headerFormat: 'c' } }), {
    ok: true,
    jobs: { length: 2 },
  });
  t.same(readdirSync(path('out')).sort(), ['.bifpack-cache', 'a.bifbc', 'a.h', 'b.bifbc', 'b.h']);
  t.match(readFileSync(path('out/a.h'), 'utf8'), 'format c,');
  await t.rejects(batch({ each: path('**/a.bc'), outDir: path('out') }), {
    code: 'output-twice',
    message: /more\/a.bc/,
  });
  await t.rejects(batch({ each: path('*.obj'), outDir: path('out') }), { code: 'no-match' });
});

t.test('an abort leaves whole jobs, and the next run does the rest', async (t) => {
  const { path, run, statuses } = project(t);
  const controller = new AbortController();
  await t.rejects(run({ signal: controller.signal, onProgress: () => controller.abort() }), { name: 'AbortError' });
  t.same(Object.keys(filesIn(path('out'))).sort(), ['b.bifbc', 'b.h']);
  t.equal(await statuses(), 'packed skipped packed');
});

t.test('a bad config is refused, with the place', async (t) => {
  for (const [text, message] of [
    ['', /not JSON/],
    ['{\n"jobs": [],\n}', /not JSON: .* line 3/],
    ['[]', /top level must be an object/],
    ['{}', /"jobs"/],
    ['{"jobs": [], "default": {}}', /: default is unknown/],
    ['{"jobs": [], "defaults": {"output": "x"}}', /defaults.output is unknown/],
    [{ 'section-size': 1 }, /jobs\[1\].section-size is unknown/],
    [{ sectionSize: '10' }, /jobs\[1\].sectionSize is "10".* number/],
    [{ headerFormat: 'rust' }, /jobs\[1\].headerFormat .*igc-graph/],
    [{ inputs: 'b.bc' }, /jobs\[1\].inputs must be an array/],
    [{ output: undefined }, /jobs\[1\].output is missing/],
  ]) {
    const content = typeof text === 'string' ? text : JSON.stringify({ jobs: [jobFor('a'), jobFor('b', text)] });
    await t.rejects(project(t, {}, { 'batch.json': content }).run(), {
      code: 'bad-config',
      file: /batch.json$/,
      message,
    });
  }
  for (const config of [undefined, { jobs: [jobFor('a', { size32: library(1) })] }, { each: '*' }]) {
    await t.rejects(batch(config), { code: 'usage' });
  }
  for (const options of [{ workers: 2 }, { jobs: 0 }, { signal: true }]) {
    await t.rejects(batch({ jobs: [] }, options), { code: 'usage' });
  }
});

t.test('a config may name its schema, and start with a byte order mark', async (t) => {
  const text = `\ufeff${JSON.stringify({ $schema: 'node_modules/bifpack/dist/batch.schema.json', jobs: [jobFor('a')] })}`;
  t.equal(await project(t, {}, { 'batch.json': text }).statuses(), 'packed');
});

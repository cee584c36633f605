import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { batch, pack } from '../../dist/index.js';
import { jobFor, library, project } from '../support/batch.js';
import { bifpack, execute, PLAIN_ENV, ROOT, scratch } from '../support/cli.js';

const timeOf = (path) => statSync(path, { bigint: true }).mtimeNs;

t.test('a second run skips every job, from any working directory, with the same reports', async (t) => {
  const { cwd, run } = project(t);
  const first = await run();
  t.same(await run(), { ok: true, orphans: [], jobs: first.jobs.map((job) => ({ ...job, status: 'skipped' })) });
  t.equal(bifpack(['batch', 'batch.json'], { cwd }).stdout, '3 up to date\n');
  const copy = scratch(t);
  cpSync(cwd, copy, { recursive: true });
  t.equal(bifpack(['batch', '../batch.json'], { cwd: join(copy, 'out') }).stdout, '3 up to date\n', 'or in a copy');
});

t.test('content decides, not dates', async (t) => {
  const { cwd, path, statuses } = project(t, undefined, {
    'later.cjs': 'const { now } = Date; Date.now = () => now() + 5000;',
  });
  const date = new Date(2020, 1);
  utimesSync(path('a.bc'), date, date);
  // Only files that are some seconds old are judged by their stamps.
  bifpack(['batch', 'batch.json'], { cwd, env: { ...PLAIN_ENV, NODE_OPTIONS: '--require ./later.cjs' } });
  let workers = 0;
  process.on('worker', () => workers++);
  t.equal(await statuses(), 'skipped skipped skipped');
  await setImmediate();
  t.equal(workers, 0, 'untouched files need no worker');

  writeFileSync(path('a.bc'), library(1, 'EXTERNAL'));
  utimesSync(path('a.bc'), date, date);
  writeFileSync(path('b.bc'), library(30));
  t.equal(await statuses(), 'packed skipped skipped');
  t.same(readFileSync(path('out/a.bifbc')), pack(library(1, 'EXTERNAL')).package);
});

t.test('every file that a job names counts', async (t) => {
  const job = jobFor('a', { inputs: ['@lists/main'], size32: 'narrow.bc', size64: 'wide.bc' });
  const files = { 'lists/main': 'a.bc', 'narrow.bc': library(0), 'wide.bc': library(0) };
  const { path, statuses } = project(t, { jobs: [job] }, files);
  await statuses();
  for (const [name, content] of [
    ['a.bc', library(2)],
    ['narrow.bc', library(3)],
    ['wide.bc', library(4)],
    ['lists/main', 'b.bc'],
    ['lists/main', 'b.bc c.bc'],
  ]) {
    writeFileSync(path(name), content);
    t.same([await statuses(), await statuses()], ['packed', 'skipped'], name);
  }
  rmSync(path('c.bc'));
  t.equal(await statuses(), 'failed');
});

t.test('so do a workload, a plan and a strategy module, whose folder does not reach the bytes', async (t) => {
  const plan = (name) => JSON.stringify({ sections: [[name], ['f0', 'f1', 'f2'].filter((other) => other !== name)] });
  const versions = {
    workload: ['names', 'f1', 'f2'],
    plan: ['plan.json', plan('f1'), plan('f2')],
    strategy: ['mine.mjs', ...['f1', 'f2'].map((name) => `export default () => (${plan(name)});`)],
  };
  for (const [option, [name, first, second]] of Object.entries(versions)) {
    const { cwd, path, statuses } = project(
      t,
      { jobs: [jobFor('b', { [option]: name })] },
      { 'b.bc': library(3), [name]: first },
    );
    t.same([await statuses(), await statuses()], ['packed', option === 'strategy' ? 'packed' : 'skipped'], option);
    writeFileSync(path(name), second);
    t.equal(await statuses(), 'packed', option);
    bifpack(['pack', 'b.bc', `--${option}`, name, '-o', 'alone'], { cwd });
    t.same(readFileSync(path('out/b.bifbc')), readFileSync(path('alone')), option);
  }
});

t.test('the assembler of a textual input counts', async (t) => {
  const files = { 'text.ll': 'define', assembler: '#!/bin/sh\ncat "${0%/*}/a.bc"\n' };
  const { path, statuses } = project(t, { jobs: [jobFor('a', { inputs: ['text.ll'], llvmAs: './assembler' })] }, files);
  execute('chmod', ['+x', path('assembler')]);
  t.same([await statuses(), await statuses()], ['packed', 'skipped']);
  appendFileSync(path('assembler'), '# a newer release\n');
  t.equal(await statuses(), 'packed');
});

t.test('options count, and an output that comes out the same keeps its time', async (t) => {
  const { path, statuses } = project(t, { defaults: { stripDebug: true }, jobs: [jobFor('a')] });
  const configure = (config) => writeFileSync(path('batch.json'), JSON.stringify(config));
  await statuses();
  const [packageTime, headerTime] = [timeOf(path('out/a.bifbc')), timeOf(path('out/a.h'))];
  configure({ jobs: [jobFor('a', { stripDebug: true })] });
  t.equal(await statuses(), 'skipped', 'the same options, spelt otherwise');
  configure({ jobs: [jobFor('a', { headerFormat: 'c' })] });
  t.equal(await statuses(), 'packed');
  t.equal(timeOf(path('out/a.bifbc')), packageTime);
  t.not(timeOf(path('out/a.h')), headerTime);
});

t.test('another build of bifpack packs again', async (t) => {
  const { cwd, path, statuses } = project(t);
  await statuses();
  const standalone = readFileSync(join(ROOT, 'dist/bifpack.mjs'), 'utf8');
  const { BUILD_ID } = await import('#internal/built.js');
  writeFileSync(path('other.mjs'), standalone.replaceAll(BUILD_ID, 'another'));
  t.equal(execute(process.execPath, ['other.mjs', 'batch', 'batch.json'], { cwd }).stdout, '3 packed\n');
});

t.test('an output that is damaged or missing is made again', async (t) => {
  const { path, statuses } = project(t);
  await statuses();
  const whole = readFileSync(path('out/a.bifbc'));
  writeFileSync(path('out/a.bifbc'), Buffer.alloc(whole.length));
  rmSync(path('out/c.h'));
  t.equal(await statuses(), 'packed skipped packed');
  t.same(readFileSync(path('out/a.bifbc')), whole);
});

t.test('a damaged cache is only a miss', async (t) => {
  const { path, statuses } = project(t);
  await statuses();
  const time = timeOf(path('out/a.bifbc'));
  const damages = [() => '', (text) => text.slice(0, -20), (text) => text.replace('"reads"', '"rEads"')];
  readdirSync(path('.bifpack-cache')).forEach((name, at) => {
    const file = path(`.bifpack-cache/${name}`);
    writeFileSync(file, damages[at](readFileSync(file, 'utf8')));
  });
  t.same([await statuses(), await statuses()], ['packed packed packed', 'skipped skipped skipped']);
  t.equal(timeOf(path('out/a.bifbc')), time);
});

t.test('a cache that cannot be written is only a warning', async (t) => {
  const { path } = project(t);
  const job = { inputs: [path('a.bc')], output: path('a.bifbc') };
  t.match(await batch({ jobs: [job] }, { cacheDir: path('b.bc') }), {
    ok: true,
    jobs: [{ status: 'packed', warnings: [{ code: 'cache-not-written' }] }],
  });
});

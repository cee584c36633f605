// The native core does what the WASM does, on any number of threads, and nothing depends on it.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { Core } from '#internal/core/core.js';
import { adoptShare, allowedThreads, countWorkerCall, shareForWorkers } from '#internal/core/threads.js';
import { pack, packAsync } from '#internal/index.js';
import { library } from '../support/batch.js';
import { bifpack, execute, PLAIN_ENV, ROOT, scratch } from '../support/cli.js';
import { ADDON, CORES, SETTINGS, withEnv } from '../support/cores.js';

const LIBRARY = library(2000);
const FINE = { strategy: 'per-function', headerFormat: 'c' };
const NATIVE = { skip: !ADDON && 'the build has no native core' };
const threadCount = () => readdirSync('/proc/self/task').length;

t.test('every core and count of threads gives the same package', async (t) => {
  for (const options of [FINE, { ...FINE, compress: true }]) {
    const packed = [];
    for (const settings of SETTINGS) packed.push(await withEnv(settings, () => pack(LIBRARY, options)));
    packed.push(await packAsync(LIBRARY, options));
    const [first, ...others] = packed;
    for (const other of others)
      t.ok(Buffer.compare(other.package, first.package) === 0 && other.header === first.header);
  }
});

for (const name of CORES) {
  const newCore = () => withEnv({ BIFPACK_CORE: name }, () => new Core());

  t.test(`${name}: memory runs out at 4 GiB`, async (t) => {
    const core = await newCore();
    const untouched = { name: '', size: 900e6, readInto() {} };
    const fill = () => core.call.startDeflating('', untouched, []);
    for (let round = 0; round < 3; round++) fill();
    t.throws(() => [fill(), fill()], { code: 'out-of-memory' });
    t.ok(core.memoryBytes <= 2 ** 32);
  });

  t.test(`${name}: a task's fault or trap comes after the results before it, and the core goes on`, async (t) => {
    const core = await newCore();
    const sound = Array.from({ length: 40 }, (_, at) => at);
    const run = (offsets, results = []) => {
      const deflation = core.call.startDeflating('', Buffer.alloc(64), offsets);
      for (const result of core.runTasks('deflatePiece', deflation, offsets.length - 1)) results.push(result);
      return results;
    };
    await withEnv({ BIFPACK_THREADS: '3' }, () => {
      const faults = [
        [[...sound, -1000, 0], { code: 'out-of-memory' }],
        [[...sound, 39, 39].map((at) => at + 2 ** 30), { code: 'internal', message: /memory access out of bounds/ }],
      ];
      for (const [offsets, fault] of faults) {
        const results = [];
        t.throws(() => run(offsets, results), fault);
        t.equal(results.length, fault.code === 'internal' ? 0 : sound.length - 1);
      }
      t.equal(run(sound).length, sound.length - 1);
    });
  });
}

t.test(
  'threads run while tasks do, and stop when their caller does',
  { skip: NATIVE.skip || process.platform !== 'linux' },
  async (t) => {
    await withEnv({ BIFPACK_CORE: 'native', BIFPACK_THREADS: '4' }, async () => {
      const core = new Core();
      const deflation = core.call.startDeflating('', '', Array(1001).fill(0));
      const before = threadCount();
      const results = core.runTasks('deflatePiece', deflation, 1000);
      results.next();
      t.equal(threadCount(), before + 3);
      results.return();
      // A thread that has been joined may be listed a moment longer.
      while (threadCount() > before) await new Promise(setImmediate);
    });
  },
);

t.test('calls that run side by side share the threads', async (t) => {
  await withEnv({ BIFPACK_THREADS: '8' }, () => {
    t.equal(allowedThreads(), 8);
    for (let call = 0; call < 3; call++) countWorkerCall(1);
    t.equal(allowedThreads(), 2, 'beside three calls in workers');
    adoptShare(shareForWorkers(6));
    t.equal(allowedThreads(), 2, 'as one of them, in a pool of six');
    for (let call = 0; call < 2; call++) countWorkerCall(-1);
    t.equal(allowedThreads(), 6, 'as the last');
    adoptShare(shareForWorkers(1));
    t.equal(allowedThreads(), 1);
    countWorkerCall(-1);
    adoptShare(undefined);
  });
});

t.test('a wrong setting is refused', async (t) => {
  const cwd = scratch(t, { in: LIBRARY });
  for (const name of ['BIFPACK_CORE', 'BIFPACK_THREADS']) {
    const result = bifpack(['pack', 'in', '-o', 'out'], { cwd, env: { ...PLAIN_ENV, [name]: '0' } });
    t.match(result, { status: 2, stderr: `${name} must be` });
  }
});

t.test('the WASM runs where the addon is damaged or missing, unless it is ruled out', NATIVE, async (t) => {
  const cwd = scratch(t, { in: LIBRARY });
  cpSync(join(ROOT, 'dist'), join(cwd, 'dist'), { recursive: true });
  const run = (core, program = 'dist/commands/bifpack.js') =>
    execute(process.execPath, [program, 'pack', 'in', '-o', 'out'], { cwd, env: { ...PLAIN_ENV, BIFPACK_CORE: core } });
  const refusal = { status: 1, stderr: 'BIFPACK_CORE asks for the native core, and there is none' };
  t.equal(run('native').status, 0);
  t.match(run('native', 'dist/bifpack.mjs'), refusal);
  const expected = readFileSync(join(cwd, 'out'));
  for (const spoil of [(path) => writeFileSync(path, 'rubbish'), rmSync]) {
    spoil(join(cwd, 'dist', ADDON));
    rmSync(join(cwd, 'out'));
    t.match(run('native'), refusal);
    t.match(run(''), { status: 0, stderr: /^$/ });
    t.ok(readFileSync(join(cwd, 'out')).equals(expected));
  }
});

t.test('a build without a compiler goes on, unless the native core is asked for', async (t) => {
  const cwd = scratch(t, { 'stale.node': '' });
  const script = JSON.stringify(pathToFileURL(join(ROOT, 'scripts/addon.js')));
  const program = `(await import(${script})).buildAddon('core.wasm', '.', 'stale.node')`;
  const build = (core) =>
    execute(process.execPath, ['--input-type=module', '-e', program], { cwd, env: { PATH: cwd, BIFPACK_CORE: core } });
  t.match(build(''), { status: 0, stderr: 'the WASM core will run: there is no C compiler' });
  t.strictSame(readdirSync(cwd), []);
  t.match(build('native'), { status: 1, stderr: 'the native core cannot be built' });
});

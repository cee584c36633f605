// What a worker must keep of the moment of a call: its working folder, and its signal.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { batch, linkAsync, openPackageAsync, pack, packToFilesAsync } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { ROOT, scratch } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

t.test('relative paths are those of the moment of the call', async (t) => {
  const kernel = (name) => tinyModule([{ name: 'k', calls: [name] }]);
  const plan = 'module.exports = () => [["f0"], ["f1"]];';
  const files = {
    'a/l.bc': library(2),
    'a/k.bc': kernel('f0'),
    'a/list': 'l.bc',
    'a/s.cjs': plan,
    'b/k.bc': kernel('f1'),
  };
  const folder = scratch(t, { ...files, 'a/in/gone.bc': library(1), 'a/in/stays.bc': library(1) });
  const fromA = async (call) => {
    process.chdir(join(folder, 'a'));
    const result = call();
    process.chdir(join(folder, 'b'));
    return result.finally(() => process.chdir(ROOT));
  };
  t.same((await fromA(() => linkAsync('k.bc', { libraries: ['l.bc'] }))).imported, ['f0']);
  const served = await fromA(() => openPackageAsync('l.bc'));
  t.same((await fromA(() => served.link('k.bc'))).imported, ['f0']);
  await served.close();
  await fromA(() => packToFilesAsync({ inputs: ['@list'], output: 'p', depfile: 'p.d', strategy: 's.cjs' }));
  t.match(readFileSync(join(folder, 'a/p.d'), 'utf8'), /^p: \\\n {2}list \\\n/, 'a depfile spells them as given');

  const run = () => fromA(() => batch({ each: 'in/*.bc', outDir: 'out' }, { prune: true }));
  t.match(await run(), { ok: true, jobs: [{ output: 'out/gone.bifbc', status: 'packed' }, { status: 'packed' }] });
  rmSync(join(folder, 'a/in/gone.bc'));
  t.match(await run(), { jobs: [{ status: 'skipped' }], orphans: [{ path: 'out/gone.bifbc', removed: true }, {}] });
  t.notOk(existsSync(join(folder, 'a/out/gone.h')));
  t.same(readdirSync(join(folder, 'b')), ['k.bc']);
});

t.test('an aborted call stops itself, and its worker goes on with a sound package', async (t) => {
  const names = Array.from({ length: 3000 }, (_, at) => `f${at}`);
  const packed = pack(library(names.length), { strategy: 'per-function', compress: true }).package;
  const kernel = tinyModule([{ name: 'k', calls: names }]);
  const served = await openPackageAsync(packed, { workers: 1 });
  let started = 0;
  process.on('worker', () => started++);
  for (const call of [(signal) => served.link(kernel, { signal }), (signal) => served.verify({ signal })]) {
    await served.section(0);
    await t.rejects(call(AbortSignal.timeout(15)), { name: 'TimeoutError' });
  }
  const [after, fresh] = [await served.link(kernel), await linkAsync(kernel, { libraries: [served] })];
  t.equal(Buffer.compare(after.bitcode, fresh.bitcode), 0);
  t.ok((await served.verify()).ok);
  t.ok(started <= 1, "no worker but linkAsync's own was started");
  await served.close();
});

import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import {
  BifpackError,
  link,
  linkAsync,
  openPackage,
  openPackageAsync,
  pack,
  packToFiles,
  packToFilesAsync,
  readModule,
} from '../../dist/index.js';
import { library } from '../support/batch.js';
import { execute, ROOT, scratch } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const PACKAGE = pack(library(5)).package;
const KERNEL = tinyModule([{ name: 'kernel', calls: ['f1'] }]);

const running = new Set();
process.on('worker', (worker) => running.add(worker.once('exit', () => running.delete(worker))));
process.on('warning', (warning) => t.fail(warning.message));

async function open(t, source = PACKAGE, options = {}) {
  const opened = await openPackageAsync(source, options);
  t.teardown(() => opened.close());
  return opened;
}

const links = (opened, count, options) => Array.from({ length: count }, () => opened.link(KERNEL, options));
const outcomes = async (calls) =>
  (await Promise.allSettled(calls)).map(({ reason }) => reason?.code ?? reason ?? 'done');

t.test('every method gives what a synchronous package gives', async (t) => {
  const [served, opened] = [await open(t), openPackage(PACKAGE)];
  t.same(Object.keys(served).sort(), Object.keys(opened).sort());
  t.match(served, { name: opened.name, sectionCount: opened.sectionCount });
  const calls = {
    inspect: [{ pointerSize: 32 }],
    symbols: ['f*'],
    deps: [['f1']],
    why: ['f1', 'external'],
    verify: [],
    section: [0],
    extract: [{ rfunc: /^f[12]$/ }],
    link: [KERNEL, { internalize: true }],
  };
  for (const [method, values] of Object.entries(calls)) {
    t.same(await served[method](...values), structuredClone(opened[method](...values)), method);
  }
  const other = tinyModule([{ name: 'external', calls: [] }]);
  const [second, expected] = [await open(t, other), link(KERNEL, { libraries: [PACKAGE, other] }).imported];
  t.same(await served.diff(second), opened.diff(openPackage(other)));
  t.same((await served.link(KERNEL, { libraries: [second] })).imported, expected);
  t.same((await linkAsync(KERNEL, { libraries: [served, second] })).imported, expected);
  await t.rejects(served.deps('absent'), { name: 'BifpackError', code: 'unknown-symbol' });
  await t.rejects(served.link(KERNEL, { internalise: true }), { code: 'usage' });
});

t.test('the workers and the queue are bounded', async (t) => {
  const before = new Set(running);
  const served = await open(t, PACKAGE, { workers: 2, maxQueue: 3 });
  t.same(await outcomes(links(served, 7)), [...Array(5).fill('done'), 'queue-full', 'queue-full']);
  t.equal([...running].filter((worker) => !before.has(worker)).length, 2);
  t.same(await outcomes(links(served, 1)), ['done']);
});

t.test('a signal rejects its own calls, waiting or running, and no others', async (t) => {
  const served = await open(t, PACKAGE, { workers: 1 });
  const controller = new AbortController();
  const calls = [...links(served, 20, { signal: controller.signal }), ...links(served, 1)];
  controller.abort('enough');
  t.same(await outcomes(calls), [...Array(20).fill('enough'), 'done']);
  t.same(await outcomes([openPackageAsync(PACKAGE, { signal: controller.signal })]), ['enough']);
});

t.test('a worker that dies is replaced, from the bytes that were opened', async (t) => {
  const path = join(scratch(t, { 'lib.bifbc': PACKAGE }), 'lib.bifbc');
  const born = once(process, 'worker');
  const served = await open(t, path, { workers: 1 });
  const [worker] = await born;
  rmSync(path);
  const ending = worker.terminate();
  t.same(await outcomes(links(served, 3)), ['done', 'done', 'done']);
  await ending;
});

t.test('closing waits for the calls in flight, refuses new ones, and ends the workers', async (t) => {
  const before = new Set(running);
  const served = await openPackageAsync(PACKAGE);
  const calls = outcomes(links(served, 50));
  const closing = served[Symbol.asyncDispose]();
  await t.rejects(served.link(KERNEL), { code: 'closed' });
  await closing;
  t.same(await Promise.race([calls, 'unsettled']), Array(50).fill('done'));
  await t.rejects(openPackageAsync(PACKAGE.subarray(0, 60)), BifpackError);
  t.same(
    [...running].filter((worker) => !before.has(worker)),
    [],
  );
});

t.test('busy workers keep a process alive, and idle ones do not', async (t) => {
  const program = `import { openPackageAsync, packAsync } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
    globalThis.kept = await openPackageAsync((await packAsync('lib.bc')).package);
    kept.link('kernel.bc').then(({ imported }) => console.log(...imported));`;
  const cwd = scratch(t, { 'lib.bc': library(3), 'kernel.bc': KERNEL, 'main.mjs': program });
  t.same(execute(process.execPath, ['main.mjs'], { cwd }), { status: 0, stdout: 'f1\n', stderr: '' });
});

t.test('an input may be a URL, an ArrayBuffer or a module', async (t) => {
  const folder = scratch(t, { 'a kernel.bc': KERNEL, 'lib.bifbc': PACKAGE });
  const [url, libraryUrl] = ['a kernel.bc', 'lib.bifbc'].map((name) => pathToFileURL(join(folder, name)));
  const { buffer } = new Uint8Array(KERNEL);
  const [opened, served] = [openPackage(libraryUrl), await open(t, libraryUrl)];
  writeFileSync(libraryUrl, '');
  for (const kernel of [url, buffer, { name: 'k', bytes: buffer }, readModule(url)]) {
    t.same([opened.link(kernel).imported, (await served.link(kernel)).imported], [['f1'], ['f1']]);
  }
  for (const write of [packToFiles, packToFilesAsync]) {
    const output = new URL(`${write.name}.bifbc`, url);
    await write({ inputs: [url], output });
    t.same(readFileSync(output), pack(KERNEL).package, write.name);
  }
  const edited = readModule(buffer);
  edited.getFunction('f1').name = 'f2';
  t.same((await served.link(edited)).imported, ['f2']);
  t.same((await linkAsync(buffer, { libraries: [{ name: 'large', bytes: library(5000) }] })).imported, ['f1']);
  t.throws(() => opened.link(new URL('data:,kernel')), { code: 'usage', message: /only a file: URL/ });
  opened[Symbol.dispose]();
  t.throws(() => opened.link(url), { code: 'closed' });
});

t.test("an error's code survives a copy between the user's own threads", async (t) => {
  const copy = structuredClone(await openPackageAsync(new Uint8Array()).catch((error) => error));
  t.type(BifpackError.from(copy), BifpackError);
  t.match(BifpackError.from(copy), { code: 'not-bitcode', message: copy.message });
  t.equal(BifpackError.from(new Error('other')), undefined);
});

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import {
  AccuracyError,
  BifpackError,
  compare,
  compareAsync,
  link,
  linkAsync,
  openPackage,
  pack,
  packAsync,
  packToFilesAsync,
} from '../../dist/index.js';
import { library } from '../support/batch.js';
import { scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const LARGE = library(20_000);
const FINE = { strategy: 'sequential', sectionSize: 1 };
const KERNEL = tinyModule([{ name: 'kernel', calls: ['f1'] }]);

let started = 0;
process.on('worker', () => started++);

t.test('each form gives what its synchronous twin gives', async (t) => {
  const bytes = library(5);
  const expected = pack(bytes, FINE);
  const packing = packAsync(bytes, FINE);
  const folder = scratch(t, { 'in.bc': bytes });
  bytes.fill(0);
  const packed = await packing;
  t.same({ ...packed, package: Buffer.from(packed.package) }, expected, 'although the input changed meanwhile');

  const output = join(folder, 'out');
  const { summary, warnings } = expected;
  t.same(await packToFilesAsync({ inputs: [join(folder, 'in.bc')], output, ...FINE }), { summary, warnings });
  t.same(readFileSync(output), expected.package);

  const linked = await linkAsync(KERNEL, { libraries: [output] });
  t.same({ ...linked, bitcode: Buffer.from(linked.bitcode) }, link(KERNEL, { libraries: [output] }));
});

t.test('compare reports its strategies, and takes a module but no function', async (t) => {
  const folder = scratch(t, { 'mine.mjs': 'export default () => [["f0"], ["f1"]];' });
  const options = { strategy: ['sequential', join(folder, 'mine.mjs')] };
  const untimed = (report) => JSON.stringify(report, (key, value) => (key === 'packMs' ? 0 : value));
  const seen = [];
  const report = await compareAsync(library(2), { ...options, onProgress: (progress) => seen.push(progress) });
  t.equal(untimed(report), untimed(compare(library(2), options)));
  t.same(seen.at(-1), { done: 2, total: 2 });
  await t.rejects(compareAsync(library(2), { strategy: () => ({}) }), { code: 'usage', message: /give its path/ });
});

t.test('progress arrives while the work goes on, and the event loop turns', async (t) => {
  const seen = [];
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  const { summary } = await packAsync(LARGE, { ...FINE, onProgress: (progress) => seen.push({ ...progress, turns }) });
  clearInterval(timer);
  t.match(
    [seen[0], seen.at(-1)],
    [0, summary.sections].map((done) => ({ done, total: summary.sections })),
  );
  t.ok(seen.at(-1).turns > seen[0].turns);
});

t.test('an abort rejects with its reason, and writes nothing', async (t) => {
  const folder = scratch(t, { 'in.bc': LARGE });
  const job = { inputs: [join(folder, 'in.bc')], output: join(folder, 'out'), ...FINE };
  const controller = new AbortController();
  const reason = new Error('enough');
  await t.rejects(
    packToFilesAsync({ ...job, signal: controller.signal, onProgress: () => controller.abort(reason) }),
    reason,
  );
  await t.rejects(packToFilesAsync({ ...job, signal: controller.signal }), reason, 'before it begins');
  const onProgress = () => {
    throw reason;
  };
  await t.rejects(packToFilesAsync({ ...job, onProgress }), reason, 'from a listener that throws');
  t.same(readdirSync(folder), ['in.bc']);
});

t.test('errors keep their class, code and place', async (t) => {
  const error = await packAsync({ name: 'cut', bytes: KERNEL.subarray(0, 40) }).catch((thrown) => thrown);
  t.type(error, BifpackError);
  t.match(error, { code: 'truncated', file: 'cut', message: /^cut: / });
  await t.rejects(packAsync(KERNEL, { sectionsize: 1 }), { code: 'usage', message: /sectionsize/ });
  await t.rejects(packAsync(KERNEL, { onProgress: true }), { code: 'usage', message: /onProgress/ });
  await t.rejects(linkAsync(KERNEL, { libraries: [openPackage(KERNEL)] }), { code: 'usage', message: /open package/ });
});

t.test('an accuracy error keeps its list', async (t) => {
  const options = { libraries: [KERNEL], accuracy: true, table: { builtins: {}, thresholds: { highFrom: 4 } } };
  const error = await linkAsync(fixture('passes/marked.14.bc'), options).catch((thrown) => thrown);
  t.type(error, AccuracyError);
  t.equal(error.errors[0].code, 'accuracy-below-one');
});

t.test('calls share their workers', async (t) => {
  const before = started;
  await Promise.all(Array.from({ length: 200 }, () => linkAsync(KERNEL, { libraries: [library(2)] })));
  t.ok(started - before <= Math.max(availableParallelism(), 2));
});

t.test('each call loads a strategy afresh, and one that ends its worker fails alone', async (t) => {
  const strategy = join(scratch(t), 'mine.mjs');
  const sectionsWith = async (source) => {
    writeFileSync(strategy, source);
    return (await packAsync(library(2), { strategy })).summary.sections;
  };
  const apart = await sectionsWith('export default () => [["f0"], ["f1"]];');
  t.equal(await sectionsWith('export default () => [["f0", "f1"]];'), apart - 1);
  await t.rejects(sectionsWith('process.exit(3);'), { code: 'worker-stopped', message: /status 3/ });
  t.ok(await packAsync(library(2)));
});

t.test('an abort ends a worker that would never finish', async (t) => {
  const strategy = join(scratch(t, { 'spin.mjs': 'for (;;);' }), 'spin.mjs');
  const spin = () => packAsync(library(2), { strategy, signal: AbortSignal.timeout(200) });
  const all = Array.from({ length: Math.max(availableParallelism(), 2) }, spin);
  await Promise.all(all.map((call) => t.rejects(call, { name: 'TimeoutError' })));
  t.ok(await packAsync(library(2)));
});

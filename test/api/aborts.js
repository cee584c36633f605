// Aborts calls on a compressed package at random moments, and fails if the host's memory grows or an answer changes.
// usage: node test/api/aborts.js [CALLS]
import assert from 'node:assert/strict';
import { openPackage, openPackageAsync, pack, packAsync } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { Random } from '../support/random.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const CALLS = Number(process.argv[2] ?? 5000);
const FUNCTIONS = 6000;
const MOST_GROWTH = 1.25;

const options = { strategy: 'per-function', compress: true };
const source = library(FUNCTIONS);
const packed = pack(source, options).package;
const kernel = tinyModule([{ name: 'k', calls: Array.from({ length: FUNCTIONS }, (_, at) => `f${at}`) }]);
const expected = openPackage(packed).link(kernel).bitcode;

let workers = 0;
process.on('worker', () => workers++);
const random = new Random(1);
const residents = [];

async function serve() {
  const served = await openPackageAsync(packed, { workers: 1 });
  const calls = [
    (signal) => served.verify({ signal }),
    (signal) => served.verify({ signal }),
    (signal) => served.link(kernel, { signal }),
    (signal) => packAsync(source, { ...options, signal }),
  ];
  for (const end = Math.min(residents.length + 100, CALLS); residents.length < end;) {
    // Once this is answered, the worker is free, and the next call starts at once.
    await served.section(0);
    await random
      .pick(calls)(AbortSignal.timeout(random.pick([1, 2, 5, 10, 20])))
      .catch((error) => {
        assert.equal(error.name, 'TimeoutError');
        residents.push(process.memoryUsage.rss());
      });
  }
  assert.ok(Buffer.from(expected).equals((await served.link(kernel)).bitcode), 'a link after the aborts');
  await served.close();
}

while (residents.length < CALLS) await Promise.all([serve(), serve()]);

const medianOf = (quarter) => {
  const part = residents.slice((CALLS * quarter) / 4, (CALLS * (quarter + 1)) / 4).sort((a, b) => a - b);
  return Math.round(part[part.length >> 1] / 1e6);
};
const medians = [0, 1, 2, 3].map(medianOf);
console.log(`${residents.length} aborted calls, ${workers} workers; median MB in each quarter: ${medians.join(', ')}`);
// A short run is all warm-up.
if (CALLS >= 1000) assert.ok(medians[3] <= medians[1] * MOST_GROWTH, 'the memory grows');

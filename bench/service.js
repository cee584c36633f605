// node bench/service.js PACKAGE KERNEL: the measurements of the `embedding` suite that need a process of their own.
import { readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { openPackage, openPackageAsync } from '../dist/index.js';

const LINKS = 500;
const ROUNDS = 5;

const [path, kernel] = [process.argv[2], readFileSync(process.argv[3])];
const [opened, served] = [openPackage(path), await openPackageAsync(path)];

/** Both sides drop each result as it comes, as a service does. */
const inLoop = () => Array.from({ length: LINKS }, () => void opened.link(kernel));
const atOnce = () => Promise.all(Array.from({ length: LINKS }, () => served.link(kernel).then(() => {})));

async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

inLoop();
await atOnce();
let [loop, pool, stall] = [Infinity, Infinity, 0];
for (let round = 0; round < ROUNDS; round++) {
  loop = Math.min(loop, await timeOf(inLoop));
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  // The monitor sees nothing before its first tick.
  await setTimeout(10);
  pool = Math.min(pool, await timeOf(atOnce));
  await setTimeout(10);
  delays.disable();
  stall = Math.max(stall, delays.max / 1e6);
}
console.log(JSON.stringify({ loop, pool, stall, megabytes: (process.resourceUsage().maxRSS * 1024) / 1e6 }));

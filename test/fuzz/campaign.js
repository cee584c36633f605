// Runs fuzz cases in a worker, which is the only way to get out of one that hangs.
import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { adoptCompiledCore } from '#internal/core/compiled.js';

/** A case takes milliseconds. */
const PATIENCE_MS = 20_000;
/** Runs of this many seeds take turns between the two cores. */
export const SEEDS_PER_TURN = 1000;
const CORES = ['core', 'checked'];

export const coreOf = (seed) => CORES[Math.floor(seed / SEEDS_PER_TURN) % CORES.length];

if (!isMainThread && workerData?.fuzzSeeds) {
  const { fuzzCase } = await import('./exercise.js');
  const compile = (name) => new WebAssembly.Module(readFileSync(new URL(`../../build/${name}.wasm`, import.meta.url)));
  const compiled = {};
  for (let [seed, end] = workerData.fuzzSeeds; seed < end; seed++) {
    adoptCompiledCore((compiled[coreOf(seed)] ??= compile(coreOf(seed))));
    const { kind, from, run } = fuzzCase(seed);
    try {
      parentPort.postMessage({ seed, kind, isAccepted: run() });
    } catch (error) {
      parentPort.postMessage({ seed, kind, from, problem: error.cause?.stack ?? error.stack });
    }
  }
}

/** Yields `{seed, kind, isAccepted}` for each case, or `{seed, problem}` for a finding. */
export async function* campaign(first, count) {
  const end = first + count;
  for (let next = first; next < end;) {
    const worker = new Worker(new URL(import.meta.url), { workerData: { fuzzSeeds: [next, end] }, execArgv: [] });
    const watchdog = setTimeout(() => worker.terminate(), PATIENCE_MS);
    for await (const [outcome] of on(worker, 'message', { close: ['exit'] })) {
      watchdog.refresh();
      next = outcome.seed + 1;
      yield outcome;
    }
    clearTimeout(watchdog);
    if (next < end) yield { seed: next++, problem: 'it hangs' };
  }
}

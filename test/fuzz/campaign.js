// Runs fuzz cases in a worker, which is the only way to get out of one that hangs.
import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { adoptCompiledCore } from '#internal/core/compiled.js';
import { CORES as BUILT_CORES } from '../support/cores.js';

/** A case takes milliseconds. */
const PATIENCE_MS = 20_000;
const OUTCOMES_PER_MESSAGE = 50;
/** Seeds take turns between these. */
const CORES = [BUILT_CORES.at(-1), 'wasm', 'checked'];

export const coreOf = (seed) => CORES[seed % CORES.length];

// Each collection of cores discards the optimized code that mentions them, and V8 spent a quarter of a run remaking it.
setFlagsFromString('--interrupt-budget=2000000');

/** Refusals are many, and their stacks cost time. So only a finding gets one, by being run again. */
function stackOf(error, run) {
  Error.stackTraceLimit = 20;
  try {
    run();
  } catch (again) {
    error = again;
  }
  Error.stackTraceLimit = 0;
  return error.cause?.stack ?? error.stack;
}

if (!isMainThread && workerData?.fuzzSeeds) {
  const { fuzzCase } = await import('./exercise.js');
  const { running, fuzzSeeds } = workerData;
  const [first, end] = fuzzSeeds;
  if (coreOf(first) === 'checked')
    adoptCompiledCore(new WebAssembly.Module(readFileSync(new URL('../../build/checked.wasm', import.meta.url))));
  const outcomes = [];
  Error.stackTraceLimit = 0;
  for (let seed = first; seed < end; seed += CORES.length) {
    running[0] = seed;
    const { kind, from, run } = fuzzCase(seed);
    try {
      outcomes.push({ seed, kind, isAccepted: run() });
    } catch (error) {
      outcomes.push({ seed, kind, from, problem: stackOf(error, fuzzCase(seed).run) });
    }
    if (outcomes.length < OUTCOMES_PER_MESSAGE && !outcomes.at(-1).problem) continue;
    parentPort.postMessage(outcomes.splice(0));
    // Node frees its own records of the native cores only when the program waits.
    await new Promise(setImmediate);
  }
  parentPort.postMessage(outcomes);
}

async function* onOneCore(first, end) {
  const running = new Float64Array(new SharedArrayBuffer(8)).fill(first);
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { fuzzSeeds: [first, end], running },
    env: { ...process.env, BIFPACK_CORE: coreOf(first) === 'native' ? 'native' : 'wasm' },
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 192 },
  });
  let [next, isHung] = [first, false];
  const watchdog = setTimeout(() => {
    isHung = true;
    // Nothing ends a loop in the native core, so do not wait for the worker's exit.
    void worker.terminate();
    worker.emit('hung');
  }, PATIENCE_MS);
  for await (const [outcomes] of on(worker, 'message', { close: ['exit', 'hung'] })) {
    watchdog.refresh();
    next += outcomes.length * CORES.length;
    yield* outcomes;
  }
  clearTimeout(watchdog);
  if (!isHung) return;
  const [hung] = running;
  if (next < hung) yield* onOneCore(next, hung);
  yield { seed: hung, problem: 'it hangs' };
  if (hung + CORES.length < end) yield* onOneCore(hung + CORES.length, end);
}

/** Yields `{seed, kind, isAccepted}` for each case, or `{seed, problem}` for a finding. */
export async function* campaign(first, count) {
  for (let turn = 0; turn < Math.min(count, CORES.length); turn++) yield* onOneCore(first + turn, first + count);
}

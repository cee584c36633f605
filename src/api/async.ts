// These share one pool of worker threads. Arguments are copied before a call returns.
import { threadBudget } from '../core/threads.js';
import type { CompareOptions } from '../commands/compare.js';
import type { PackReport, PackResult } from '../commands/pack.js';
import type { LinkOptions } from '../commands/package.js';
import type { PackJob, PackOptions } from '../commands/shared/pack-options.js';
import type { CallOf } from '../commands/tasks.js';
import type { Comparison } from '../compare/report.js';
import type { Input } from '../files/files.js';
import type { LinkResult } from '../link/result.js';
import { type Call, copyCall } from '../workers/call.js';
import type { Pool } from '../workers/pool.js';
import { splitOptions, type TaskOptions } from '../workers/task-options.js';
import type { AsyncPackage } from './async-package.js';

const callOf: CallOf = copyCall;

/** A worker holds on to the memory of its last call until it runs again or ends. */
const IDLE_MS = 5000;
let sharedPool: Pool | undefined;

async function inWorker<Result, Options extends TaskOptions>(
  options: Options,
  callWith: (rest: Omit<Options, keyof TaskOptions>) => Call<Result>,
): Promise<Result> {
  const { signal, onProgress, rest } = splitOptions(options);
  const call = callWith(rest);
  const { Pool } = await import('../workers/pool.js');
  // At least two, so that one long pack does not hold up every link.
  sharedPool ??= new Pool({ workers: Math.max(threadBudget(), 2), idleMs: IDLE_MS });
  return sharedPool.run(call, { signal, onProgress });
}

/** `pack` in a worker thread. Progress counts sections. A strategy of your own must be a module's path. */
export function packAsync(
  mains: Input | readonly Input[],
  options: PackOptions & TaskOptions = {},
): Promise<PackResult> {
  return inWorker(options, (rest) => callOf('pack', mains, rest));
}

/** `packToFiles` in a worker thread. After an abort the outputs are all old or all new. */
export function packToFilesAsync(job: PackJob<string | URL> & TaskOptions): Promise<PackReport> {
  return inWorker(job, (rest) => callOf('packToFiles', rest));
}

/** `link` in a worker thread, as one step. A library may come from `openPackageAsync`, but not from `openPackage`. */
export function linkAsync(
  kernel: Input,
  options: Omit<LinkOptions, 'libraries'> & TaskOptions & { readonly libraries: readonly (AsyncPackage | Input)[] },
): Promise<LinkResult> {
  return inWorker(options, (rest) => callOf('link', kernel, rest as LinkOptions));
}

/** `compare` in a worker thread. Progress counts strategies. A strategy of your own must be a module's path. */
export function compareAsync(
  mains: Input | readonly Input[],
  options: CompareOptions & TaskOptions = {},
): Promise<Comparison> {
  return inWorker(options, (rest) => callOf('compare', mains, rest));
}

// Each call starts a worker thread, and ends it before the promise settles. Arguments are copied before the call returns.
import type { Comparison } from '../compare/report.js';
import type { Input } from '../files/files.js';
import type { LinkResult } from '../link/result.js';
import { checkOptionNames } from '../base/options.js';
import { type Call, callOf } from '../workers/call.js';
import { checkSignal, TASK_OPTIONS, type TaskOptions } from '../workers/task-options.js';
import type { ResultOf, TaskName } from '../workers/tasks.js';
import type { CompareOptions } from '../jobs/compare.js';
import type { LinkOptions } from '../jobs/link.js';
import type { PackReport } from '../jobs/pack-files.js';
import type { PackJob } from '../jobs/pack-job.js';
import type { PackOptions, PackResult } from '../jobs/pack.js';

async function inWorker<Name extends TaskName, Options extends TaskOptions>(
  options: Options,
  callWith: (rest: Omit<Options, keyof TaskOptions>) => Call<Name>,
): Promise<ResultOf<Name>> {
  const { signal, onProgress, ...rest } = options ?? {};
  checkOptionNames({ signal, onProgress }, TASK_OPTIONS);
  checkSignal(signal);
  const call = callWith(rest);
  const { withWorkers } = await import('../workers/pool.js');
  return withWorkers(1, signal, (run) => run(call, onProgress));
}

/** `pack` in a worker thread. Progress counts sections. A strategy of your own must be a module's path. */
export function packAsync(
  mains: Input | readonly Input[],
  options: PackOptions & TaskOptions = {},
): Promise<PackResult> {
  return inWorker(options, (rest) => callOf('pack', mains, rest));
}

/** `packToFiles` in a worker thread. After an abort the outputs are all old or all new. */
export function packToFilesAsync(job: PackJob & TaskOptions): Promise<PackReport> {
  return inWorker(job, (rest) => callOf('packToFiles', rest));
}

/** `link` in a worker thread, as one step. An open package belongs to its own thread, so libraries are paths or bytes. */
export function linkAsync(
  kernel: Input,
  options: LinkOptions & TaskOptions & { readonly libraries: readonly Input[] },
): Promise<LinkResult> {
  return inWorker(options, (rest) => callOf('link', kernel, rest));
}

/** `compare` in a worker thread. Progress counts strategies. A strategy of your own must be a module's path. */
export function compareAsync(
  mains: Input | readonly Input[],
  options: CompareOptions & TaskOptions = {},
): Promise<Comparison> {
  return inWorker(options, (rest) => callOf('compare', mains, rest));
}

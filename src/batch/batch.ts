import type { Diagnostic } from '../base/diagnostics.js';
import { checkOptionNames, type KnownOptions } from '../base/options.js';
import { checkSignal, type Progress, TASK_OPTIONS, type TaskOptions } from '../workers/task-options.js';
import type { PackReport } from '../jobs/pack-files.js';
import type { PackJob } from '../jobs/pack-job.js';
import type { PackOptions } from '../jobs/pack.js';

/** What a config file holds. Every value is one that JSON can say, so files are named by their paths. */
export interface BatchConfig {
  /** Options for each job that does not set them itself. */
  readonly defaults?: Omit<PackOptions, 'emitPlan'> | undefined;
  readonly jobs: readonly PackJob[];
}

/** One job for each file that matches, which writes `NAME.bifbc` and `NAME.h` in `outDir`. */
export interface BatchGlobs {
  readonly each: string | readonly string[];
  readonly outDir: string;
  readonly defaults?: Omit<PackOptions, 'emitPlan'> | undefined;
}

/** How to run a batch. None of these changes an output. */
export interface BatchOptions extends TaskOptions<BatchProgress> {
  /** The most worker threads. Default: one for each core. */
  readonly jobs?: number;
  /** Start no job after one has failed. */
  readonly failFast?: boolean;
  /** `K/N`: only every Nth job, from the Kth on. */
  readonly shard?: string;
  /** Default: `.bifpack-cache` beside the config file, in `outDir`, or else in the working directory. */
  readonly cacheDir?: string;
}

/** A job is `skipped` if it was up to date, and `cancelled` if `failFast` kept it from starting. */
export type JobResult = { readonly output: string } & (
  | ({ readonly status: 'packed' | 'skipped' } & PackReport)
  | { readonly status: 'failed'; readonly error: Diagnostic }
  | { readonly status: 'cancelled' }
);

/** Comes once for each job that ends. */
export interface BatchProgress extends Progress {
  readonly job: JobResult;
}

/** What became of each job. */
export interface BatchResult {
  /** Whether no job failed. */
  readonly ok: boolean;
  /** In the order in which they were given. */
  readonly jobs: readonly JobResult[];
}

const BATCH_OPTIONS: KnownOptions<BatchOptions> = {
  jobs: true,
  failFast: 'boolean',
  shard: 'string',
  cacheDir: 'string',
  ...TASK_OPTIONS,
};

/**
 * Packs many libraries in worker threads, and skips those that are up to date. A job that fails is reported in the
 * result; the promise is rejected only for an abort, or if nothing may run.
 * @param config the path of a config file, or the jobs themselves
 */
export async function batch(
  config: string | BatchConfig | BatchGlobs,
  options: BatchOptions = {},
): Promise<BatchResult> {
  checkOptionNames(options, BATCH_OPTIONS);
  checkSignal(options.signal);
  const { runBatch } = await import('./run-batch.js');
  return runBatch(config, options);
}

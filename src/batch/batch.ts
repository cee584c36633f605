import type { Diagnostic } from '../base/diagnostics.js';
import { checkOptionNames, type KnownOptions } from '../base/options.js';
import { checkSignal, type Progress, TASK_OPTIONS, type TaskOptions } from '../workers/task-options.js';
import type { PackReport } from '../jobs/pack-files.js';
import type { PackJob } from '../jobs/pack-job.js';
import type { PackOptions } from '../jobs/pack.js';

/** What a config file holds. Every value is one that JSON can say, so files are named by their paths. */
export interface BatchConfig<Job extends PackJob | EachJob = PackJob> {
  /** Options for each job that does not set them itself. */
  readonly defaults?: Omit<PackOptions, 'emitPlan'> | undefined;
  /** A job's `inputs` may be globs. */
  readonly jobs: readonly Job[];
}

/** One job for each file that matches. Its `NAME.bifbc` and `NAME.h` mirror the folders below the glob's fixed part. */
export interface EachJob extends Omit<PackOptions, 'emitPlan'> {
  readonly each: string | readonly string[];
  readonly outDir: string;
}

/** The path of a config file, or the jobs themselves. */
export type JobSource = string | URL | BatchConfig<PackJob | EachJob> | BatchGlobs;

/** One job for each file that matches, which writes `NAME.bifbc` and `NAME.h` in `outDir`. */
export interface BatchGlobs {
  readonly each: string | readonly string[];
  readonly outDir: string;
  /** Mirror the folders below the glob's fixed part, as an `EachJob` does. */
  readonly keepFolders?: boolean;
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
  /** Pack the jobs that are up to date too. */
  readonly force?: boolean;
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

/** A `stale` job would be packed, a `skipped` one is up to date, and a `failed` one could not start. */
export type JobPreview = { readonly output: string } & (
  | { readonly status: 'stale'; readonly reason: string }
  | { readonly status: 'skipped' }
  | { readonly status: 'failed'; readonly error: Diagnostic }
);

/** What a batch would do. */
export interface BatchPreview {
  readonly ok: boolean;
  readonly jobs: readonly JobPreview[];
}

const BATCH_OPTIONS: KnownOptions<BatchOptions & { dryRun?: boolean }> = {
  dryRun: 'boolean',
  force: 'boolean',
  jobs: true,
  failFast: 'boolean',
  shard: 'string',
  cacheDir: 'string',
  ...TASK_OPTIONS,
};

/** Says what a batch would pack and why. It writes nothing, and reports no progress. */
export function batch(config: JobSource, options: BatchOptions & { readonly dryRun: true }): Promise<BatchPreview>;
/**
 * Packs many libraries in worker threads, and skips those that are up to date. A job that fails is reported in the
 * result; the promise is rejected only for an abort, or if nothing may run.
 */
export function batch(config: JobSource, options?: BatchOptions): Promise<BatchResult>;
export async function batch(
  config: JobSource,
  options: BatchOptions & { readonly dryRun?: boolean } = {},
): Promise<BatchResult | BatchPreview> {
  checkOptionNames(options, BATCH_OPTIONS);
  checkSignal(options.signal);
  const { previewBatch, runBatch } = await import('./run-batch.js');
  return (options.dryRun ? previewBatch : runBatch)(config, options);
}

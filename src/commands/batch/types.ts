import type { Diagnostic } from '../../base/diagnostics.js';
import type { Progress, TaskOptions } from '../../workers/task-options.js';
import type { PackReport } from '../pack.js';
import type { PackJob, PackOptions } from '../shared/pack-options.js';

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
  /** Remove the outputs that this batch wrote for inputs that are gone, unless they have changed since. */
  readonly prune?: boolean;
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

export interface Orphan {
  readonly path: string;
  /** By `prune`. */
  readonly removed: boolean;
}

/** What became of each job. */
export interface BatchResult {
  /** Whether no job failed. */
  readonly ok: boolean;
  /** In the order in which they were given. */
  readonly jobs: readonly JobResult[];
  /** Outputs of earlier runs, whose inputs are gone. */
  readonly orphans: readonly Orphan[];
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
  readonly orphans: readonly Orphan[];
}

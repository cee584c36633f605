import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { BifpackError } from '../base/diagnostics.js';
import { checkCount } from '../base/options.js';
import { sizeOf } from '../files/fingerprint.js';
import { untouchedReport } from '../jobs/cache.js';
import { type Call, callOf } from '../workers/call.js';
import type { ResultOf, TaskName } from '../workers/tasks.js';
import type { BatchOptions, BatchPreview, BatchResult, JobPreview, JobResult, JobSource } from './batch.js';
import { readJobs } from './config.js';
import { type BatchJob, planJobs } from './plan.js';

type Failure = JobResult & JobPreview & { readonly status: 'failed' };

const CACHE_FOLDER = '.bifpack-cache';

/** A large job that started last would leave the other workers idle. */
function largestFirst(jobs: readonly BatchJob[]): BatchJob[] {
  const sized = jobs.map((job) => ({ job, bytes: job.reads.reduce((sum, path) => sum + sizeOf(path), 0) }));
  return sized.sort((a, b) => b.bytes - a.bytes).map(({ job }) => job);
}

function failureOf({ job: { output } }: BatchJob, error: unknown): Failure {
  const { message, file, symbol } = error as BifpackError;
  const code = error instanceof BifpackError ? error.code : 'internal';
  return { output, status: 'failed', error: { code, message, file, symbol } };
}

async function prepare(config: JobSource, options: BatchOptions) {
  const workers = checkCount('the number of workers', options.jobs ?? availableParallelism());
  const list = await readJobs(config);
  const cacheDir = options.cacheDir ?? join(list.cacheParent, CACHE_FOLDER);
  return { workers, cacheDir, jobs: planJobs(list, options.shard) };
}

/** Runs a call for each job that gets one, in a lane for each worker. If `finish` throws, the rest is stopped. */
async function inLanes<Name extends TaskName>(
  jobs: readonly BatchJob[],
  { workers, signal }: { workers: number; signal: AbortSignal | undefined },
  callFor: (job: BatchJob) => Call<Name> | undefined,
  finish: (job: BatchJob, outcome: PromiseSettledResult<ResultOf<Name>>) => void,
): Promise<void> {
  signal?.throwIfAborted();
  if (jobs.length === 0) return;
  const pool = new (await import('../workers/pool.js')).Pool({ workers });
  const stop = new AbortController();
  const stopped = AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]);
  const queue = largestFirst(jobs).values();
  // A lane takes a job only when its worker is free, so a failure or an abort finds the rest not yet handed over.
  const lane = async () => {
    for (const job of queue) {
      const call = callFor(job);
      if (!call) return;
      const [outcome] = await Promise.allSettled([pool.run(call, { signal: stopped })]);
      stopped.throwIfAborted();
      finish(job, outcome);
    }
  };
  try {
    await Promise.all(Array.from({ length: Math.min(workers, jobs.length) }, lane));
  } finally {
    stop.abort();
    await pool.close();
  }
}

export async function runBatch(config: JobSource, options: BatchOptions): Promise<BatchResult> {
  const { signal, onProgress, failFast, force = false } = options;
  const { workers, cacheDir, jobs } = await prepare(config, options);
  const results = new Map<BatchJob, JobResult>();
  let ok = true;
  const finish = (planned: BatchJob, job: JobResult) => {
    signal?.throwIfAborted();
    results.set(planned, job);
    ok &&= job.status !== 'failed';
    onProgress?.({ done: results.size, total: jobs.length, job });
  };
  for (const planned of jobs) {
    const report = !force && untouchedReport(cacheDir, planned);
    if (planned.error) finish(planned, failureOf(planned, planned.error));
    else if (report) finish(planned, { output: planned.job.output, status: 'skipped', ...report });
  }
  await inLanes(
    jobs.filter((planned) => !results.has(planned)),
    { workers, signal },
    (planned) => (failFast && !ok ? undefined : callOf('batchJob', cacheDir, planned, force)),
    (planned, outcome) =>
      finish(
        planned,
        outcome.status === 'rejected'
          ? failureOf(planned, outcome.reason)
          : { output: planned.job.output, ...outcome.value },
      ),
  );
  return {
    ok,
    jobs: jobs.map((planned) => results.get(planned) ?? { output: planned.job.output, status: 'cancelled' }),
  };
}

export async function previewBatch(config: JobSource, options: BatchOptions): Promise<BatchPreview> {
  const { workers, cacheDir, jobs } = await prepare(config, options);
  const reasons = new Map<BatchJob, string | undefined>();
  const doubtful = jobs.filter((planned) => !options.force && !planned.error && !untouchedReport(cacheDir, planned));
  await inLanes(
    doubtful,
    { workers, signal: options.signal },
    (planned) => callOf('staleness', cacheDir, planned),
    (planned, outcome) => {
      if (outcome.status === 'rejected') throw outcome.reason;
      reasons.set(planned, outcome.value);
    },
  );
  const previews = jobs.map((planned): JobPreview => {
    const [{ output }, reason] = [planned.job, options.force ? 'it is forced' : reasons.get(planned)];
    if (planned.error) return failureOf(planned, planned.error);
    return reason === undefined ? { output, status: 'skipped' } : { output, status: 'stale', reason };
  });
  return { ok: jobs.every(({ error }) => !error), jobs: previews };
}

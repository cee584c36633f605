import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { BatchConfig, BatchGlobs, BatchOptions, BatchResult, JobResult } from './batch.js';
import { BifpackError } from '../base/diagnostics.js';
import { checkCount } from '../base/options.js';
import { callOf } from '../workers/call.js';
import type { Run } from '../workers/pool.js';
import { type PlannedJob, untouchedReport } from '../jobs/cache.js';
import { readJobs } from './config.js';
import { sizeOf } from '../files/fingerprint.js';
import { planJobs } from './plan.js';

const CACHE_FOLDER = '.bifpack-cache';

/** A large job that started last would leave the other workers idle. */
function largestFirst(jobs: readonly PlannedJob[]): PlannedJob[] {
  const sized = jobs.map((job) => ({ job, bytes: job.reads.reduce((sum, path) => sum + sizeOf(path), 0) }));
  return sized.sort((a, b) => b.bytes - a.bytes).map(({ job }) => job);
}

async function attempt(run: Run, cacheDir: string, planned: PlannedJob): Promise<JobResult> {
  const { output } = planned.job;
  try {
    return { output, ...(await run(callOf('batchJob', cacheDir, planned))) };
  } catch (error) {
    const { message, file, symbol } = error as BifpackError;
    const code = error instanceof BifpackError ? error.code : 'internal';
    return { output, status: 'failed', error: { code, message, file, symbol } };
  }
}

export async function runBatch(config: string | BatchConfig | BatchGlobs, options: BatchOptions): Promise<BatchResult> {
  const { signal, onProgress, failFast } = options;
  const mostWorkers = checkCount('the number of workers', options.jobs ?? availableParallelism());
  const list = await readJobs(config);
  const cacheDir = options.cacheDir ?? join(list.cacheParent, CACHE_FOLDER);
  const jobs = planJobs(list, options.shard);

  const results = new Map<PlannedJob, JobResult>();
  let ok = true;
  const finish = (planned: PlannedJob, job: JobResult) => {
    signal?.throwIfAborted();
    results.set(planned, job);
    ok &&= job.status !== 'failed';
    onProgress?.({ done: results.size, total: jobs.length, job });
  };
  for (const planned of jobs) {
    const report = untouchedReport(cacheDir, planned);
    if (report) finish(planned, { output: planned.job.output, status: 'skipped', ...report });
  }

  const waiting = largestFirst(jobs.filter((planned) => !results.has(planned)));
  if (waiting.length > 0) {
    const { withWorkers } = await import('../workers/pool.js');
    const size = Math.min(mostWorkers, waiting.length);
    const queue = waiting.values();
    // Each lane takes a job only when its worker is free, so a failure or an abort finds the rest not yet handed over.
    const lane = async (run: Run) => {
      for (const planned of queue) {
        if (failFast && !ok) return;
        finish(planned, await attempt(run, cacheDir, planned));
      }
    };
    await withWorkers(size, signal, (run) => Promise.all(Array.from({ length: size }, () => lane(run))));
  }
  return {
    ok,
    jobs: jobs.map((planned) => results.get(planned) ?? { output: planned.job.output, status: 'cancelled' }),
  };
}

import { join, relative, resolve } from 'node:path';
import { BifpackError, fileError, usageError } from '../../base/diagnostics.js';
import { threadBudget } from '../../core/threads.js';
import { sizeOf } from '../../files/fingerprint.js';
import { here, inFolder, locate } from '../../files/locate.js';
import { checkOptions } from '../../options/check.js';
import { mapPaths, pathsIn, type Table } from '../../options/table.js';
import { type Call, copyCall } from '../../workers/call.js';
import { splitOptions, type TaskOptions } from '../../workers/task-options.js';
import { PACK_JOB } from '../shared/pack-options.js';
import type { CallOf } from '../tasks.js';
import { keyOf, orphansOf, type PlannedJob, readsOf, untouchedReport } from './cache.js';
import { type JobList, readJobs } from './config.js';
import type { BatchOptions, BatchPreview, BatchResult, JobPreview, JobResult, JobSource } from './types.js';

export const BATCH_OPTIONS = {
  dryRun: { kind: 'switch', help: 'List what would be packed and why, and write nothing' },
  force: { kind: 'switch', help: 'Pack the jobs that are up to date too' },
  prune: { kind: 'switch', help: 'Remove the outputs that this batch wrote for inputs that are gone' },
  jobs: { kind: 'count', letter: 'j', help: 'The most worker threads [default: one for each core]' },
  failFast: { kind: 'switch', help: 'Start no job after one has failed' },
  shard: { kind: 'text', default: '1/1', help: 'K/N: only every Nth job, from the Kth on' },
  cacheDir: { kind: 'folder', help: '[default: .bifpack-cache beside the config, or in --out-dir]' },
} as const satisfies Table<Omit<BatchOptions, keyof TaskOptions> & { dryRun: boolean }>;

const callOf: CallOf = copyCall;

function plan({ jobs, folder, cacheParent, configFile }: JobList, cacheDir = join(cacheParent, '.bifpack-cache')) {
  const owner = configFile ? relative(here(cacheDir), here(configFile)) : '';
  const cache = { folder: resolve(here(cacheDir)), owner };
  const all = jobs.map(({ written, error }) => {
    const job = mapPaths(PACK_JOB, written, (path, { positional }) => {
      if (positional && path.startsWith('@')) return `@${locate(folder, path.slice(1))}`;
      // A folder's name may start with `@` too.
      return positional ? locate(folder, path).replace(/^@/, './@') : locate(folder, path);
    });
    const [reads, writes] = [readsOf(job, folder), pathsIn(PACK_JOB, job, 'output')];
    return { written, job, listFolder: folder, reads, writes, cache, error };
  });
  refuseClashes(all, configFile);
  return { cache, all };
}

/** Jobs run in any order, so none may write what another one reads or writes. */
function refuseClashes(jobs: readonly PlannedJob[], configFile: string | undefined): void {
  const read = new Set([...jobs.flatMap(({ reads }) => reads), ...(configFile ? [configFile] : [])].map(keyOf));
  const writers = new Map<string, { path: string; input: string }>();
  for (const { job, writes } of jobs) {
    for (const path of writes) {
      const [key, input] = [keyOf(path), job.inputs[0]];
      const other = writers.get(key);
      if (read.has(key)) throw fileError('output-is-input', path, 'this output is also an input of the batch');
      if (other) {
        const as = other.path === path ? '' : `, once as ${other.path}, which on some systems is the same file`;
        const cause =
          other.input === input ? 'it is written twice' : `the jobs for ${other.input} and ${input} both write it`;
        throw fileError('output-twice', path, cause + as);
      }
      writers.set(key, { path, input });
    }
  }
}

function shardFilter(shard: string): (job: unknown, at: number) => boolean {
  const [mine, count] = (/^(\d+)\/(\d+)$/.exec(shard) ?? []).slice(1).map(Number);
  if (!(mine >= 1 && mine <= count)) throw usageError(`the shard is "${shard}"; it must be K/N, with K from 1 to N`);
  return (_, at) => at % count === mine - 1;
}

function failureOf(error: unknown) {
  const { message, file, symbol } = error as BifpackError;
  const code = error instanceof BifpackError ? error.code : 'internal';
  return { status: 'failed', error: { code, message, file, symbol } } as const;
}

/** Runs the jobs in a lane for each worker. If one throws, the rest is stopped. */
async function inLanes(
  jobs: readonly PlannedJob[],
  { workers = threadBudget(), signal, cwd }: { workers?: number; signal?: AbortSignal; cwd?: string },
  work: (job: PlannedJob, run: <Result>(call: Call<Result>) => Promise<Result>) => Promise<void>,
): Promise<void> {
  if (jobs.length === 0) return;
  const pool = new (await import('../../workers/pool.js')).Pool({ workers });
  const stop = new AbortController();
  const stopped = AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]);
  // A large job that started last would leave the other workers idle.
  const sized = jobs.map((job) => ({ job, bytes: job.reads.reduce((sum, path) => sum + sizeOf(path), 0) }));
  const queue = sized.sort((a, b) => b.bytes - a.bytes).values();
  // A lane takes a job only when its worker is free, so a failure or an abort finds the rest not yet handed over.
  const lane = async () => {
    for (const { job } of queue) {
      stopped.throwIfAborted();
      await work(job, (call) => pool.run({ ...call, cwd }, { signal: stopped }));
    }
  };
  try {
    await Promise.all(Array.from({ length: Math.min(workers, jobs.length) }, lane));
  } finally {
    stop.abort();
    await pool.close();
  }
}

export async function runBatch(source: JobSource, given: BatchOptions & { readonly dryRun?: boolean }, cwd?: string) {
  const { signal, onProgress, rest } = splitOptions(given);
  const { dryRun, force, failFast, prune, ...options } = checkOptions(BATCH_OPTIONS, rest);
  const isMine = shardFilter(options.shard);
  const list = await inFolder(cwd, () => readJobs(source));
  const { cache, all } = inFolder(cwd, () => plan(list, options.cacheDir));
  const mine = all.filter(isMine);
  const results = new Map<PlannedJob, JobResult | JobPreview>();
  let ok = true;
  const finish = (planned: PlannedJob, outcome: Pick<JobResult | JobPreview, 'status'> & { reason?: string }) => {
    signal?.throwIfAborted();
    const job = { output: planned.job.output, ...outcome } as JobResult;
    results.set(planned, job);
    ok &&= job.status !== 'failed';
    if (!dryRun) onProgress?.({ done: results.size, total: mine.length, job });
  };
  for (const planned of mine) {
    const report = !force && inFolder(cwd, () => untouchedReport(planned));
    if (planned.error) finish(planned, failureOf(planned.error));
    else if (report) finish(planned, { status: 'skipped', ...(!dryRun && report) });
    else if (force && dryRun) finish(planned, { status: 'stale', reason: 'it is forced' });
  }
  const left = mine.filter((planned) => !results.has(planned));
  await inLanes(left, { workers: options.jobs, signal, cwd }, async (planned, run) => {
    if (dryRun) {
      const reason = await run(callOf('staleness', planned));
      finish(planned, reason ? { status: 'stale', reason } : { status: 'skipped' });
    } else if (ok || !failFast) finish(planned, await run(callOf('batchJob', planned, force)).catch(failureOf));
  });
  signal?.throwIfAborted();
  const jobs = mine.map((planned) => results.get(planned) ?? { output: planned.job.output, status: 'cancelled' });
  const orphans = inFolder(cwd, () => orphansOf(cache, all, prune && !dryRun));
  return { ok, jobs, orphans } as BatchResult | BatchPreview;
}

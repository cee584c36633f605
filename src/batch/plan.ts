// Turns a list of jobs into what this run has to look at.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { filesWrittenBy, locateJob, type PackJob } from '../jobs/pack-job.js';
import { type BifpackError, fileError, usageError } from '../base/diagnostics.js';
import { type PlannedJob, readsOf } from '../jobs/cache.js';
import type { JobList } from './config.js';

export interface BatchJob extends PlannedJob {
  /** Why it cannot start. */
  readonly error: BifpackError | undefined;
}

/** Where a path leads, although it and its folders may not exist yet. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPathOf(dirname(path)), basename(path));
}

/** Jobs run in any order, so none may write what another one reads or writes. */
function refuseClashes(jobs: readonly PlannedJob[], configFile: string | undefined): void {
  const read = new Set([...jobs.flatMap(({ reads }) => reads), ...(configFile ? [configFile] : [])].map(realPathOf));
  const writers = new Map<string, PackJob>();
  for (const { job } of jobs) {
    for (const path of filesWrittenBy(job)) {
      const target = realPathOf(path);
      if (read.has(target)) throw fileError('output-is-input', path, 'this output is also an input of the batch');
      const other = writers.get(target);
      if (other) {
        const cause =
          other === job
            ? 'two outputs have this path'
            : `the jobs for ${other.inputs[0]} and ${job.inputs[0]} both write it`;
        throw fileError('output-twice', path, cause);
      }
      writers.set(target, job);
    }
  }
}

function shardFilter(shard: string): (job: unknown, at: number) => boolean {
  const [mine, count] = (/^(\d+)\/(\d+)$/.exec(shard) ?? []).slice(1).map(Number);
  if (!(mine >= 1 && mine <= count)) throw usageError(`the shard is "${shard}"; it must be K/N, with K from 1 to N`);
  return (_, at) => at % count === mine - 1;
}

export function planJobs({ jobs, folder, configFile }: JobList, shard = '1/1'): BatchJob[] {
  const isMine = shardFilter(shard);
  const planned = jobs.map(({ written, error }) => {
    const job = locateJob(written, folder);
    return { written, job, listFolder: folder, reads: readsOf(job, folder), error };
  });
  refuseClashes(planned, configFile);
  return planned.filter(isMine);
}

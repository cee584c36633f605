// Turns a list of jobs into what this run has to look at.
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { filesReadBy, filesWrittenBy, locateJob, type PackJob } from '../api/pack-job.js';
import { BifpackError, fileError, usageError } from '../base/diagnostics.js';
import { expandLists } from '../files/read.js';
import type { JobList } from './config.js';

export interface PlannedJob {
  /** As written, which is the same from every working directory. */
  readonly written: PackJob;
  /** With paths as this process must spell them. */
  readonly job: PackJob;
  readonly listFolder: string;
  /** Every file on which the outputs depend. */
  readonly reads: readonly string[];
}

function assemblerOf({ llvmAs = 'llvm-as' }: PackJob): string[] {
  const folders = llvmAs === basename(llvmAs) ? (process.env.PATH ?? '').split(delimiter) : ['.'];
  const found = folders.map((folder) => resolve(folder, llvmAs)).find(existsSync);
  return found === undefined ? [] : [found];
}

export function readsOf(job: PackJob, listFolder: string): string[] {
  let mains: string[] = [];
  try {
    mains = expandLists(job.inputs, listFolder);
  } catch (error) {
    // The job will fail with this error, and the others need not.
    if (!(error instanceof BifpackError)) throw error;
  }
  const files = filesReadBy(job, mains);
  return files.some((file) => /\.ll$/i.test(file)) ? [...files, ...assemblerOf(job)] : files;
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

export function planJobs({ jobs, folder, configFile }: JobList, shard = '1/1'): PlannedJob[] {
  const isMine = shardFilter(shard);
  const planned = jobs.map((written) => {
    const job = locateJob(written, folder);
    return { written, job, listFolder: folder, reads: readsOf(job, folder) };
  });
  refuseClashes(planned, configFile);
  return planned.filter(isMine);
}

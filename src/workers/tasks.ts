// What a worker can be asked to do.
import type { Files, Input, ReadOptions } from '../files/files.js';
import type { PlannedJob } from '../jobs/cache.js';
import { cachedPackJob, stalenessJob } from '../jobs/cached-pack.js';
import { compareJob, type CompareOptions } from '../jobs/compare.js';
import { linkJob, type LinkOptions } from '../jobs/link.js';
import { packFilesJob } from '../jobs/pack-files.js';
import type { PackJob } from '../jobs/pack-job.js';
import { openPackageJob, type Package } from '../jobs/package.js';
import { packJob, type PackOptions } from '../jobs/pack.js';

export interface TaskContext {
  readonly files: Files;
  readonly report: (done: number, total: number) => void;
}

export const TASKS = {
  pack: ({ files, report }: TaskContext, mains: Input | readonly Input[], options: PackOptions) =>
    packJob(files, mains, options, report),

  packToFiles: ({ files, report }: TaskContext, job: PackJob<string | URL>) =>
    packFilesJob(files, job, { onSection: report }),

  link({ files, report }: TaskContext, kernel: Input, options: LinkOptions) {
    report(0, 1);
    const result = linkJob(files, kernel, options);
    report(1, 1);
    return result;
  },

  compare: ({ files, report }: TaskContext, mains: Input | readonly Input[], options: CompareOptions) =>
    compareJob(files, mains, options, report),

  /** Reads a package into memory that every thread can see, and refuses a damaged one. */
  share({ files }: TaskContext, source: Input, options: ReadOptions) {
    const file = files.open(source, 'package', options);
    const [name, bytes] = [file.name, new Uint8Array(new SharedArrayBuffer(file.size))];
    file.readInto(bytes, 0);
    const { sectionCount, close } = openPackageJob(files, { name, bytes }, {});
    close();
    return { name, bytes, sectionCount };
  },

  /** `opened` is an `AsyncPackage` for the caller, and a `Package` here. */
  ask: (_: TaskContext, opened: object, method: keyof Package, ...values: unknown[]) =>
    ((opened as Package)[method] as (...values: unknown[]) => unknown)(...values),

  batchJob: ({ files }: TaskContext, cacheDir: string, planned: PlannedJob, force: boolean) =>
    cachedPackJob(files, cacheDir, planned, force),

  staleness: (_: TaskContext, cacheDir: string, planned: PlannedJob) => stalenessJob(cacheDir, planned),
};

export type TaskName = keyof typeof TASKS;
export type ArgumentsOf<Name extends TaskName> =
  Parameters<(typeof TASKS)[Name]> extends [TaskContext, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

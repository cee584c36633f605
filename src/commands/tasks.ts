// What a worker can be asked to do.
import type { Files, Input, ReadOptions } from '../files/files.js';
import type { Call } from '../workers/call.js';
import { examine, type PlannedJob } from './batch/cache.js';
import { update } from './batch/update.js';
import { compareWith, type CompareOptions } from './compare.js';
import { linkWith } from './link.js';
import { packWith, packToFilesWith } from './pack.js';
import { type LinkOptions, openPackageWith, type Package } from './package.js';
import type { PackJob, PackOptions } from './shared/pack-options.js';

export interface TaskContext {
  readonly files: Files;
  readonly report: (done: number, total: number) => void;
}

export const TASKS = {
  pack: ({ files, report }: TaskContext, mains: Input | readonly Input[], options: PackOptions) =>
    packWith(files, mains, options, report),

  packToFiles: ({ files, report }: TaskContext, job: PackJob<string | URL>) =>
    packToFilesWith(files, job, { onSection: report }),

  link({ files, report }: TaskContext, kernel: Input, options: LinkOptions) {
    report(0, 1);
    const result = linkWith(files, kernel, options);
    report(1, 1);
    return result;
  },

  compare: ({ files, report }: TaskContext, mains: Input | readonly Input[], options: CompareOptions) =>
    compareWith(files, mains, options, { onStrategy: report }),

  /** Reads a package into memory that every thread can see, and refuses a damaged one. */
  share({ files }: TaskContext, source: Input, options: ReadOptions) {
    const file = files.open(source, 'package', options);
    const [name, bytes] = [file.name, new Uint8Array(new SharedArrayBuffer(file.size))];
    file.readInto(bytes, 0);
    const { sectionCount, close } = openPackageWith(files, { name, bytes }, {});
    close();
    return { name, bytes, sectionCount };
  },

  /** `opened` is an `AsyncPackage` for the caller, and a `Package` here. */
  ask: (_: TaskContext, opened: object, method: keyof Package, ...values: unknown[]) =>
    ((opened as Package)[method] as (...values: unknown[]) => unknown)(...values),

  batchJob: ({ files, report }: TaskContext, planned: PlannedJob, force: boolean) =>
    update(files, planned, force, report),
  staleness: (_: TaskContext, planned: PlannedJob) => examine(planned).reason,
};

type Tasks = typeof TASKS;

/** The type of `copyCall`, for these tasks. */
export type CallOf = <Name extends keyof Tasks>(
  name: Name,
  ...values: Parameters<Tasks[Name]> extends [TaskContext, ...infer Rest] ? Rest : never
) => Call<ReturnType<Tasks[Name]>>;

// What a worker can be asked to do.
import { progress } from '../base/steps.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import { linkPasses } from '../passes/link-passes.js';
import type { Call } from '../workers/call.js';
import { examine, type PlannedJob } from './batch/cache.js';
import { update } from './batch/update.js';
import { compareWith } from './compare.js';
import { linkWith } from './link.js';
import { packWith, packToFilesWith } from './pack.js';
import { type LinkOptions, openPackageWith, type Package } from './package.js';

export const TASKS = {
  pack: packWith,
  packToFiles: packToFilesWith,
  compare: compareWith,
  batchJob: update,
  staleness: (_: Files, planned: PlannedJob) => examine(planned).reason,

  link(files: Files, kernel: Input, options: LinkOptions) {
    progress(0, 1);
    const result = linkWith(files, kernel, options, linkPasses);
    progress(1, 1);
    return result;
  },

  /** Reads a package into memory that every thread can see, and refuses a damaged one. */
  share(files: Files, source: Input, options: ReadOptions) {
    const file = files.open(source, 'package', options);
    const [name, bytes] = [file.name, new Uint8Array(new SharedArrayBuffer(file.size))];
    file.readInto(bytes, 0);
    const { sectionCount, close } = openPackageWith(files, { name, bytes }, {});
    close();
    return { name, bytes, sectionCount };
  },

  /** `opened` is an `AsyncPackage` for the caller, and a `Package` here. */
  ask: (_: Files, opened: object, method: keyof Package, ...values: unknown[]) =>
    ((opened as Package)[method] as (...values: unknown[]) => unknown)(...values),
};

type Tasks = typeof TASKS;

/** The type of `copyCall`, for these tasks. */
export type CallOf = <Name extends keyof Tasks>(
  name: Name,
  ...values: Parameters<Tasks[Name]> extends [Files, ...infer Rest] ? Rest : never
) => Call<ReturnType<Tasks[Name]>>;

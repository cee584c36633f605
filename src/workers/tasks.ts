// What a worker can be asked to do.
import { type CompareOptions, compareReporting } from '../api/compare.js';
import { link, type LinkOptions } from '../api/link.js';
import { prepareOutputs } from '../api/pack-files.js';
import type { PackJob } from '../api/pack-job.js';
import { type PackOptions, packPieces, resultOf } from '../api/pack.js';
import { runJob } from '../batch/run-job.js';
import type { Input } from '../files/read.js';
import { writeOutputs } from '../files/write.js';
import type { WriteGate } from './write-gate.js';

export interface TaskContext {
  readonly gate: WriteGate;
  readonly report: (done: number, total: number) => void;
}

export const TASKS = {
  pack: ({ report }: TaskContext, mains: Input | readonly Input[], options: PackOptions) =>
    resultOf(packPieces(mains, options, true, report)),

  packToFiles({ gate, report }: TaskContext, job: PackJob) {
    const prepared = prepareOutputs(job, { onSection: report });
    gate.pass(() => writeOutputs(prepared.outputs));
    return prepared.report;
  },

  link({ report }: TaskContext, kernel: Input, options: LinkOptions) {
    report(0, 1);
    const result = link(kernel, options);
    report(1, 1);
    return result;
  },

  compare: ({ report }: TaskContext, mains: Input | readonly Input[], options: CompareOptions) =>
    compareReporting(mains, options, report),

  batchJob: runJob,
};

export type TaskName = keyof typeof TASKS;
export type ArgumentsOf<Name extends TaskName> =
  Parameters<(typeof TASKS)[Name]> extends [TaskContext, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

// Which files a pack reads and writes. This loads no core, so that `batch` can find a job up to date without one.
import { basename } from 'node:path';
import { usageError } from '../base/diagnostics.js';
import { plainInput } from '../files/input.js';
import { locate } from '../files/locate.js';
import type { PackOptions } from './pack.js';

/** A pack from paths to paths, as the `pack` command runs it. */
export interface PackJob<Path extends string | URL = string> extends Omit<PackOptions, 'emitPlan'> {
  /** The main modules: paths, and `@list` files of paths. */
  readonly inputs: readonly Path[];
  /** The package to write. */
  readonly output: Path;
  /** The header to write. */
  readonly header?: Path | undefined;
  /** A file to write for Make or Ninja, which lists every file that the pack read. */
  readonly depfile?: Path | undefined;
  /** A file to write the plan to, as `plan` reads it. */
  readonly emitPlan?: Path | undefined;
}

/**
 * The options that may name a file to read. `batch` must know them before it runs a job.
 * @internal
 */
export const INPUT_OPTIONS = [
  'size32',
  'size64',
  'workload',
  'plan',
  'strategy',
] as const satisfies readonly (keyof PackJob)[];

/** @internal */
export const OUTPUT_OPTIONS = ['output', 'header', 'depfile', 'emitPlan'] as const satisfies readonly (keyof PackJob)[];

/**
 * Checks what a job has beyond the options of `pack`, and makes paths of its URLs.
 * @internal
 */
export function checkJob(job: PackJob<string | URL>): PackJob {
  const isPath = (path: unknown) => (typeof path === 'string' && path !== '') || path instanceof URL;
  if (!Array.isArray(job?.inputs) || !job.inputs.every(isPath)) throw usageError('"inputs" must be an array of paths');
  const outputs = OUTPUT_OPTIONS.filter((option) => job[option] !== undefined || option === 'output').map((option) => {
    if (!isPath(job[option])) throw usageError(`"${option}" must be a path`);
    return [option, plainInput(job[option])];
  });
  return { ...job, ...Object.fromEntries(outputs), inputs: job.inputs.map(plainInput) } as PackJob;
}

/** @internal */
export function isModulePath(strategy: unknown): strategy is string {
  return typeof strategy === 'string' && /\.[mc]?js$/i.test(strategy);
}

function inputOptionsOf(job: PackJob) {
  return INPUT_OPTIONS.filter((option) => option !== 'strategy' || isModulePath(job.strategy));
}

/**
 * @param mains the job's inputs, with its lists expanded
 * @internal
 */
export function filesReadBy(job: PackJob, mains: readonly string[]): string[] {
  const lists = job.inputs.filter((input) => input.startsWith('@')).map((list) => list.slice(1));
  const named = inputOptionsOf(job)
    .map((option) => job[option])
    .filter((input) => typeof input === 'string');
  return [...mains, ...lists, ...named];
}

/** @internal */
export function filesWrittenBy(job: PackJob): string[] {
  return OUTPUT_OPTIONS.flatMap((option) => job[option] ?? []);
}

/**
 * A job whose paths were written relative to `folder`.
 * @internal
 */
export function locateJob(job: PackJob, folder: string): PackJob {
  const located = (value: unknown) => (typeof value === 'string' ? locate(folder, value) : value);
  const isOnPath = job.llvmAs === undefined || job.llvmAs === basename(job.llvmAs);
  const options = [...inputOptionsOf(job), ...OUTPUT_OPTIONS, ...(isOnPath ? [] : (['llvmAs'] as const))];
  return {
    ...job,
    ...Object.fromEntries(options.filter((name) => name in job).map((name) => [name, located(job[name])])),
    // A folder's name may start with `@` too.
    inputs: job.inputs.map((input) =>
      input.startsWith('@') ? `@${locate(folder, input.slice(1))}` : locate(folder, input).replace(/^@/, './@'),
    ),
  };
}

// What a pool and its workers send each other.
import { BifpackError } from '../base/diagnostics.js';
import type { ThreadShare } from '../core/threads.js';
import { AccuracyError } from '../passes/accuracy-report.js';
import type { Progress } from './task-options.js';

export interface WorkerData {
  readonly compiled: WebAssembly.Module;
  readonly threads: ThreadShare;
  /** Stands for `import.meta.url` in the worker's script, which has no file. */
  readonly moduleUrl: string | undefined;
}

/** A package in memory that every thread can read. A worker opens it at its first use, and keeps it until it is closed. */
export interface SharedPackage {
  readonly id: number;
  readonly name: string;
  readonly bytes: Uint8Array;
  /** One cell. */
  readonly isClosed: Int32Array;
}

export interface Request {
  readonly name: string;
  readonly values: unknown;
  readonly cwd: string | undefined;
  /** Those that `PackageMark`s in the arguments stand for. */
  readonly packages: readonly SharedPackage[];
  readonly gate: SharedArrayBuffer;
  readonly reports: boolean;
}

export interface PackageMark {
  readonly 'shared package': number;
}

/** A clone of an error has only its message and stack, so its other properties travel beside it. */
interface Failure {
  readonly bifpack: 'error';
  readonly error: Error;
  readonly properties: Partial<AccuracyError>;
}

export type Reply =
  | { readonly bifpack: 'progress'; readonly progress: Progress }
  | { readonly bifpack: 'result'; readonly result: unknown }
  | Failure;

export function failureOf(thrown: unknown): Failure {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  return { bifpack: 'error', error, properties: { ...error } as Failure['properties'] };
}

export function reviveError({ error, properties }: Failure): Error {
  const { name, code = 'internal', errors, result } = properties;
  if (name !== 'BifpackError') return Object.assign(error, properties);
  const revived = errors && result ? new AccuracyError(errors, result) : new BifpackError(code, error.message);
  return Object.assign(revived, properties);
}

/** Deep enough for the bytes of a named input in a list in the options. */
const ARGUMENT_DEPTH = 4;

/** Copies the arguments' lists and plain objects, and gives the rest to `leaf`. What `replace` changes is final. */
export function mapArguments(
  values: unknown,
  replace: (value: object) => unknown,
  leaf = (value: unknown) => value,
): unknown {
  const map = (given: unknown, depth: number): unknown => {
    const value = typeof given === 'object' && given !== null ? replace(given) : given;
    if (value !== given) return value;
    if (depth === 0 || typeof value !== 'object' || value === null) return leaf(value);
    if (Array.isArray(value)) return value.map((part) => map(part, depth - 1));
    if (Object.getPrototypeOf(value) !== Object.prototype) return leaf(value);
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, map(part, depth - 1)]));
  };
  return map(values, ARGUMENT_DEPTH);
}

import { usageError } from '../base/diagnostics.js';

/** How far a piece of work is, in its own steps: sections for a pack, jobs for a batch. */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** What every asynchronous function takes beside its own options. */
export interface TaskOptions<P extends Progress = Progress> {
  /** Stops the work, even in the middle of a step. The promise is then rejected with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Called on the caller's thread; quick steps may share a call. If it throws, the work stops with that error. */
  readonly onProgress?: (progress: P) => void;
}

/** @internal Checks the options that stay on the caller's thread, and parts them from the others. */
export function splitOptions<P extends Progress, Options extends object>(options: Options & TaskOptions<P>) {
  if (typeof options !== 'object' || options === null) throw usageError('the options must be an object');
  const { signal, onProgress, ...rest } = options;
  if (onProgress !== undefined && typeof onProgress !== 'function') throw usageError('"onProgress" must be a function');
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw usageError('"signal" must be an AbortSignal');
  signal?.throwIfAborted();
  return { signal, onProgress, rest };
}

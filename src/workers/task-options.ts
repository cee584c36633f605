import { usageError } from '../base/diagnostics.js';
import type { KnownOptions } from '../base/options.js';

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

/** @internal */
export const TASK_OPTIONS: KnownOptions<TaskOptions> = { signal: true, onProgress: 'function' };

/** @internal */
export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw usageError('"signal" must be an AbortSignal');
  signal?.throwIfAborted();
}

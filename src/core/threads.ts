// One budget of threads, which the calls that run in workers and the threads that a call starts share.
import { availableParallelism } from 'node:os';
import { usageError } from '../base/diagnostics.js';

/** What a worker needs to know of the others. */
export interface ThreadShare {
  /** One cell: the calls that have been given to workers, and have not ended. */
  readonly calls: Int32Array;
  /** The size of the worker's pool. */
  readonly limit: number;
}

let calls: Int32Array | undefined;
let adopted: ThreadShare | undefined;

const callCount = () => (calls ??= new Int32Array(new SharedArrayBuffer(4)));

export function threadBudget(): number {
  const given = process.env.BIFPACK_THREADS;
  if (!given) return availableParallelism();
  if (!/^[1-9]\d*$/.test(given)) throw usageError(`BIFPACK_THREADS must be a whole number from 1, not "${given}"`);
  return Number(given);
}

export function countWorkerCall(change: 1 | -1): void {
  Atomics.add(callCount(), 0, change);
}

export const shareForWorkers = (limit: number): ThreadShare => ({ calls: callCount(), limit });

export function adoptShare(share: ThreadShare | undefined): void {
  adopted = share;
}

/** For the call that runs on this thread, which is one of them. */
export function allowedThreads(): number {
  const running = adopted ? Atomics.load(adopted.calls, 0) : 1 + (calls?.[0] ?? 0);
  const budget = Math.min(threadBudget(), adopted?.limit ?? Infinity);
  return Math.max(1, Math.floor(budget / Math.max(1, running)));
}

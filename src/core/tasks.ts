// Spreads work whose pieces are independent over threads. Only the native core can, with a snapshot of itself for each.
import { isNative } from './addon.js';
import type { Memory } from './instance.js';
import { allowedThreads } from './threads.js';

/** Starting a thread costs about as much as a few tasks. */
const TASKS_PER_HELPER = 4;
/** The cores, by their size, that the snapshots may add up to. Up to half of a core is untouched, and costs nothing. */
const SNAPSHOT_BYTES = 128 << 20;
/** A larger core gets one snapshot, up to this size, if it is less than a share of the memory that is left. */
const LARGEST_SNAPSHOT = 2 * SNAPSHOT_BYTES;
const SHARE_OF_MEMORY = 1 / 4;

const [LEAST_WARMED_BYTES, MOST_WARMED_BYTES] = [6 << 20, 96 << 20];

/** Has an idle processor fetch the pages for a core that is about to grow to this size, and then run tasks. */
export function warm(memory: Memory, bytes: number): void {
  // Warming also fetches a snapshot's pages, which a very large core would never use.
  const isWorthIt = bytes >= LEAST_WARMED_BYTES && bytes <= LARGEST_SNAPSHOT;
  if (isWorthIt && isNative(memory) && allowedThreads() > 1) memory.warm(Math.min(bytes, MOST_WARMED_BYTES));
}

export function helpersFor(memory: Memory, taskCount: number): number {
  const wanted = Math.min(allowedThreads() - 1, Math.floor(taskCount / TASKS_PER_HELPER));
  if (!isNative(memory) || wanted === 0) return 0;
  const size = memory.buffer.byteLength;
  const fitsOnce = () => size <= LARGEST_SNAPSHOT && size < process.availableMemory() * SHARE_OF_MEMORY;
  return Math.min(wanted, Math.floor(SNAPSHOT_BYTES / size) || Number(fitsOnce()));
}

/**
 * Yields each task's bytes, in order.
 * @param name the core's function, which takes the handle and a task's number
 * @param run calls that here
 */
export function* runTasks(
  memory: Memory,
  { name, handle, count }: { name: string; handle: number; count: number },
  run: (task: number) => Uint8Array,
): Generator<Buffer> {
  const helpers = helpersFor(memory, count);
  const crew = helpers > 0 && isNative(memory) ? memory : undefined;
  crew?.startTasks(name, handle, count, helpers);
  try {
    // A task that has failed is run again, so that its fault is raised as it would be without threads.
    for (let task = 0; task < count; task++) yield crew?.takeResult() ?? Buffer.from(run(task));
  } finally {
    if (isNative(memory)) memory.stopThreads();
  }
}

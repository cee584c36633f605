import { setTimeout } from 'node:timers/promises';
import { holdSignals } from '../files/signals.js';

const enum Cell {
  HasStarted,
  IsClosed,
  Writers,
  Count,
}

const POLL_MS = 5;
/** A write to a pipe may never end. */
const MOST_POLLS = 1000;

/** One call's. Once closed it stops the call at its next write or step, and a pool ends no worker inside one. */
export class WriteGate {
  readonly #cells: Int32Array;

  constructor(readonly memory = new SharedArrayBuffer(Cell.Count * Int32Array.BYTES_PER_ELEMENT)) {
    this.#cells = new Int32Array(memory);
  }

  get hasStarted(): boolean {
    return Atomics.load(this.#cells, Cell.HasStarted) !== 0;
  }

  /** In a worker, as is `pass`. */
  start(): void {
    Atomics.store(this.#cells, Cell.HasStarted, 1);
  }

  pass<T>(work: () => T): T {
    Atomics.add(this.#cells, Cell.Writers, 1);
    try {
      if (Atomics.load(this.#cells, Cell.IsClosed)) throw new Error('the call has been aborted');
      return work();
    } finally {
      Atomics.sub(this.#cells, Cell.Writers, 1);
    }
  }

  /** Lets no write begin, and waits for those that have. */
  async close(): Promise<void> {
    Atomics.store(this.#cells, Cell.IsClosed, 1);
    for (let poll = 0; poll < MOST_POLLS && Atomics.load(this.#cells, Cell.Writers) > 0; poll++)
      await setTimeout(POLL_MS);
  }
}

const guarded = new Set<WriteGate>();
let releaseSignals: (() => void) | undefined;
let isEnding = false;

function closeAll(): Promise<unknown> {
  isEnding = true;
  return Promise.all(Array.from(guarded, (gate) => gate.close()));
}

/**
 * A worker gets no signals, so this thread holds them until the writes behind the gate have ended.
 * @returns the function to call when the gate's call has
 */
export function guardFromSignals(gate: WriteGate): () => void {
  if (isEnding) void gate.close();
  if (guarded.size === 0) releaseSignals = holdSignals(closeAll);
  guarded.add(gate);
  const unguard = () => guarded.delete(gate) && guarded.size === 0 && releaseSignals?.();
  // Two turns, so that the event loop polls for a signal that came just before the result.
  return () => setImmediate(() => setImmediate(unguard));
}

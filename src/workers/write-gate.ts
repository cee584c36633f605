import { setTimeout } from 'node:timers/promises';

const enum Cell {
  IsClosed,
  Writers,
  Count,
}

const POLL_MS = 5;
/** A write to a pipe may never end. */
const MOST_POLLS = 1000;

/** Keeps a pool from ending a worker while it writes, which would leave temporary files or half of a job's outputs. */
export class WriteGate {
  readonly #cells: Int32Array;

  constructor(readonly memory = new SharedArrayBuffer(Cell.Count * Int32Array.BYTES_PER_ELEMENT)) {
    this.#cells = new Int32Array(memory);
  }

  /** In a worker. */
  pass(write: () => void): void {
    Atomics.add(this.#cells, Cell.Writers, 1);
    try {
      if (Atomics.load(this.#cells, Cell.IsClosed)) throw new Error('the pool is closing');
      write();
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

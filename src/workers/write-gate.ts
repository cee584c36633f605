import { setTimeout } from 'node:timers/promises';

const enum Cell {
  HasStarted,
  IsClosed,
  Writers,
  Count,
}

const POLL_MS = 5;
/** A write to a pipe may never end. */
const MOST_POLLS = 1000;

/** One call's. It keeps a pool from ending a worker while that writes, which would leave temporary files or half of a job's outputs. */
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

  pass(write: () => void): void {
    Atomics.add(this.#cells, Cell.Writers, 1);
    try {
      if (Atomics.load(this.#cells, Cell.IsClosed)) throw new Error('the call has been aborted');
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

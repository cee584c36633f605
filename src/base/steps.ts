// How work in a worker tells its caller how far it is, and learns that the caller has given up.
export interface Caller {
  /** Runs the work, unless the call has been aborted. Then it throws. */
  readonly gate: <T>(work: () => T) => T;
  readonly report: (done: number, total: number) => void;
}

let caller: Caller | undefined;

export function workFor(next: Caller): void {
  caller = next;
}

/** A pool does not end a worker inside a step. That matters for zlib, where Node would end the whole process. */
export function step<T>(work: () => T): T {
  return caller ? caller.gate(work) : work();
}

/** Throws if the call has been aborted. */
export function progress(done: number, total: number): void {
  step(() => caller?.report(done, total));
}

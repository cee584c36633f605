// How work in a worker learns that its caller has given up.
type Gate = <T>(work: () => T) => T;

let gate: Gate = (work) => work();

export function setStepGate(next: Gate): void {
  gate = next;
}

/**
 * Runs a short step, unless the call has been aborted: then it throws. A pool does not end a worker inside one, which
 * matters for zlib, where Node would end the whole process.
 */
export function step<T>(work: () => T): T {
  return gate(work);
}

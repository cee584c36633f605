// Written by scripts/build.js, so that a worker needs no file and survives any bundler.
/** `bin/worker.ts` and all that it imports but the core, as one script. */
export const WORKER_SOURCE: string;

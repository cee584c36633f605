import { compiledCore } from '../core/compiled.js';
import { BifpackError } from '../base/diagnostics.js';
import { holdSignals } from '../files/signals.js';
import { pool, WORKER_SOURCE } from './bundled.js';
import type { Call } from './call.js';
import type { Progress } from './task-options.js';
import type { ResultOf, TaskName } from './tasks.js';
import { WriteGate } from './write-gate.js';

export interface WorkerData {
  readonly compiled: WebAssembly.Module;
  readonly gateMemory: SharedArrayBuffer;
  /** Stands for `import.meta.url` in the worker's script, which has no file. */
  readonly moduleUrl: string | undefined;
}

export type Run = <Name extends TaskName>(
  call: Call<Name>,
  onProgress?: (progress: Progress) => void,
) => Promise<ResultOf<Name>>;

/** An error crosses threads as its properties alone. */
function revive(error: BifpackError): Error {
  if (error.name === 'BifpackError') return new BifpackError(error.code, error.message, error);
  if (!error.message.startsWith('Workerpool Worker')) return error;
  return new BifpackError('worker-stopped', `a worker stopped: ${error.message.split('\n', 1)[0]}`);
}

/** Gives `work` up to `size` threads that share the compiled core. None outlives the promise. */
export async function withWorkers<T>(
  size: number,
  signal: AbortSignal | undefined,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const gate = new WriteGate();
  const workerData: WorkerData = { compiled: compiledCore(), gateMemory: gate.memory, moduleUrl: import.meta.url };
  const workers = pool(WORKER_SOURCE, {
    maxWorkers: size,
    workerType: 'thread',
    // A busy worker reads no message, so waiting for its consent would mean waiting for its result.
    workerTerminateTimeout: 1,
    // The caller's own flags, such as --input-type, are not meant for this script.
    workerThreadOpts: { eval: true, execArgv: [], workerData },
  });
  let isOver = false;
  let stop: (reason: unknown) => void;
  const stopped = new Promise<never>((_, reject) => (stop = reject));
  const onAbort = () => stop(signal?.reason);

  const run: Run = async ({ name, serialized }, onProgress) => {
    if (isOver) return stopped;
    const on = (progress: unknown) => {
      try {
        if (!isOver) onProgress?.(progress as Progress);
      } catch (error) {
        stop(error);
      }
    };
    try {
      return await workers.exec('run', [name, serialized], { on, transfer: [serialized.buffer] });
    } catch (error) {
      // What closing the pool does to a task is no news.
      if (isOver) return stopped;
      throw revive(error as BifpackError);
    }
  };

  signal?.addEventListener('abort', onAbort);
  const releaseSignals = holdSignals(() => gate.close());
  try {
    return await Promise.race([stopped, work(run)]);
  } finally {
    isOver = true;
    signal?.removeEventListener('abort', onAbort);
    await gate.close();
    releaseSignals();
    await workers.terminate(true);
  }
}

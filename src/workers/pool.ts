import { SHARE_ENV, Worker } from 'node:worker_threads';
import { BifpackError } from '../base/diagnostics.js';
import { compiledCore } from '../core/compiled.js';
import { countWorkerCall, shareForWorkers } from '../core/threads.js';
import { WORKER_SOURCE } from './bundled.js';
import type { Call } from './call.js';
import { type Reply, type Request, reviveError, type WorkerData } from './messages.js';
import type { TaskOptions } from './task-options.js';
import { guardFromSignals, WriteGate } from './write-gate.js';

export interface PoolLimits {
  readonly workers: number;
  /** The most calls that may wait for a worker. */
  readonly maxQueue?: number;
  /** How long the pool may have no work before its workers end and give back their memory. */
  readonly idleMs?: number;
}

interface Task extends TaskOptions {
  readonly call: Call;
  readonly resolve: (result: unknown) => void;
  readonly reject: (reason: unknown) => void;
  readonly gate: WriteGate;
  /** Whether its caller has stopped waiting for the result. */
  isAbandoned?: boolean;
  isSecondTry?: boolean;
}

/** An aborted call stops itself at its next step. A worker that has not by then is stuck, or in one long step. */
const GRACE_MS = 1000;
const WRITING_TASKS = new Set(['packToFiles', 'batchJob']);

/** Threads that share the compiled core. They start when there is work, and only busy ones keep the process alive. */
export class Pool {
  readonly #tasksOf = new Map<Worker, Task | undefined>();
  /** In the order of their coming. */
  readonly #queue = new Set<Task>();
  readonly #unsettled = new Set<Promise<unknown>>();
  /** One listener for each signal, since Node warns of more than ten. */
  readonly #signals = new Map<AbortSignal, number>();
  readonly #idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly limits: PoolLimits) {
    if (limits.idleMs) this.#idleTimer = setTimeout(() => void this.#endIdle(), limits.idleMs).unref();
  }

  async run<Result>(call: Call<Result>, options: TaskOptions = {}): Promise<Result> {
    const { signal } = options;
    const { maxQueue = Infinity } = this.limits;
    signal?.throwIfAborted();
    if (this.#queue.size >= maxQueue && !this.#freeWorker()) {
      throw new BifpackError('queue-full', `every worker is busy, and ${maxQueue} calls are waiting already`);
    }
    const gate = new WriteGate();
    const unguard = WRITING_TASKS.has(call.name) ? guardFromSignals(gate) : undefined;
    const result = new Promise((resolve, reject) => this.#queue.add({ ...options, call, gate, resolve, reject }));
    this.#unsettled.add(result);
    countWorkerCall(1);
    this.#watch(signal, 1);
    try {
      this.#dispatch();
      return (await result) as Result;
    } finally {
      unguard?.();
      this.#unsettled.delete(result);
      countWorkerCall(-1);
      this.#watch(signal, -1);
    }
  }

  /** Waits for every call that has been made, and then ends the workers. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#unsettled);
    // What still runs has been abandoned, and ends within its grace.
    while ([...this.#tasksOf.values()].some(Boolean)) await new Promise((resolve) => setTimeout(resolve, 5));
    await this.#endIdle();
  }

  #dispatch(): void {
    for (const task of this.#queue) {
      try {
        const worker = this.#freeWorker();
        if (!worker) return;
        const { moved, ...call } = task.call;
        const request: Request = { ...call, gate: task.gate.memory, reports: !!task.onProgress };
        worker.postMessage(request, moved);
        worker.ref();
        this.#tasksOf.set(worker, task);
      } catch (error) {
        // The system has no thread to give.
        task.reject(error);
      }
      this.#queue.delete(task);
    }
  }

  #freeWorker(): Worker | undefined {
    for (const [worker, task] of this.#tasksOf) if (!task) return worker;
    if (this.#tasksOf.size >= this.limits.workers) return undefined;
    const workerData: WorkerData = {
      compiled: compiledCore(),
      threads: shareForWorkers(this.limits.workers),
      moduleUrl: import.meta.url,
    };
    // The caller's own flags, such as --input-type, are not meant for this script.
    const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], env: SHARE_ENV, workerData });
    worker.on('message', (reply: Reply) => this.#receive(worker, reply));
    worker.on('error', (error) => this.#lose(worker, String(error).split('\n', 1)[0]));
    worker.on('exit', (status) => this.#lose(worker, `it exited with status ${status}`));
    this.#tasksOf.set(worker, undefined);
    return worker;
  }

  #receive(worker: Worker, reply: Reply): void {
    const task = this.#tasksOf.get(worker);
    // A user's strategy can post messages too.
    if (!task || !reply?.bifpack) return;
    if (reply.bifpack === 'progress') {
      try {
        if (!task.isAbandoned) task.onProgress?.(reply.progress);
      } catch (error) {
        void this.#abandon(worker, task, error);
      }
      return;
    }
    if (task.call.runsUsersCode) void this.#end(worker);
    else this.#tasksOf.set(worker, undefined);
    worker.unref();
    this.#idleTimer?.refresh();
    this.#dispatch();
    if (task.isAbandoned) return;
    if (reply.bifpack === 'result') task.resolve(reply.result);
    else task.reject(reviveError(reply));
  }

  #lose(worker: Worker, cause: string): void {
    const task = this.#tasksOf.get(worker);
    this.#tasksOf.delete(worker);
    if (task && !task.isAbandoned) {
      // A worker that died while idle may have been handed a call before the news came.
      if (task.gate.hasStarted || task.isSecondTry || task.call.moved.length > 0) {
        task.reject(new BifpackError('worker-stopped', `a worker stopped: ${cause}`));
      } else this.#queue.add(Object.assign(task, { isSecondTry: true }));
    }
    this.#dispatch();
  }

  async #abandon(worker: Worker, task: Task, reason: unknown): Promise<void> {
    task.isAbandoned = true;
    await task.gate.close();
    task.reject(reason);
    const stop = () => {
      if (this.#tasksOf.get(worker) === task) void this.#end(worker);
      this.#dispatch();
    };
    setTimeout(stop, GRACE_MS).unref();
  }

  #end(worker: Worker): Promise<unknown> {
    this.#tasksOf.delete(worker);
    return worker.terminate();
  }

  #endIdle(): Promise<unknown> {
    return Promise.all([...this.#tasksOf].flatMap(([worker, task]) => (task ? [] : this.#end(worker))));
  }

  #watch(signal: AbortSignal | undefined, change: 1 | -1): void {
    if (!signal) return;
    const count = (this.#signals.get(signal) ?? 0) + change;
    if (count > 0) this.#signals.set(signal, count);
    else this.#signals.delete(signal);
    signal[count > 0 ? 'addEventListener' : 'removeEventListener']('abort', this.#onAbort);
  }

  readonly #onAbort = (): void => {
    for (const task of this.#queue) {
      if (task.signal?.aborted && this.#queue.delete(task)) task.reject(task.signal.reason);
    }
    for (const [worker, task] of this.#tasksOf) {
      if (task?.signal?.aborted && !task.isAbandoned) void this.#abandon(worker, task, task.signal.reason);
    }
  };
}

// The main script of a worker.
import { deserialize } from 'node:v8';
import { workerData } from 'node:worker_threads';
import { worker, workerEmit } from 'workerpool';
import { adoptCompiledCore } from '../core/compiled.js';
import { withFiles } from '../files/files.js';
import type { WorkerData } from './pool.js';
import { type TaskContext, type TaskName, TASKS } from './tasks.js';
import { WriteGate } from './write-gate.js';

/** Thousands of messages a second would keep the caller's event loop busy after all. */
const REPORT_EVERY_MS = 20;

const { compiled, gateMemory } = workerData as WorkerData;
adoptCompiledCore(compiled);

function run(name: TaskName, serialized: Uint8Array): unknown {
  let reportedAt = -Infinity;
  const report = (done: number, total: number) => {
    if (done < total && performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    workerEmit({ done, total });
  };
  const task = TASKS[name] as (context: TaskContext, ...values: unknown[]) => unknown;
  const gate = new WriteGate(gateMemory);
  return withFiles(
    (files) => task({ files, report }, ...(deserialize(serialized) as unknown[])),
    (write) => gate.pass(write),
  );
}

worker({ run });

// The main script of a worker.
import { parentPort, workerData } from 'node:worker_threads';
import { adoptCompiledCore } from '../core/compiled.js';
import { withFiles } from '../files/files.js';
import { openPackageJob, type Package } from '../jobs/package.js';
import {
  failureOf,
  mapArguments,
  type PackageMark,
  type Reply,
  type Request,
  type SharedPackage,
  type WorkerData,
} from './messages.js';
import { type TaskContext, type TaskName, TASKS } from './tasks.js';
import { WriteGate } from './write-gate.js';

/** Thousands of messages a second would keep the caller's event loop busy after all. */
const REPORT_EVERY_MS = 20;

const send = (reply: Reply) => parentPort?.postMessage(reply);
const packages = new Map<number, { readonly shared: SharedPackage; readonly opened: Package }>();

function open(shared: SharedPackage): Package {
  const opened = packages.get(shared.id)?.opened ?? withFiles((files) => openPackageJob(files, shared, {}));
  packages.set(shared.id, { shared, opened });
  return opened;
}

function closeWhatIsClosed(): void {
  for (const [id, { shared, opened }] of packages)
    if (Atomics.load(shared.isClosed, 0) && packages.delete(id)) opened.close();
}

function run({ name, values: given, packages: named, gate: gateMemory, reports }: Request): unknown {
  const gate = new WriteGate(gateMemory);
  gate.start();
  closeWhatIsClosed();
  let reportedAt = -Infinity;
  const report = (done: number, total: number) => {
    if (!reports || (done < total && performance.now() - reportedAt < REPORT_EVERY_MS)) return;
    reportedAt = performance.now();
    send({ bifpack: 'progress', progress: { done, total } });
  };
  const values = mapArguments(given, (value) => {
    const shared = named[(value as PackageMark)['shared package']];
    return shared ? open(shared) : value;
  });
  const task = TASKS[name as TaskName] as (context: TaskContext, ...values: unknown[]) => unknown;
  return withFiles(
    (files) => task({ files, report }, ...(values as unknown[])),
    (write) => gate.pass(write),
  );
}

adoptCompiledCore((workerData as WorkerData).compiled);
parentPort?.on('message', (request: Request) => {
  try {
    send({ bifpack: 'result', result: run(request) });
  } catch (error) {
    send(failureOf(error));
  }
});

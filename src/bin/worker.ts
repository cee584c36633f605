// The main script of a worker.
import { parentPort, workerData } from 'node:worker_threads';
import { step, workFor } from '../base/steps.js';
import { openPackageWith, type Package } from '../commands/package.js';
import { TASKS } from '../commands/tasks.js';
import { adoptCompiledCore } from '../core/compiled.js';
import { adoptShare } from '../core/threads.js';
import { type Files, withFiles } from '../files/files.js';
import { inFolder } from '../files/locate.js';
import { failureOf, mapArguments } from '../workers/messages.js';
import type { PackageMark, Reply, Request, SharedPackage, WorkerData } from '../workers/messages.js';
import { WriteGate } from '../workers/write-gate.js';

/** Thousands of messages a second would keep the caller's event loop busy after all. */
const REPORT_EVERY_MS = 20;

const send = (reply: Reply) => parentPort?.postMessage(reply);
const packages = new Map<number, { readonly shared: SharedPackage; readonly opened: Package }>();

function open(shared: SharedPackage): Package {
  const opened = packages.get(shared.id)?.opened ?? withFiles((files) => openPackageWith(files, shared, {}));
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
  workFor({ gate: (work) => gate.pass(work), report });
  const values = mapArguments(given, (value) => {
    const shared = named[(value as PackageMark)['shared package']];
    return shared ? open(shared) : value;
  });
  const task = TASKS[name as keyof typeof TASKS] as (files: Files, ...values: unknown[]) => unknown;
  return withFiles((files) => task(files, ...(values as unknown[])), step);
}

adoptCompiledCore((workerData as WorkerData).compiled);
adoptShare((workerData as WorkerData).threads);
parentPort?.on('message', (request: Request) => {
  try {
    send({ bifpack: 'result', result: inFolder(request.cwd, () => run(request)) });
  } catch (error) {
    send(failureOf(error));
  }
});

// A worker's share of a batch: one job whose files may have changed.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { type PackReport, prepareOutputs } from '../api/pack-files.js';
import { filesWrittenBy } from '../api/pack-job.js';
import { BifpackError } from '../base/diagnostics.js';
import { withFile } from '../files/system-error.js';
import { writeOutputs } from '../files/write.js';
import type { TaskContext } from '../workers/tasks.js';
import type { WriteGate } from '../workers/write-gate.js';
import { type CacheEntry, readEntry, writeEntry } from './cache.js';
import { digestOfContent, type Fingerprint, fingerprintOf, isSettled, stampOf } from './fingerprint.js';
import { type PlannedJob, readsOf } from './plan.js';

export interface JobOutcome extends PackReport {
  readonly status: 'packed' | 'skipped';
}

function haveSameContent(now: readonly Fingerprint[], before: readonly Fingerprint[]): boolean {
  return now.every(({ digest }, at) => digest !== null && digest === before[at].digest);
}

/** Writes only the outputs that differ, so that nothing downstream of the others recompiles. */
function repack(gate: WriteGate, { job, listFolder }: PlannedJob): Omit<CacheEntry, 'reads'> {
  const paths = filesWrittenBy(job);
  for (const path of paths) withFile('write', path, () => mkdirSync(dirname(path), { recursive: true }));
  const { report, outputs } = prepareOutputs(job, { listFolder });
  const digests = new Map(outputs.map(({ path, content }) => [path, digestOfContent(content)]));
  const changed = outputs.filter(({ path }) => fingerprintOf(path).digest !== digests.get(path));
  gate.pass(() => writeOutputs(changed));
  // Read back, since another run may have replaced an output already.
  const writes = paths.map((path) => {
    const found = fingerprintOf(path);
    return found.digest === digests.get(path) ? found : { stamp: null, digest: null };
  });
  return { writes, report };
}

export function runJob({ gate }: TaskContext, cacheDir: string, planned: PlannedJob): JobOutcome {
  const old = readEntry(cacheDir, planned);
  const settled = planned.reads.map(isSettled);
  const reads = planned.reads.map((path, at) => fingerprintOf(path, old?.reads[at]));
  const writes =
    old &&
    haveSameContent(reads, old.reads) &&
    filesWrittenBy(planned.job).map((path, at) => fingerprintOf(path, old.writes[at]));
  const isFresh = writes && haveSameContent(writes, old.writes);
  const made = isFresh ? { writes, report: old.report } : repack(gate, planned);
  const outcome = { status: isFresh ? 'skipped' : 'packed', ...made.report } as const;

  // If an input or a list changed meanwhile, nobody knows which version was packed.
  const stampsNow = readsOf(planned.job, planned.listFolder).map(stampOf);
  if (stampsNow.join() !== reads.map(({ stamp }) => stamp).join()) return outcome;
  try {
    const trusted = reads.map(({ stamp, digest }, at) => ({ stamp: settled[at] ? stamp : null, digest }));
    gate.pass(() => writeEntry(cacheDir, planned, { reads: trusted, ...made }));
    return outcome;
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    const warning = { code: 'cache-not-written', message: error.message, file: error.file };
    return { ...outcome, warnings: [...outcome.warnings, warning] };
  }
}

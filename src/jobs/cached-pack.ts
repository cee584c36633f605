// A worker's share of a batch: one job whose files may have changed.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { packFilesJob, type PackReport } from './pack-files.js';
import { filesWrittenBy } from './pack-job.js';
import { BifpackError } from '../base/diagnostics.js';
import { withFile } from '../files/system-error.js';
import type { Files } from '../files/files.js';
import { type OutputFile, versionOf } from '../files/write.js';
import { type CacheEntry, type PlannedJob, readEntry, readsOf, writeEntry } from './cache.js';
import { digestOfContent, type Fingerprint, fingerprintOf, isSettled, stampOf } from '../files/fingerprint.js';

export interface JobOutcome extends PackReport {
  readonly status: 'packed' | 'skipped';
}

function firstChange(
  paths: readonly string[],
  now: readonly Fingerprint[],
  before: readonly Fingerprint[],
): string | undefined {
  const at = now.findIndex(({ digest }, index) => digest === null || digest !== before[index].digest);
  return at < 0 ? undefined : `${paths[at]} ${now[at].digest === null ? 'is missing or no plain file' : 'changed'}`;
}

/** Reads those of a job's files whose stamps have changed. It gives either why the job is stale, or its entry. */
function examine(
  cacheDir: string,
  planned: PlannedJob,
): { reads: Fingerprint[]; verdict: Omit<CacheEntry, 'reads'> | string } {
  const old = readEntry(cacheDir, planned);
  const reads = planned.reads.map((path, at) =>
    fingerprintOf(path, typeof old === 'string' ? undefined : old.reads[at]),
  );
  if (typeof old === 'string') return { reads, verdict: old };
  const changedInput = firstChange(planned.reads, reads, old.reads);
  if (changedInput) return { reads, verdict: changedInput };
  const outputs = filesWrittenBy(planned.job);
  const writes = outputs.map((path, at) => fingerprintOf(path, old.writes[at]));
  return { reads, verdict: firstChange(outputs, writes, old.writes) ?? { writes, report: old.report } };
}

/** Why a job would be packed, if it would. */
export function stalenessJob(cacheDir: string, planned: PlannedJob): string | undefined {
  const { verdict } = examine(cacheDir, planned);
  return typeof verdict === 'string' ? verdict : undefined;
}

/** Writes only the outputs that differ, so that nothing downstream of the others recompiles. */
function repack(files: Files, { job, listFolder }: PlannedJob): Omit<CacheEntry, 'reads'> {
  const paths = filesWrittenBy(job);
  for (const path of paths) withFile('write', path, () => mkdirSync(dirname(path), { recursive: true }));
  const placed = new Map<string, { version: string; digest: string }>();
  const review = (output: OutputFile): OutputFile => {
    const digest = digestOfContent(output.content);
    return {
      ...output,
      isCurrent: () => fingerprintOf(output.path).digest === digest,
      onVersion: (version) => placed.set(output.path, { version, digest }),
    };
  };
  const report = packFilesJob(files, job, { listFolder, review });
  // Another run may have replaced an output already, so its version is checked after its stamp is taken.
  const writes = paths.map((path) => {
    const [stamp, own] = [stampOf(path), placed.get(path)];
    return own?.version === versionOf(path) ? { stamp, digest: own.digest } : { stamp: null, digest: null };
  });
  return { writes, report };
}

export function cachedPackJob(files: Files, cacheDir: string, planned: PlannedJob, force: boolean): JobOutcome {
  const settled = planned.reads.map(isSettled);
  const { reads, verdict } = examine(cacheDir, planned);
  const isFresh = !force && typeof verdict !== 'string';
  const made = isFresh ? verdict : repack(files, planned);
  const outcome = { status: isFresh ? 'skipped' : 'packed', ...made.report } as const;

  // If an input or a list changed meanwhile, nobody knows which version was packed.
  const stampsNow = readsOf(planned.job, planned.listFolder).map(stampOf);
  if (stampsNow.join() !== reads.map(({ stamp }) => stamp).join()) return outcome;
  try {
    const trusted = reads.map(({ stamp, digest }, at) => ({ stamp: settled[at] ? stamp : null, digest }));
    writeEntry(files, cacheDir, planned, { reads: trusted, ...made });
    return outcome;
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    const warning = { code: 'cache-not-written', message: error.message, file: error.file };
    return { ...outcome, warnings: [...outcome.warnings, warning] };
  }
}

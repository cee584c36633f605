// A worker's share of a batch: one job whose files may have changed.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { BifpackError } from '../../base/diagnostics.js';
import type { Files } from '../../files/files.js';
import { digestOfContent, fingerprintOf, isSettled, stampOf } from '../../files/fingerprint.js';
import { here } from '../../files/locate.js';
import { withFile } from '../../files/system-error.js';
import { type OutputFile, versionOf } from '../../files/write.js';
import { packToFilesWith } from '../pack.js';
import { examine, type PlannedJob, readsOf, writeEntry } from './cache.js';

/** Writes only the outputs that differ, so that nothing downstream of the others recompiles. */
function repack(files: Files, { job, listFolder, writes: paths }: PlannedJob) {
  for (const path of paths) withFile('write', path, () => mkdirSync(dirname(here(path)), { recursive: true }));
  const placed = new Map<string, { version: string; digest: string }>();
  const review = (output: OutputFile): OutputFile => {
    const digest = digestOfContent(output.content);
    return {
      ...output,
      isCurrent: () => fingerprintOf(output.path).digest === digest,
      onVersion: (version) => placed.set(output.path, { version, digest }),
    };
  };
  const report = packToFilesWith(files, job, { listFolder, review });
  // Another run may have replaced an output already, so its version is checked after its stamp is taken.
  const writes = paths.map((path) => {
    const [stamp, own] = [stampOf(path), placed.get(path)];
    return own?.version === versionOf(path) ? { stamp, digest: own.digest } : { stamp: null, digest: null };
  });
  return { writes, report };
}

export function update(files: Files, planned: PlannedJob, force: boolean) {
  const settled = planned.reads.map(isSettled);
  const { reads, entry } = examine(planned);
  const made = entry && !force ? entry : repack(files, planned);
  const outcome = { status: made === entry ? 'skipped' : 'packed', ...made.report } as const;
  // If an input or a list changed meanwhile, nobody knows which version was packed.
  const stampsNow = readsOf(planned.job, planned.listFolder).map(stampOf);
  if (stampsNow.join() !== reads.map(({ stamp }) => stamp).join()) return outcome;
  try {
    const trusted = reads.map(({ stamp, digest }, at) => ({ stamp: settled[at] ? stamp : null, digest }));
    writeEntry(files, planned, { ...made, reads: trusted });
    return outcome;
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    const warning = { code: 'cache-not-written' as const, message: error.message, file: error.file };
    return { ...outcome, warnings: [...outcome.warnings, warning] };
  }
}

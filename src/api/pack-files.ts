import type { Diagnostic } from '../base/diagnostics.js';
import { depfileOf } from '../formats/depfile.js';
import { expandLists } from '../files/read.js';
import { Spool } from '../files/spool.js';
import { checkOutputs, type OutputFile, writeOutputs } from '../files/write.js';
import type { PackSummary } from '../pack/pack.js';
import { formatPlan } from '../strategy/custom.js';
import { checkJob, filesReadBy, filesWrittenBy, type PackJob } from './pack-job.js';
import { type OnSection, packPieces } from './pack.js';

/** What a pack says beside the files that it writes. */
export interface PackReport {
  readonly summary: PackSummary;
  readonly warnings: readonly Diagnostic[];
}

/**
 * Does all of a job but the writing.
 * @param listFolder what the paths in a list are relative to
 * @internal
 */
export function prepareOutputs(
  job: PackJob,
  { listFolder, onSection, store }: { listFolder?: string; onSection?: OnSection; store?: Spool } = {},
): { report: PackReport; outputs: OutputFile[] } {
  const { inputs, output, header, depfile, emitPlan, ...options } = checkJob(job);
  const mains = expandLists(inputs, listFolder);
  const read = filesReadBy(job, mains);
  checkOutputs(filesWrittenBy(job), read);
  const { pieces, summary, warnings, ...packed } = packPieces(
    mains,
    { ...options, emitPlan: emitPlan !== undefined },
    header !== undefined,
    onSection,
    store,
  );
  // The package comes last: a build that is killed between two renames then finds it stale, and packs again.
  const outputs = [
    ...(depfile === undefined ? [] : [{ path: depfile, content: depfileOf(output, read) }]),
    ...(emitPlan !== undefined && packed.plan ? [{ path: emitPlan, content: formatPlan(packed.plan) }] : []),
    ...(header === undefined ? [] : [{ path: header, content: packed.header }]),
    { path: output, content: pieces },
  ];
  return { report: { summary, warnings }, outputs };
}

/** Does what the `pack` command does. The outputs are replaced only once all of them are whole. */
export function packToFiles(job: PackJob): PackReport {
  const store = new Spool();
  try {
    const { report, outputs } = prepareOutputs(job, { store });
    writeOutputs(outputs);
    return report;
  } finally {
    store.close();
  }
}

import { type Diagnostic, usageError } from '../base/diagnostics.js';
import { depfileOf } from '../formats/depfile.js';
import type { Files } from '../files/files.js';
import { isTextualName } from '../files/llvm-tools.js';
import { Spool } from '../files/spool.js';
import type { OutputFile } from '../files/write.js';
import type { PackSummary } from '../pack/pack.js';
import { formatPlan } from '../strategy/custom.js';
import { checkJob, type PackJob } from './pack-job.js';
import { type OnSection, packPieces } from './pack.js';

/** The deflated sections stay in memory as well, so fewer of the plain ones may. */
const SPOOLED_BESIDE_STREAMS = 8 << 20;

/** What a pack says beside the files that it writes. */
export interface PackReport {
  readonly summary: PackSummary;
  readonly warnings: readonly Diagnostic[];
}

/** @internal */
export interface PackContext {
  /** What the paths in a list are relative to. */
  readonly listFolder?: string;
  readonly onSection?: OnSection;
  /** Sees each output before it is written, and may say how to tell that it is current. */
  readonly review?: (output: OutputFile) => OutputFile;
}

/** @internal */
export function packFilesJob(
  files: Files,
  job: PackJob<string | URL>,
  { listFolder, onSection, review }: PackContext = {},
): PackReport {
  const { inputs, output, header, depfile, emitPlan, ...options } = checkJob(job);
  if (isTextualName(output)) throw usageError(`${output}: a package has no textual form; unpack it for llvm-dis`);
  files.willWrite(output, 'binary');
  for (const path of [header, depfile, emitPlan]) if (path !== undefined) files.willWrite(path, 'text');
  const mains = files.expand(inputs, listFolder);
  const store = new Spool(options.compress ? SPOOLED_BESIDE_STREAMS : undefined);
  try {
    // A build that names no format expects IGC's header in its file, and must not get another by compressing.
    const headerFormat = options.headerFormat ?? (header === undefined ? undefined : 'igc');
    const settings = { ...options, headerFormat, emitPlan: emitPlan !== undefined };
    const packed = packPieces(files, mains, settings, header !== undefined, onSection, store);
    // The package comes last: a build that is killed between two renames then finds it stale, and packs again.
    const outputs = [
      ...(depfile === undefined ? [] : [{ path: depfile, content: depfileOf(output, [...files.inputs]) }]),
      ...(emitPlan !== undefined && packed.plan ? [{ path: emitPlan, content: formatPlan(packed.plan) }] : []),
      ...(header === undefined ? [] : [{ path: header, content: packed.header }]),
      { path: output, content: packed.pieces },
    ];
    files.write(review ? outputs.map(review) : outputs);
    packed.close();
    return { summary: packed.summary, warnings: packed.warnings };
  } finally {
    store.close();
  }
}

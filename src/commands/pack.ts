import { parse } from 'node:path';
import { type Diagnostic, usageError } from '../base/diagnostics.js';
import { listOf } from '../base/options.js';
import { progress } from '../base/steps.js';
import type { LibraryFiles } from '../core/scanned-library.js';
import type { Files, Input } from '../files/files.js';
import { isTextualName } from '../files/llvm-tools.js';
import { Spool } from '../files/spool.js';
import type { OutputFile } from '../files/write.js';
import { depfileOf } from '../formats/depfile.js';
import { headerStyle } from '../header/header.js';
import { type Checked, checkOptions } from '../options/check.js';
import { isModulePath } from '../options/table.js';
import { packLibrary, type PackSettings, type PackSummary } from '../pack/pack.js';
import { formatPlan, type Plan } from '../strategy/custom.js';
import { withParams } from '../strategy/params.js';
import { defineCommand, JSON_OPTION } from './shared/command.js';
import { PACK_JOB, PACK_OPTIONS, type PackJob, type PackOptions } from './shared/pack-options.js';
import { choiceOf, choiceOfPlan, workloadOf } from './shared/strategy.js';
import { formatBytes, print, printJson, warn } from './shared/terminal.js';

/** What a pack says beside the files that it writes. */
export interface PackReport {
  readonly summary: PackSummary;
  readonly warnings: readonly Diagnostic[];
}

/** A package and its header, in memory. */
export interface PackResult extends PackReport {
  /** The content of the `.bifbc` file. */
  readonly package: Uint8Array;
  readonly header: string;
  /** Only with `emitPlan`. */
  readonly plan?: Plan;
}

type Options = Checked<PackOptions, typeof PACK_OPTIONS>;
/** What means the same to `compare`. */
type Shared = Pick<Options, 'size32' | 'size64' | 'llvmAs' | 'compress' | 'headerFormat' | 'headerPrefix'>;
type Context = Pick<PackSettings, 'store' | 'writesHeader' | 'describesPlan'>;

interface FileContext {
  /** What the paths in a list are relative to. */
  readonly listFolder?: string;
  /** Sees each output before it is written, and may say how to tell that it is current. */
  readonly review?: (output: OutputFile) => OutputFile;
}

export function openModules(files: Files, mains: readonly Input[], options: Shared): LibraryFiles {
  return {
    mains: mains.map((main, at) => files.open(main, `input ${at + 1}`, options)),
    size32: options.size32.map((module) => files.open(module, 'size32', options)),
    size64: options.size64.map((module) => files.open(module, 'size64', options)),
  };
}

export function headerOf({ compress, headerFormat, headerPrefix }: Shared, output = 'bifpack') {
  const prefix = headerPrefix.replaceAll('[name]', parse(output).name.replace(/\W/g, '_'));
  const isBadStart = headerPrefix.startsWith('[name]') && /^\d/.test(prefix);
  const header = headerStyle(headerFormat ?? (compress ? 'c' : 'igc'), isBadStart ? `_${prefix}` : prefix);
  if (!compress || header.format === 'c') return header;
  const cause = `IGC's loaders cannot read a compressed package, so --compress cannot go with the ${header.format} header`;
  throw usageError(`${cause}; give --header-format c`);
}

function packPieces(files: Files, mains: readonly Input[], options: Options, context: Context, output?: string) {
  const { plan, strategy, workload, sectionBytes, sectionSize } = options;
  if (plan !== undefined && strategy !== undefined) throw usageError('give a plan or a strategy, not both');
  const usual = sectionBytes ? 'size' : sectionSize ? 'sequential' : 'auto';
  const settings = {
    ...options,
    ...context,
    onSection: progress,
    header: headerOf(options, output),
    strategy: withParams(
      plan === undefined ? choiceOf(files, strategy ?? usual, workload !== undefined) : choiceOfPlan(files, plan),
      options.param,
    ),
    split: options,
    workload: workloadOf(files, workload),
  };
  return files.withNotes(packLibrary(openModules(files, mains, options), settings));
}

export function packWith(files: Files, mains: Input | readonly Input[], given: PackOptions): PackResult {
  const options = checkOptions({ ...PACK_OPTIONS, emitPlan: { kind: 'switch' } } as const, given);
  const context = { writesHeader: true, describesPlan: options.emitPlan };
  const { pieces, close, ...rest } = packPieces(files, listOf(mains), options, context);
  const bytes = Buffer.concat([...pieces]);
  close();
  return { package: bytes, ...rest };
}

export function packToFilesWith(
  files: Files,
  job: PackJob<string | URL>,
  { listFolder, review }: FileContext = {},
): PackReport {
  const { inputs, output, header, depfile, emitPlan, ...options } = checkOptions(PACK_JOB, job as PackJob);
  if (isTextualName(output)) throw usageError(`${output}: a package has no textual form; unpack it for llvm-dis`);
  files.willWrite(output, 'binary');
  for (const path of [header, depfile, emitPlan]) if (path !== undefined) files.willWrite(path, 'text');
  const mains = files.expand(inputs, listFolder);
  const store = new Spool();
  try {
    // A build that names no format expects IGC's header in its file, and must not get another by compressing.
    const headerFormat = options.headerFormat ?? (header === undefined ? undefined : 'igc');
    const context = { writesHeader: header !== undefined, describesPlan: emitPlan !== undefined, store };
    const packed = packPieces(files, mains, { ...options, headerFormat }, context, output);
    // A strategy module may read any file, so its rule has a prerequisite that never exists, and always runs.
    const reads = [...files.inputs, ...(isModulePath(options.strategy) ? [`${output}.always`] : [])];
    // The package comes last: a build that is killed between two renames then finds it stale, and packs again.
    const outputs = [
      ...(depfile === undefined ? [] : [{ path: depfile, content: depfileOf(output, reads, options.depfileFormat) }]),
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

export default defineCommand({
  describe: 'Split a library into a package and its lookup header',
  options: { ...PACK_JOB, ...JSON_OPTION },
  examples: [
    ['main.bc --size32 size32.bc --size64 size64.bc -o opencl.bifbc --header OCLBiFImpl.h', "Pack IGC's builtins"],
    ['libclc.bc -o clc.bifbc --header clc.h --header-format c --header-prefix clc', 'Pack for a compiler of your own'],
    ['libclc.bc -o clc.bifbc --compress', 'Pack to half the size, for shipping'],
  ],
  run({ json, ...job }, files) {
    const { summary, warnings } = packToFilesWith(files, job);
    warn(warnings);
    const { sections, symbols, packageBytes, strategy } = summary;
    if (json) printJson({ ...summary, warnings });
    else print(`${job.output}: ${symbols} symbols in ${sections} sections, ${formatBytes(packageBytes)} (${strategy})`);
  },
});

// Each function does a command's work on the caller's thread, with files of its own.
import { type AccuracyOptions, resolveAccuracyWith } from '../commands/accuracy.js';
import { type CompareOptions, compareWith } from '../commands/compare.js';
import {
  type FlagInfo,
  type FlagOptions,
  type FlagResult,
  listFlagsWith,
  resolveFlagsWith,
} from '../commands/flags.js';
import { linkWith } from '../commands/link.js';
import { type PackReport, type PackResult, packWith, packToFilesWith } from '../commands/pack.js';
import { type LinkOptions, type Package, openPackageWith } from '../commands/package.js';
import { recordWorkloadWith } from '../commands/workload.js';
import { type PayloadOptions, surveyPayloads } from '../commands/payload.js';
import { READ_OPTIONS } from '../commands/shared/command.js';
import type { PackJob, PackOptions } from '../commands/shared/pack-options.js';
import type { Comparison } from '../compare/report.js';
import { type Input, type ReadOptions, withFiles } from '../files/files.js';
import type { Program } from '../formats/workload.js';
import { type Module, moduleOf } from '../ir/module.js';
import type { LinkResult } from '../link/result.js';
import { checkOptions } from '../options/check.js';
import type { AccuracyResult } from '../passes/accuracy-report.js';
import { linkPasses } from '../passes/link-passes.js';
import { type PayloadReport, reportsOf } from '../payload/report.js';

/**
 * Splits a library into a package and its lookup header. The same inputs and options always give the same bytes.
 * @param mains bitcode modules, or archives of them
 */
export function pack(mains: Input | readonly Input[], options: PackOptions = {}): PackResult {
  return withFiles((files) => packWith(files, mains, options));
}

/** Does what the `pack` command does. The outputs are replaced only once all of them are whole. */
export function packToFiles(job: PackJob<string | URL>): PackReport {
  return withFiles((files) => packToFilesWith(files, job));
}

/**
 * Gives a kernel the definitions that it needs, and all that those need: what `llvm-link --only-needed` gives when it is
 * repeated until nothing changes. To link many kernels, open each library once with `openPackage`.
 */
export function link(kernel: Input, options: LinkOptions): LinkResult {
  return withFiles((files) => linkWith(files, kernel, options, linkPasses));
}

/**
 * Opens a package, one that IGC's own tool wrote, an archive of bitcode, or a single module. A path is read at once, so
 * the file may change afterwards; bytes are not copied, and must not change.
 */
export function openPackage(input: Input, options: ReadOptions = {}): Package {
  return withFiles((files) => openPackageWith(files, input, options));
}

/** Scans a library once, splits it by each strategy, and reports what programs would then load. */
export function compare(mains: Input | readonly Input[], options: CompareOptions = {}): Comparison {
  return withFiles((files) => compareWith(files, mains, options));
}

/** Lists the functions that each kernel uses and does not define, without LLVM's intrinsics. */
export function recordWorkload(kernels: Input | readonly Input[], options: ReadOptions = {}): Program[] {
  return withFiles((files) => recordWorkloadWith(files, kernels, options));
}

/** Gives values to the constants that a builtin library reads and does not define. Run it after linking. */
export function resolveFlags(input: Input, options: FlagOptions = {}): FlagResult {
  return withFiles((files) => resolveFlagsWith(files, input, options));
}

/** The flags that a module, archive or package reads, sorted by name. */
export function listFlags(library: Input | Package, options: ReadOptions = {}): FlagInfo[] {
  return withFiles((files) => listFlagsWith(files, library, options));
}

/**
 * Points each call that has the attribute `"fpbuiltin-max-error"` at the library variant that fits that budget, and turns
 * each `float` division that needs it into a call. Run it before linking.
 * @throws AccuracyError with every error in the module
 */
export function resolveAccuracy(input: Input, options: AccuracyOptions = {}): AccuracyResult {
  return withFiles((files) => resolveAccuracyWith(files, input, options));
}

/**
 * Maps the message payloads of a module in IGC's IR, straight from its bitcode, and returns a report for each platform.
 * A call that has no payload is reported with an `error`, and does not stop the others.
 */
export function mapPayloads(input: Input, options: PayloadOptions): PayloadReport[] {
  return withFiles((files) => reportsOf(surveyPayloads(files, input, options)));
}

/** Opens bitcode for reading and editing. A function's body is decoded only when it is asked for. */
export function readModule(input: Input, options: ReadOptions = {}): Module {
  return withFiles((files) => moduleOf(files.open(input, 'module', checkOptions(READ_OPTIONS, options))));
}

import { type Diagnostic, usageError } from '../base/diagnostics.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import { type HeaderFormat, headerStyle } from '../header/header.js';
import { checkOptionNames, type KnownOptions, listOf } from '../base/options.js';
import { type Packed, packLibrary, type PackSummary } from '../pack/pack.js';
import type { LibraryFiles } from '../core/scanned-library.js';
import type { SectionStore } from '../pack/write-package.js';
import type { Plan } from '../strategy/custom.js';
import type { SplitOptions } from '../strategy/built-in.js';
import type { Program } from '../formats/workload.js';
import { checkSplitOptions, choiceOf, choiceOfPlan, type StrategyChoice, workloadOf } from './strategy.js';

/** The modules of a library beside its main ones, and how to read them all. */
export interface LibraryOptions extends ReadOptions {
  /** The builtins that only programs with 32-bit pointers get. */
  readonly size32?: Input;
  /** The builtins that only programs with 64-bit pointers get. */
  readonly size64?: Input;
  /** Leave out what `opt --strip-debug` removes. */
  readonly stripDebug?: boolean;
  /** Leave out the names of arguments, instructions and blocks. */
  readonly discardValueNames?: boolean;
}

/** The flags of the `pack` command, but for its outputs. */
export interface PackOptions extends LibraryOptions, SplitOptions {
  /** Deflate each section and the index. IGC's loaders cannot read such a package. */
  readonly compress?: boolean;
  /** Default: `igc`, or `c` with `compress`. */
  readonly headerFormat?: HeaderFormat;
  /** What the names in a `c` header start with. Default: `bifpack`. */
  readonly headerPrefix?: string;
  /** Default: `auto`, or `sequential` if a section size is given. */
  readonly strategy?: StrategyChoice;
  /** The programs that `profile` and `auto` split for. */
  readonly workload?: Input | readonly Program[];
  /** A finished plan, or its JSON, in place of a strategy. */
  readonly plan?: Plan | Input;
  /** Also return the plan that was followed. */
  readonly emitPlan?: boolean;
}

/** A package and its header, in memory. */
export interface PackResult {
  /** The content of the `.bifbc` file. */
  readonly package: Uint8Array;
  readonly header: string;
  /** Only with `emitPlan`. */
  readonly plan?: Plan;
  readonly summary: PackSummary;
  readonly warnings: readonly Diagnostic[];
}

const PACK_OPTIONS: KnownOptions<PackOptions> = {
  size32: true,
  size64: true,
  stripDebug: 'boolean',
  discardValueNames: 'boolean',
  llvmAs: 'string',
  compress: 'boolean',
  headerFormat: true,
  headerPrefix: 'string',
  strategy: true,
  sectionSize: true,
  sectionBytes: true,
  sizeLimit: true,
  workload: true,
  plan: true,
  emitPlan: 'boolean',
};

/** @internal */
export function openLibraryFiles(files: Files, mains: Input | readonly Input[], options: LibraryOptions): LibraryFiles {
  const { size32, size64 } = options;
  return {
    mains: listOf(mains).map((main, at) => files.open(main, `input ${at + 1}`, options)),
    size32: size32 === undefined ? undefined : files.open(size32, 'size32', options),
    size64: size64 === undefined ? undefined : files.open(size64, 'size64', options),
  };
}

/** @internal */
export type OnSection = (done: number, total: number) => void;

/** @internal */
export function packPieces(
  files: Files,
  mains: Input | readonly Input[],
  options: PackOptions,
  writesHeader: boolean,
  onSection?: OnSection,
  store?: SectionStore,
): Packed {
  checkOptionNames(options, PACK_OPTIONS);
  if (options.plan !== undefined && options.strategy !== undefined)
    throw usageError('give a plan or a strategy, not both');
  const sized = options.sectionBytes !== undefined ? 'size' : options.sectionSize !== undefined ? 'sequential' : 'auto';
  const split = checkSplitOptions(options);
  const header = headerStyle(options.headerFormat ?? (options.compress ? 'c' : undefined), options.headerPrefix);
  if (options.compress && header.format !== 'c') {
    const cause = `IGC's loaders cannot read a compressed package, so --compress cannot go with the ${header.format} header`;
    throw usageError(`${cause}; give --header-format c`);
  }
  const settings = {
    compresses: options.compress ?? false,
    stripDebug: options.stripDebug ?? false,
    discardValueNames: options.discardValueNames ?? false,
    strategy:
      options.plan === undefined
        ? choiceOf(files, options.strategy ?? sized, options.workload !== undefined)
        : choiceOfPlan(files, options.plan),
    split,
    workload: workloadOf(files, options.workload),
    header,
    writesHeader,
    describesPlan: options.emitPlan ?? false,
    onSection,
    store,
  };
  return files.withNotes(packLibrary(openLibraryFiles(files, mains, options), settings));
}

/** @internal */
export function packJob(
  files: Files,
  mains: Input | readonly Input[],
  options: PackOptions,
  onSection?: OnSection,
): PackResult {
  const { pieces, close, ...rest } = packPieces(files, mains, options, true, onSection);
  const bytes = Buffer.concat([...pieces]);
  close();
  return { package: bytes, ...rest };
}

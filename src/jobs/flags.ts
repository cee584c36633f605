import { type Files, type Input, type ReadOptions, isInput } from '../files/files.js';
import { read } from '../base/byte-source.js';
import { moduleOf } from '../ir/module.js';
import { checkOptionNames } from '../base/options.js';
import { OpenLibrary } from '../core/open-library.js';
import { readContents } from '../formats/contents.js';
import { flagsReadBy } from '../passes/flag-readers.js';
import { type FlagPreset, type FlagValues, flagValuesOf } from '../passes/flag-values.js';
import { numberOf, otherFlagsAmong, type ResolvedFlag, setFlags } from '../passes/flags.js';
import { flagOfGlobal } from '../passes/known-flags.js';
import { libraryOf } from './link.js';
import type { Package } from './package.js';

export interface FlagSettings {
  /** Values that replace the preset's, or a JSON file of them. */
  readonly values?: FlagValues | Input;
  /** Values that replace all others: an object, or a list of `NAME=VALUE`. */
  readonly set?: FlagValues | readonly string[];
}

export interface FlagOptions extends FlagSettings, ReadOptions {
  /** Default: `vc`. */
  readonly preset?: FlagPreset;
}

export interface FlagResult {
  /** The input itself if it has none of the flags. */
  readonly bitcode: Uint8Array;
  readonly resolved: readonly ResolvedFlag[];
  /** The globals that are named like flags and still have no value, such as ROCm's that were not set. */
  readonly unresolved: readonly string[];
}

export interface FlagInfo {
  /** The global's name. */
  readonly name: string;
  /** As LLVM prints it. */
  readonly type: string;
  /** Null while it is only declared. */
  readonly value: number | null;
  /** The functions, and any other globals, that name it themselves. */
  readonly readers: readonly string[];
}

/** @internal */
export function flagsJob(files: Files, input: Input, options: FlagOptions): FlagResult {
  checkOptionNames(options, { preset: 'string', values: true, set: true, llvmAs: 'string' });
  const file = files.open(input, 'module', options);
  const module = moduleOf(file);
  const { variables } = module;
  const given = { set: options.set, values: files.settings(options.values, 'values') };
  const resolved = setFlags(
    module,
    flagValuesOf(options.preset ?? 'vc', given, () => otherFlagsAmong(variables)),
  );
  const unresolved = variables.filter(({ name, isDeclaration }) => isDeclaration && flagOfGlobal(name));
  return {
    bitcode: resolved.length > 0 ? module.write() : read(file),
    resolved,
    unresolved: unresolved.map(({ name }) => name),
  };
}

/** @internal */
export function listFlagsJob(files: Files, library: Input | Package, options: ReadOptions): FlagInfo[] {
  checkOptionNames(options, { llvmAs: 'string' });
  const open = isInput(library)
    ? new OpenLibrary(readContents(files.open(library, 'library', options)))
    : libraryOf(library);
  return flagsReadBy(open).map(({ variable: { name, valueType, initializer }, readers }) => {
    return { name, type: String(valueType), value: numberOf(initializer) ?? null, readers };
  });
}

import { read } from '../base/byte-source.js';
import { usageError } from '../base/diagnostics.js';
import { type Files, type Input, isInput, type ReadOptions } from '../files/files.js';
import { moduleOf } from '../ir/module.js';
import { checkOptions } from '../options/check.js';
import type { Table } from '../options/table.js';
import { flagsReadBy } from '../passes/flag-readers.js';
import { type FlagPreset, type FlagValues, flagValuesOf } from '../passes/flag-values.js';
import { numberOf, otherFlagsAmong, type ResolvedFlag, setFlags } from '../passes/flags.js';
import { FLAG_PRESETS } from '../rules/vendors.js';
import { flagOfGlobal } from '../passes/known-flags.js';
import { argument, defineCommand, FLAG_SETTINGS, MODULE_OUTPUT, READ_OPTIONS } from './shared/command.js';
import { libraryOf, openLibrary } from './shared/library.js';
import { formatTable, note, print, printJson } from './shared/terminal.js';
import { writeModule } from './shared/write-module.js';

export interface FlagSettings {
  /** Values that replace the preset's, or a JSON file of them. */
  readonly values?: FlagValues | Input;
  /** Values that replace all others: an object, or a list of `NAME=VALUE`. */
  readonly set?: FlagValues | readonly string[];
}

export interface FlagOptions extends FlagSettings, ReadOptions {
  /** Replaces the values that IGC's flags have. By default, `vc` fills only those that have none. */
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

const FLAG_OPTIONS = {
  preset: {
    kind: 'choice',
    choices: FLAG_PRESETS,
    help: "Reset IGC's flags to these values [default: vc, for those without one]",
  },
  ...FLAG_SETTINGS,
  ...READ_OPTIONS,
} as const satisfies Table<FlagOptions>;

export function resolveFlagsWith(files: Files, input: Input, unchecked: FlagOptions): FlagResult {
  const options = checkOptions(FLAG_OPTIONS, unchecked);
  const file = files.open(input, 'module', options);
  const module = moduleOf(file);
  const { variables } = module;
  const given = { set: options.set, values: files.settings(options.values, 'values') };
  const resolved = setFlags(
    module,
    flagValuesOf(options.preset, given, (name) => otherFlagsAmong(variables, name)),
  );
  const unresolved = variables.filter(({ name, isDeclaration }) => isDeclaration && flagOfGlobal(name));
  return {
    bitcode: resolved.length > 0 ? module.write() : read(file),
    resolved,
    unresolved: unresolved.map(({ name }) => name),
  };
}

export function listFlagsWith(files: Files, library: Input | object, given: ReadOptions): FlagInfo[] {
  const options = checkOptions(READ_OPTIONS, given);
  const open = isInput(library) ? openLibrary(files, library, options) : libraryOf(library);
  return flagsReadBy(open).map(({ variable: { name, valueType, initializer }, readers }) => {
    return { name, type: String(valueType), value: numberOf(initializer) ?? null, readers };
  });
}

const READERS_SHOWN = 2;

function printList(input: string, flags: readonly FlagInfo[]): void {
  if (flags.length === 0) return print(`${input} reads no flags`);
  const rows = flags.map(({ name, type, value, readers }) => {
    const some = readers.slice(0, READERS_SHOWN).join(', ') + (readers.length > READERS_SHOWN ? ', ...' : '');
    return [name, type, value ?? '-', readers.length, some];
  });
  print(formatTable(['flag', 'type', '>value', '>readers', 'read by'], rows));
}

export default defineCommand({
  describe: "Give values to a library's flags, or list them",
  options: {
    input: argument('A module, as bitcode or .ll; for --list, also a package or an archive'),
    ...MODULE_OUTPUT,
    output: { ...MODULE_OUTPUT.output, required: false },
    ...FLAG_OPTIONS,
    list: { kind: 'switch', help: 'Show the flags that are read, their types and their readers' },
  },
  examples: [
    ['linked.bc -o ready.bc --set FastRelaxedMath=true', "Use the vector compiler's values, but for one"],
    ['linked.bc -o ready.bc --set __oclc_ISA_version=gfx90a __oclc_daz_opt=0', "Set ROCm's constants"],
    ['opencl.bifbc --list --json', 'Name every function that reads each flag'],
  ],
  run({ input, output, list, json, llvmAs, llvmDis, ...settings }, files) {
    if (list) {
      const [extra] = output === undefined ? Object.keys(settings) : ['output'];
      if (extra) throw usageError(`--list only reads, so it takes no --${extra}`);
      const flags = listFlagsWith(files, input, { llvmAs });
      return json ? printJson({ flags }) : printList(input, flags);
    }
    if (output === undefined) throw usageError('name the module to write with -o, or ask for --list');
    const resolve = () => resolveFlagsWith(files, input, { ...settings, llvmAs });
    const { resolved, unresolved } = writeModule(files, { output, llvmAs, llvmDis }, resolve);
    if (json) return printJson({ resolved, unresolved });
    for (const name of unresolved) note(`unresolved: ${name}`);
    print(`${output}: ${resolved.length} flags resolved, ${unresolved.length} left without a value`);
  },
});

// The options of `pack`, which `bif-manager`, `batch` and `compare` take too.
import type { Input, ReadOptions } from '../../files/files.js';
import { DEPFILE_FORMATS, type DepfileFormat } from '../../formats/depfile.js';
import type { Program } from '../../formats/workload.js';
import { HEADER_FORMATS, type HeaderFormat } from '../../header/header.js';
import type { Table } from '../../options/table.js';
import { type SplitOptions, STRATEGIES } from '../../strategy/built-in.js';
import type { StrategyChoice } from '../../strategy/choice.js';
import type { Params, Plan } from '../../strategy/custom.js';
import { argument, output, READ_OPTIONS } from './command.js';

/** The modules of a library beside its main ones, and how to read them all. */
export interface LibraryOptions extends ReadOptions {
  /** The builtins that only programs with 32-bit pointers get. */
  readonly size32?: Input | readonly Input[];
  /** The builtins that only programs with 64-bit pointers get. */
  readonly size64?: Input | readonly Input[];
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
  /** What the names in a `c` header start with. `[name]` stands for the name of the package's file. Default: `bifpack`. */
  readonly headerPrefix?: string;
  /** Default: `auto`, or `sequential` if a section size is given. */
  readonly strategy?: StrategyChoice;
  /** For a strategy of your own, which finds them in `params`. Each may also be written `NAME=VALUE`. */
  readonly param?: Params | string | readonly string[];
  /** The programs that `profile` and `auto` split for. */
  readonly workload?: Input | readonly Program[];
  /** A finished plan, or its JSON, in place of a strategy. */
  readonly plan?: Plan | Input;
  /** Also return the plan that was followed. */
  readonly emitPlan?: boolean;
}

/** A pack from paths to paths, as the `pack` command runs it. */
export interface PackJob<Path extends string | URL = string> extends Omit<PackOptions, 'emitPlan'> {
  /** The main modules: paths, and `@list` files of paths. */
  readonly inputs: readonly Path[];
  /** The package to write. */
  readonly output: Path;
  /** The header to write. */
  readonly header?: Path | undefined;
  /** A file to write for Make or Ninja, which lists every file that the pack read. */
  readonly depfile?: Path | undefined;
  /** Who reads the depfile. CMake takes paths that Make and Ninja would misread. Default: `make`. */
  readonly depfileFormat?: DepfileFormat;
  /** A file to write the plan to, as `plan` reads it. */
  readonly emitPlan?: Path | undefined;
}

export const PACK_OPTIONS = {
  size32: { kind: 'input', many: 'repeated', help: 'A module for programs with 32-bit pointers' },
  size64: { kind: 'input', many: 'repeated', help: 'A module for programs with 64-bit pointers' },
  compress: { kind: 'switch', help: "Deflate the sections and the index; not for IGC's loaders" },
  headerFormat: { kind: 'choice', choices: HEADER_FORMATS, help: 'The kind of header [default: igc]' },
  headerPrefix: { kind: 'text', default: 'bifpack', help: "Starts the names in a c header; [name] is the package's" },
  strategy: { kind: 'strategy', help: `${STRATEGIES.join(', ')}, or a .mjs file [default: auto]` },
  param: { kind: 'setting', many: 'repeated', help: 'NAME=VALUE, for a strategy of your own' },
  sectionSize: { kind: 'count', help: 'Functions in each section; with no --strategy, it means sequential' },
  sectionBytes: { kind: 'count', help: 'For the strategy size: bytes of definitions in each section' },
  sizeLimit: { kind: 'amount', help: 'The package may be this many times its inputs [default: 1.5]' },
  workload: { kind: 'input', help: 'The programs to split for: JSON rows, CSV, or a list of names' },
  plan: { kind: 'input', help: 'Split by this plan, in place of a strategy' },
  stripDebug: { kind: 'switch', help: 'Leave out debug information' },
  discardValueNames: { kind: 'switch', help: 'Leave out the names of local values' },
  ...READ_OPTIONS,
} as const satisfies Table<Omit<PackOptions, 'emitPlan'>>;

export const PACK_JOB = {
  inputs: { ...argument('The main modules: bitcode, .ll, .a archives, or @list files of paths'), many: 'list' },
  output: output('The package to write'),
  header: { kind: 'output', help: 'The header to write' },
  depfile: { kind: 'output', help: 'Write a Make or Ninja rule that lists every file read' },
  depfileFormat: {
    kind: 'choice',
    choices: DEPFILE_FORMATS,
    default: 'make',
    needs: 'depfile',
    help: 'Who reads the depfile',
  },
  emitPlan: { kind: 'output', help: 'Write the plan too' },
  ...PACK_OPTIONS,
} as const satisfies Table<PackJob>;

// What a command is, and the rows that several have.
import type { Files } from '../../files/files.js';
import type { Parsed, Table } from '../../options/table.js';

/** A command returns its exit status, or nothing for success. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
type Outcome = number | void;

export interface Command<Rows extends Table = Table> {
  readonly describe: string;
  readonly options: Rows;
  /** Each is the words after the command's name, and what they do. */
  readonly examples: readonly (readonly [string, string])[];
  run(values: Parsed<Rows>, files: Files): Outcome | Promise<Outcome>;
}

export type CommandLoaders = Readonly<Record<string, () => Promise<{ default: Command }>>>;

export const defineCommand = <const Rows extends Table>(command: Command<Rows>) => command as unknown as Command;

export const argument = (help: string) => ({ kind: 'input', positional: true, required: true, help }) as const;
export const output = (help: string) => ({ kind: 'output', letter: 'o', required: true, help }) as const;

export const JSON_OPTION = { json: { kind: 'switch', help: 'Print the result as JSON' } } as const;

export const READ_OPTIONS = {
  llvmAs: { kind: 'program', help: 'The assembler for .ll inputs [default: llvm-as on PATH]' },
} as const;

/** For the commands that write one module. */
export const MODULE_OUTPUT = {
  output: output('The module to write: bitcode, a .ll file, or - for stdout'),
  llvmDis: { kind: 'program', help: 'The disassembler for a .ll output [default: the one beside llvm-as]' },
  ...JSON_OPTION,
} as const;

export const VIEW_OPTIONS = {
  pointerSize: { kind: 'choice', choices: [32, 64], default: 64, help: 'The view of the library' },
} as const;

export const PACKAGE_ARGUMENT = { file: argument('A package, an archive of bitcode, or a module') };
export const QUESTION_OPTIONS = { ...VIEW_OPTIONS, ...JSON_OPTION, ...READ_OPTIONS };

export const FLAG_SETTINGS = {
  set: { kind: 'setting', many: 'list', help: "NAME=VALUE, for one of IGC's flags or ROCm's __oclc_* constants" },
  values: { kind: 'input', help: 'A JSON object of flags and their values; --set wins over it' },
} as const;

export const ACCURACY_TABLE = {
  kind: 'input',
  help: "A JSON table of another library's accuracy variants [default: IGC's]",
} as const;

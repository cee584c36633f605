// A command as data, from which both the quick parser and yargs work.
import { Files } from '../files/files.js';
import { holdSignals } from '../files/signals.js';
import { warn, yieldStdoutTo } from './terminal.js';

export interface OptionSpec {
  readonly type: 'string' | 'number' | 'boolean';
  readonly describe: string;
  readonly alias?: string;
  /** Takes several values, in one go or by being repeated. */
  readonly array?: true;
  readonly choices?: readonly (string | number)[];
  readonly required?: true;
  /** May stand without a value, which gives the empty string. */
  readonly mayBeEmpty?: true;
}

export interface PositionalSpec {
  readonly describe: string;
  /** Takes all the remaining words. */
  readonly array?: true;
  readonly optional?: true;
}

type Options = Readonly<Record<string, OptionSpec>>;
type Positionals = Readonly<Record<string, PositionalSpec>>;

type CamelCase<Name> = Name extends `${infer Head}-${infer Tail}` ? `${Head}${Capitalize<CamelCase<Tail>>}` : Name;
type Scalar<Spec extends OptionSpec> = Spec extends { choices: readonly (infer Choice)[] }
  ? Choice
  : { string: string; number: number; boolean: boolean }[Spec['type']];
type OptionValue<Spec extends OptionSpec> =
  | (Spec extends { array: true } ? Scalar<Spec>[] : Scalar<Spec>)
  | (Spec extends { required: true } ? never : undefined);
type PositionalValue<Spec> = Spec extends { array: true }
  ? string[]
  : Spec extends { optional: true }
    ? string | undefined
    : string;

/** The values of a set of options, under the names that the API uses. */
export type OptionValues<O extends Options> = { readonly [Name in keyof O as CamelCase<Name>]: OptionValue<O[Name]> };
type Arguments<P extends Positionals, O extends Options> = OptionValues<O> & {
  readonly [Name in keyof P]: PositionalValue<P[Name]>;
};

/** A command returns its exit status, or nothing for success. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
type Outcome = number | void;

export interface Command<P extends Positionals = Positionals, O extends Options = Options> {
  readonly describe: string;
  readonly positionals: P;
  readonly options: O;
  /** Each is the words after the command's name, and what they do. */
  readonly examples: readonly (readonly [string, string])[];
  run(values: Arguments<P, O>, files: Files): Outcome | Promise<Outcome>;
}

export function defineCommand<const P extends Positionals, const O extends Options>(command: Command<P, O>): Command {
  return command as unknown as Command;
}

export const PARSER_CONFIGURATION = {
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'dot-notation': false,
  // `--no-undefined` is a flag of its own.
  'boolean-negation': false,
} as const;

/** The parsers take a lone `-` for the start of a flag, so it passes them as what no argument can hold. */
const DASH = '\0';
export const hideDash = (word: string) => (word === '-' ? DASH : word);
const showDash = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(showDash) : value === DASH ? '-' : value;

/** A hidden flag. */
export const END_OF_LIST = '\0end';

/** To the parsers a list runs to the next flag. One of numbers gets a flag after its last, so that a file can follow. */
export function endNumberLists(command: Command | undefined, words: readonly string[]): string[] {
  let [isInList, hasEnded] = [false, false];
  return words.flatMap((word) => {
    const spec = command?.options[/^--([^=]+)/.exec(word)?.[1] ?? ''];
    const isNumber = word !== '' && !Number.isNaN(Number(word));
    const endsList = isInList && !isNumber;
    hasEnded ||= word === '--';
    isInList = !hasEnded && ((isInList && isNumber) || (spec?.type === 'number' && spec.array === true));
    return endsList ? [`--${END_OF_LIST}=true`, word] : word;
  });
}

/** A command has little to do after its write, so a signal can wait until that is done. */
function untilTheEnd(write: () => void): void {
  const release = holdSignals();
  write();
  // Two turns, so that the event loop polls for signals in between.
  setImmediate(() => setImmediate(release));
}

/** Runs a command on a parser's result, passing on only the values that it declares and the user gave. */
export async function runCommand(command: Command, parsed: Record<string, unknown>): Promise<number> {
  const camelCase = (name: string) => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const names = [...Object.keys(command.positionals), ...Object.keys(command.options)];
  const values = names
    .filter((name) => parsed[name] !== undefined)
    .map((name) => [camelCase(name), showDash(parsed[name])]);
  const files = new Files(untilTheEnd, parsed.json ? '--json' : undefined);
  yieldStdoutTo(files);
  const status = await command.run(Object.fromEntries(values), files);
  warn(files.notes);
  return status ?? 0;
}

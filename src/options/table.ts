// A command's options, as a table. The parser, the help, the API's checks, the batch schema and the cache all read it.
import type { StrategyChoice } from '../strategy/choice.js';

/** What a value of each kind is on the command line. The API may take more, such as bytes for an `input`. */
interface Kinds {
  input: string;
  output: string;
  folder: string;
  /** A path, or a name to find on `PATH`. */
  program: string;
  /** A built-in strategy's name, or a module's path. */
  strategy: StrategyChoice;
  glob: string;
  text: string;
  /** Text, or in the API an object too. The code that uses it checks it. */
  setting: string;
  choice: never;
  /** A whole number, from 1 unless the row has a `least`. */
  count: number;
  /** A number above 0, unless the row has a `least`. */
  amount: number;
  switch: boolean;
}

export interface Option {
  readonly kind: keyof Kinds;
  /** Only an option that no command line can give goes without. */
  readonly help?: string;
  readonly choices?: readonly (string | number)[];
  readonly least?: 0;
  readonly default?: string | number;
  readonly required?: boolean;
  /** Another option, without which this one means nothing. */
  readonly needs?: string;
  /** A `repeated` flag takes one value each time. A `list` also takes the words that follow. */
  readonly many?: 'repeated' | 'list';
  /** This positional list has one word, unless the option named here is given. */
  readonly manyWith?: string;
  /** A `list` of modules, which only a package ends. */
  readonly takesModules?: true;
  /** It has no flag, and is known by its place among the words. */
  readonly positional?: true;
  /** The flag, if that is not the option's name with hyphens. */
  readonly flag?: string;
  readonly letter?: string;
  /** The flag may stand without a value, which gives the empty string. */
  readonly mayBeEmpty?: true;
}

/** With `satisfies Table<Options>`, the compiler holds the rows and the documented fields together. */
export type Table<Options = Record<string, unknown>> = { readonly [Name in keyof Options]-?: Option };

type Value<Row extends Option> = Row extends { choices: readonly (infer Choice)[] } ? Choice : Kinds[Row['kind']];

/** What a command line says. It has no defaults yet. */
export type Parsed<Rows extends Table> = {
  readonly [Name in keyof Rows]:
    | (Rows[Name] extends { many: string } ? Value<Rows[Name]>[] : Value<Rows[Name]>)
    | (Rows[Name] extends { required: true } ? never : undefined);
};

export function flagOf(name: string, { flag }: Option): string {
  return flag ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export const isNumeric = ({ kind, choices }: Option) =>
  kind === 'count' || kind === 'amount' || typeof choices?.[0] === 'number';

export function isModulePath(strategy: unknown): strategy is string {
  return typeof strategy === 'string' && /\.[mc]?js$/i.test(strategy);
}

/** The kind of file that a value names, if it names one. */
export function pathKindOf({ kind }: Option, value: unknown) {
  if (typeof value !== 'string') return undefined;
  if (kind === 'strategy') return isModulePath(value) ? 'input' : undefined;
  if (kind === 'program') return /[\\/]/.test(value) ? kind : undefined;
  return kind === 'input' || kind === 'output' || kind === 'folder' ? kind : undefined;
}

/** The paths that some options read or write, in the table's order. */
export function pathsIn(table: Table, options: object, kind: 'input' | 'output'): string[] {
  return Object.entries(table).flatMap(([name, row]) =>
    [Reflect.get(options, name)].flat().filter((value) => pathKindOf(row, value) === kind),
  );
}

export function mapPaths<T extends object>(table: Table, options: T, map: (path: string, row: Option) => string): T {
  const mapped = Object.entries(options).map(([name, given]) => {
    const one = (value: unknown) => (pathKindOf(table[name], value) ? map(value as string, table[name]) : value);
    return [name, Array.isArray(given) ? given.map(one) : one(given)];
  });
  return Object.fromEntries(mapped);
}

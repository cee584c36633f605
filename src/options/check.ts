// Options come from JavaScript, JSON or the command line, where types prove nothing.
import { usageError } from '../base/diagnostics.js';
import { checkChoice, checkText, listOf, shown } from '../base/options.js';
import { plainInput } from '../files/input.js';
import { STRATEGIES } from '../strategy/built-in.js';
import { isModulePath, type Option, type Table } from './table.js';

type Item<Value> = Value extends readonly (infer One)[] ? One : Value;

/** Options with their defaults. A switch is true or false, and an option that takes many is an array. */
export type Checked<Options, Rows> = {
  readonly [Name in keyof Rows & keyof Options]: Rows[Name] extends { kind: 'setting' }
    ? Options[Name]
    : Rows[Name] extends { many: string }
      ? Item<NonNullable<Options[Name]>>[]
      : Rows[Name] extends { default: unknown } | { kind: 'switch' }
        ? NonNullable<Options[Name]>
        : Options[Name];
};

export interface Origin {
  /** What a message calls an option. */
  readonly nameOf: (name: string) => string;
  /** Whether every file must be named by its path. */
  readonly isText?: boolean;
}

export const MOST_COUNT = 2 ** 31 - 1;
const API: Origin = { nameOf: (name) => `the option "${name}"` };

function checkValue(what: string, { kind, choices = [], least, mayBeEmpty }: Option, given: unknown, isText = false) {
  const mustBe = (isRight: boolean, right: string, value = given) => {
    if (!isRight) throw usageError(`${what} is ${shown(given)}; it must be ${right}`);
    return value;
  };
  const number = typeof given === 'number' && (given > 0 || given === least) ? given : NaN;
  switch (kind) {
    case 'switch':
      return mustBe(typeof given === 'boolean', 'true or false');
    case 'count':
      return mustBe(
        Number.isInteger(number) && number <= MOST_COUNT,
        `a whole number from ${least ?? 1} to ${MOST_COUNT}`,
      );
    case 'amount':
      return mustBe(Number.isFinite(number), least === 0 ? 'a number, 0 or more' : 'a positive number');
    case 'choice':
      return checkChoice(what, given as string, choices);
    case 'strategy': {
      const isKnown = typeof given === 'function' || isModulePath(given) || STRATEGIES.some((name) => name === given);
      return mustBe(isKnown, `one of ${STRATEGIES.join(', ')}, or a .mjs file`);
    }
    case 'text':
      return checkText(what, given as string);
    default: {
      if (!isText && (kind === 'input' || kind === 'setting')) return given;
      const path = given instanceof URL ? plainInput(given) : given;
      return mustBe(typeof path === 'string' && (path !== '' || !!mayBeEmpty), 'a path', path);
    }
  }
}

export function checkOptions<Options extends object, Rows extends Table>(
  table: Rows,
  options: Options,
  { nameOf, isText }: Origin = API,
): Checked<Options, Rows> {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw usageError('the options must be an object');
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(table, name));
  if (unknown !== undefined)
    throw usageError(`${nameOf(unknown)} is unknown; the options are ${Object.keys(table).join(', ')}`);
  const checked = Object.entries(table).map(([name, row]) => {
    const given: unknown = Reflect.get(options, name);
    const isList = row.many && row.kind !== 'setting';
    if (given === undefined) {
      if (row.required) throw usageError(`${nameOf(name)} is missing`);
      return [name, row.default ?? (isList ? [] : row.kind === 'switch' ? false : undefined)];
    }
    if (row.needs && !Reflect.get(options, row.needs)) throw usageError(`${nameOf(name)} needs ${nameOf(row.needs)}`);
    if (row.many && row.positional && !Array.isArray(given)) throw usageError(`${nameOf(name)} must be an array`);
    const check = (value: unknown) => checkValue(nameOf(name), row, value, isText || row.positional);
    return [name, isList ? listOf(given).map(check) : row.kind === 'setting' ? given : check(given)];
  });
  return Object.fromEntries(checked);
}

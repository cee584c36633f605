// Checks for options that come from JavaScript, JSON or the command line, where types prove nothing.
import { inspect } from 'node:util';
import { usageError } from './diagnostics.js';

/** Every option, so that the compiler keeps it complete: with its type, or `true` if what reads it checks that. */
export type KnownOptions<T> = Record<keyof T, true | 'boolean' | 'string' | 'function'>;

/** Any value, for a message. */
export function shown(value: unknown): string {
  return typeof value === 'string' ? `"${value}"` : inspect(value, { depth: 0, breakLength: Infinity });
}

export function checkOptionNames<T extends object>(options: T, known: KnownOptions<T>): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw usageError('the options must be an object');
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(known, name)) {
      throw usageError(`unknown option "${name}"; the options are ${Object.keys(known).join(', ')}`);
    }
    const type = known[name as keyof T];
    if (type !== true && value !== undefined && typeof value !== type) {
      throw usageError(`the option "${name}" must be a ${type}`);
    }
  }
}

export function checkChoice<T extends string | number>(what: string, value: T, choices: readonly T[]): T {
  if (!choices.includes(value))
    throw usageError(
      `${what} is ${shown(typeof value === 'number' ? String(value) : value)}; it must be one of ${choices.join(', ')}`,
    );
  return value;
}

export function checkCount(what: string, value: number): number {
  if (!Number.isInteger(value) || value < 1 || value >= 2 ** 31) {
    throw usageError(`${what} is ${shown(value)}; it must be a whole number from 1 to ${2 ** 31 - 1}`);
  }
  return value;
}

export function listOf<T>(oneOrMany: T | readonly T[]): readonly T[] {
  // A hole becomes `undefined`, which no check skips.
  return Array.isArray(oneOrMany) ? [...oneOrMany] : [oneOrMany as T];
}

export function checkText(what: string, value: string): string {
  if (typeof value !== 'string') throw usageError(`${what} is ${shown(value)}; it must be a string`);
  return value;
}

export function namesIn(what: string, oneOrMany: string | readonly string[]): string[] {
  return listOf(oneOrMany).map((name) => checkText(what, name));
}

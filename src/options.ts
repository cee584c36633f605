// Checks for options that come from JavaScript, JSON or the command line, where types prove nothing.
import { usageError } from './diagnostics.js';

/** `known` must name every option, so the compiler keeps it complete. */
export function checkOptionNames<T extends object>(options: T, known: Record<keyof T, true>): void {
  for (const name of Object.keys(options)) {
    if (!Object.hasOwn(known, name)) {
      throw usageError(`unknown option "${name}"; the options are ${Object.keys(known).join(', ')}`);
    }
  }
}

export function checkChoice<T extends string | number>(what: string, value: T, choices: readonly T[]): T {
  if (!choices.includes(value)) throw usageError(`${what} is "${value}"; it must be one of ${choices.join(', ')}`);
  return value;
}

export function checkCount(what: string, value: number): number {
  if (!Number.isInteger(value) || value < 1 || value >= 2 ** 31) {
    throw usageError(`${what} is ${value}; it must be a whole number from 1 to ${2 ** 31 - 1}`);
  }
  return value;
}

export function listOf<T>(oneOrMany: T | readonly T[]): readonly T[] {
  return Array.isArray(oneOrMany) ? oneOrMany : [oneOrMany as T];
}

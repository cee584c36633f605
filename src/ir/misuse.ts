import { BifpackError } from '../base/diagnostics.js';

/** A request that would make a module that LLVM refuses. */
export function misuse(message: string): BifpackError {
  return new BifpackError('invalid-ir', message);
}

export function refuseIf(fault: string | undefined): void {
  if (fault) throw misuse(fault);
}

export function checkWhole(what: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw misuse(`${what} is ${value}; it must be a whole number from ${least} to ${most}`);
}

export function checkName(name: string): string {
  if (typeof name !== 'string' || name.includes('\0')) throw misuse('a name must be a string without NUL');
  return name;
}

/** The number that a table has for a word. */
export function lookUp(what: string, table: Readonly<Record<string, number>>, word: string): number {
  if (Object.hasOwn(table, word)) return table[word];
  throw misuse(`"${word}" is not ${what}; it must be one of ${Object.keys(table).join(', ')}`);
}

/** The word that a table has for a number. */
export function wordFor<Word extends string>(table: Readonly<Record<Word, number>>, code: number): Word | undefined {
  return (Object.keys(table) as Word[]).find((word) => table[word] === code);
}

/** An alignment as records hold it: its logarithm plus one, or 0 for the type's own. */
export function encodeAlignment(bytes: number | undefined): number {
  if (bytes === undefined) return 0;
  if (checkWhole('the alignment', bytes, 1, 2 ** 29) & (bytes - 1)) {
    throw misuse(`the alignment is ${bytes}; it must be a power of two`);
  }
  return Math.log2(bytes) + 1;
}

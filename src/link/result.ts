import type { Diagnostic } from '../base/diagnostics.js';
import { isReserved, printable, someOf } from '../base/names.js';
import type { Selection } from '../core/linker.js';

/** A name that is used, and that neither the kernel nor a library defines. LLVM's intrinsics are not counted. */
export interface UndefinedSymbol {
  readonly name: string;
  readonly neededBy: readonly string[];
  /** For a name that the kernel uses: what a library has that is like it, such as the nearest overload. */
  readonly hint?: string | undefined;
}

export interface LinkResult {
  readonly bitcode: Uint8Array;
  /** The definitions taken from the libraries, under the names that they have there. */
  readonly imported: readonly string[];
  readonly undefined: readonly UndefinedSymbol[];
  readonly warnings: readonly Diagnostic[];
}

/** @internal */
export function namesOf({ imported, undefinedUses }: Selection): Pick<LinkResult, 'imported' | 'undefined'> {
  const users = new Map<string, Set<string>>();
  for (const { name, user } of undefinedUses) {
    if (!isReserved(name)) users.set(name, (users.get(name) ?? new Set<string>()).add(user));
  }
  return { imported, undefined: Array.from(users, ([name, neededBy]) => ({ name, neededBy: [...neededBy] })) };
}

/** @internal */
export function describeUndefined({ name, neededBy, hint }: UndefinedSymbol): string {
  const users = neededBy.map((user) => user || 'an unnamed definition');
  return `${printable(name)} (needed by ${someOf(users, ', ', 5)}${hint ? `; ${hint}` : ''})`;
}

import { distance } from 'fastest-levenshtein';
import { GlobalKind, Linkage } from '../abi/bitcode.js';
import { NONE, SymbolFlag, Table, type View } from '../abi/symbols.js';
import { type IndexTables, kindOfFlags, linkageOfFlags } from '../core/catalog.js';
import { BifpackError } from '../base/diagnostics.js';
import type { OpenLibrary } from '../library/open-library.js';
import { demangle, plainName } from '../base/demangle.js';
import { printable } from '../base/names.js';

/** A definition, or a name that the library uses and does not define. */
export interface SymbolInfo {
  /** As in the input. */
  readonly name: string;
  /** Absent for a name that is not mangled, or is mangled in a way that bifpack does not read. */
  readonly demangled?: string;
  readonly kind: 'function' | 'variable' | 'alias' | 'ifunc';
  /** As in the input, spelt as in LLVM's textual IR. */
  readonly linkage: string;
  /** Its own section, or null if it is not defined. A small symbol may have copies in others. */
  readonly section: number | null;
  /** Its size in the input. */
  readonly bytes: number;
}

/** @internal */
export const KIND_NAMES = ['function', 'variable', 'alias', 'ifunc'] as const;

/** @internal */
export const LINKAGE_NAMES: Record<Linkage, string> = {
  [Linkage.External]: 'external',
  [Linkage.Appending]: 'appending',
  [Linkage.Internal]: 'internal',
  [Linkage.ExternWeak]: 'extern_weak',
  [Linkage.Common]: 'common',
  [Linkage.Private]: 'private',
  [Linkage.AvailableExternally]: 'available_externally',
  [Linkage.Weak]: 'weak',
  [Linkage.WeakOdr]: 'weak_odr',
  [Linkage.LinkOnce]: 'linkonce',
  [Linkage.LinkOnceOdr]: 'linkonce_odr',
};

const MOST_SUGGESTIONS = 4;

/** @internal */
export function infoOf(tables: IndexTables, symbol: number): SymbolInfo {
  const name = tables.name(symbol);
  const demangled = demangle(name);
  const flags = tables.tables[Table.SymbolFlags][symbol];
  return {
    name,
    ...(demangled !== undefined && { demangled }),
    kind: KIND_NAMES[kindOfFlags(flags)],
    linkage: LINKAGE_NAMES[linkageOfFlags(flags)],
    section: tables.home(symbol) === NONE ? null : tables.home(symbol),
    bytes: tables.tables[Table.Sizes][symbol],
  };
}

/** @internal */
export function symbolsIn(tables: IndexTables, view: View): number[] {
  return Array.from({ length: tables.symbolCount }, (_, symbol) => symbol).filter((symbol) => tables.has(symbol, view));
}

/** Whether the symbol is defined and can be linked by its name. @internal */
export function isExported(tables: IndexTables, symbol: number): boolean {
  return tables.has(symbol, SymbolFlag.Defined) && !tables.has(symbol, SymbolFlag.Local);
}

/** @internal */
export function isBuiltin(tables: IndexTables, symbol: number): boolean {
  return isExported(tables, symbol) && kindOfFlags(tables.tables[Table.SymbolFlags][symbol]) !== GlobalKind.Variable;
}

function suggestionsFor(wanted: string, names: readonly string[]): string[] {
  const candidates = new Set(wanted.startsWith('_Z') ? names : names.map(plainName));
  const furthest = Math.max(2, wanted.length / 3);
  return Array.from(candidates, (name) => ({ name, edits: distance(wanted.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= furthest)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ name }) => printable(name));
}

/**
 * The symbols that a user means: the one of that name, or else all that demangle to it or have it as their plain name.
 * @internal
 */
export function findSymbols(
  library: OpenLibrary,
  wanted: string,
  view: View,
  accepts: (symbol: number) => boolean = () => true,
): number[] {
  const { tables } = library;
  const exact = library.use((core) => core.wasm.findSymbol(library.home.catalog, core.newName(wanted), view));
  if (exact !== NONE && isExported(tables, exact) && accepts(exact)) return [exact];
  const symbols = symbolsIn(tables, view).filter(accepts);
  const names = symbols.map((symbol) => tables.name(symbol));
  const spelling = wanted.includes('(') ? demangle : plainName;
  const found = symbols.filter((_, at) => names[at] === wanted || spelling(names[at]) === wanted);
  if (found.length > 0) return found;
  const near = suggestionsFor(wanted, names);
  const hint = exact !== NONE ? '; it only declares it' : near.length > 0 ? `; did you mean ${near.join(', ')}?` : '';
  const message = `${library.name} has no definition of ${printable(wanted)}${hint}`;
  throw new BifpackError('unknown-symbol', message, { file: library.name, symbol: wanted });
}

/** All that some symbols reach, nearest first, and for each the place of the one that led to it. @internal */
export function reach(library: OpenLibrary, starts: readonly number[], view: View): [Int32Array, Int32Array] {
  const both = library.use((core) => core.ints(core.wasm.reachFrom(library.home.catalog, core.newInts(starts), view)));
  return [both.subarray(0, both.length / 2), both.subarray(both.length / 2)];
}

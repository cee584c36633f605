import { distance } from 'fastest-levenshtein';
import { Linkage } from '../abi/bitcode.js';
import { NONE, type View } from '../abi/symbols.js';
import type { Catalog } from '../core/catalog.js';
import { BifpackError } from '../base/diagnostics.js';
import type { OpenLibrary } from '../core/open-library.js';
import { demangle, plainName } from '../base/demangle.js';
import { printable } from '../base/names.js';
import { hintFor } from './hints.js';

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
export function infoOf(catalog: Catalog, symbol: number): SymbolInfo {
  const name = catalog.name(symbol);
  const demangled = demangle(name);
  return {
    name,
    ...(demangled !== undefined && { demangled }),
    kind: KIND_NAMES[catalog.kind(symbol)],
    linkage: LINKAGE_NAMES[catalog.linkage(symbol)],
    section: catalog.home(symbol) === NONE ? null : catalog.home(symbol),
    bytes: catalog.bytes(symbol),
  };
}

/** @internal */
export function totalBytes(items: readonly { readonly bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0);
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

type Spelling = (name: string) => string | undefined;
const spellings = new WeakMap<Catalog, Map<string, Map<string, number[]>>>();

/** A view's symbols by their names and by one other spelling. It is made once, since a command may ask for thousands. */
function spellingsOf(catalog: Catalog, view: View, spell: Spelling): Map<string, number[]> {
  const made = spellings.get(catalog) ?? new Map<string, Map<string, number[]>>();
  const key = `${view} ${spell === demangle}`;
  const known = made.get(key);
  if (known) return known;
  const byName = new Map<string, number[]>();
  for (const symbol of catalog.all(view)) {
    const name = catalog.name(symbol);
    for (const text of new Set([name, spell(name) ?? name])) {
      if (!byName.get(text)?.push(symbol)) byName.set(text, [symbol]);
    }
  }
  spellings.set(catalog, made.set(key, byName));
  return byName;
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
  const { catalog } = library;
  const exact = catalog.find(wanted, view);
  if (exact !== NONE && catalog.isExported(exact) && accepts(exact)) return [exact];
  const found = spellingsOf(catalog, view, wanted.includes('(') ? demangle : plainName)
    .get(wanted)
    ?.filter(accepts);
  if (found?.length) return found;
  const guess = () => {
    const near = suggestionsFor(wanted, catalog.all(view).filter(accepts).map(catalog.name));
    return near.length > 0 ? `did you mean ${near.join(', ')}?` : undefined;
  };
  const hint = hintFor(catalog, wanted, view) ?? (exact !== NONE ? 'it only declares it' : guess());
  const message = `${library.name} has no definition of ${printable(wanted)}${hint ? `; ${hint}` : ''}`;
  throw new BifpackError('unknown-symbol', message, { file: library.name, symbol: wanted });
}

// A library's symbols, chosen, sorted and grouped.
import { demangle, plainName } from '../base/demangle.js';
import { globExpression } from '../base/patterns.js';
import { type PointerSize, viewOf } from '../base/target.js';
import type { OpenLibrary } from '../core/open-library.js';
import { checkSection } from '../formats/contents.js';
import { familiesOf } from './families.js';
import { infoOf, KIND_NAMES, LINKAGE_NAMES, type SymbolInfo } from './symbols.js';

/** @internal */
export const SORTS = ['bytes', 'name', 'section'] as const;
/** @internal */
export const GROUPINGS = ['family', 'section', 'kind', 'linkage'] as const;
export type SymbolOrder = 'bytes' | 'name' | 'section';
export type Grouping = 'family' | 'section' | 'kind' | 'linkage';

/** Definitions that share a family, a section, a kind or a linkage. */
export interface SymbolGroup {
  readonly name: string;
  readonly definitions: number;
  readonly bytes: number;
  /** How many sections they lie in. */
  readonly sections: number;
}

/** @internal */
export interface Listing {
  readonly pointerSize: PointerSize;
  readonly section?: number | undefined;
  readonly sort?: SymbolOrder | undefined;
}

const byName = ({ name: a }: { name: string }, { name: b }: { name: string }) => (a < b ? -1 : Number(a > b));
const byBytes = (a: { bytes: number }, b: { bytes: number }) => b.bytes - a.bytes;
const bySection = (a: SymbolInfo, b: SymbolInfo) => (a.section ?? 2 ** 31) - (b.section ?? 2 ** 31);

/** A pattern with `*` or `?` must match a whole name; any other may be part of one. */
function chosenSymbols({ catalog, contents }: OpenLibrary, pattern: string, { pointerSize, section }: Listing) {
  if (section !== undefined) checkSection(contents, section);
  const symbols = section === undefined ? catalog.all(viewOf(pointerSize)) : [...catalog.definitionsIn(section)];
  if (pattern === '') return symbols;
  const expression = globExpression(/[*?]/.test(pattern) ? pattern : `*${pattern}*`);
  const matches = (name: string) => [name, demangle(name) ?? name, plainName(name)].some((it) => expression.test(it));
  return symbols.filter((symbol) => matches(catalog.name(symbol)));
}

/** @internal */
export function listSymbols(library: OpenLibrary, pattern: string, listing: Listing): SymbolInfo[] {
  const symbols = chosenSymbols(library, pattern, listing).map((symbol) => infoOf(library.catalog, symbol));
  return listing.sort ? symbols.sort({ bytes: byBytes, name: byName, section: bySection }[listing.sort]) : symbols;
}

/** @internal */
export function groupSymbols(library: OpenLibrary, by: Grouping, pattern: string, listing: Listing): SymbolGroup[] {
  const { catalog } = library;
  const families = by === 'family' ? familiesOf(catalog) : undefined;
  const sectionOf = (symbol: number) => listing.section ?? catalog.home(symbol);
  const nameOf = (symbol: number) => {
    if (families) return families.names[families.places[symbol]];
    if (by === 'section') return String(sectionOf(symbol));
    return by === 'kind' ? KIND_NAMES[catalog.kind(symbol)] : LINKAGE_NAMES[catalog.linkage(symbol)];
  };
  const members = new Map<string, number[]>();
  const defined = chosenSymbols(library, pattern, listing).filter((symbol) => catalog.isDefined(symbol));
  for (const symbol of defined.sort((a, b) => sectionOf(a) - sectionOf(b))) {
    if (!members.get(nameOf(symbol))?.push(symbol)) members.set(nameOf(symbol), [symbol]);
  }
  const groups = Array.from(members, ([name, own]) => ({
    name,
    definitions: own.length,
    bytes: own.reduce((sum, symbol) => sum + catalog.bytes(symbol), 0),
    sections: new Set(own.map(sectionOf)).size,
  }));
  const { sort = 'bytes' } = listing;
  return sort === 'bytes' ? groups.sort(byBytes) : sort === 'name' && by !== 'section' ? groups.sort(byName) : groups;
}

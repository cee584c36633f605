import { NONE, SymbolFlag } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../base/target.js';
import type { OpenLibrary } from '../core/open-library.js';
import { checkSection } from '../formats/contents.js';
import { sectionInfo, type SectionInfo } from './inspect.js';
import { findSymbols, infoOf, type SymbolInfo } from './symbols.js';

export interface Dependencies {
  /** The symbols that the names asked for mean. */
  readonly roots: readonly string[];
  /** What the dictionary lists for them. A loader adds the view's entry section. */
  readonly sections: readonly SectionInfo[];
  readonly sectionBytes: number;
  /** The definitions that they reach, themselves included, nearest first. */
  readonly symbols: readonly SymbolInfo[];
  readonly symbolBytes: number;
  /** The undefined names that they reach. */
  readonly externals: readonly string[];
}

function totalBytes(items: readonly { bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** @internal */
export function dependenciesOf(library: OpenLibrary, names: readonly string[], pointerSize: PointerSize): Dependencies {
  const { catalog } = library;
  const view = viewOf(pointerSize);
  const isDefined = (symbol: number) => catalog.isDefined(symbol);
  const roots = [...new Set(names.flatMap((name) => findSymbols(library, name, view, isDefined)))];
  const reached = Array.from(catalog.reach(roots, view).found, (symbol) => infoOf(catalog, symbol));
  const symbols = reached.filter(({ section }) => section !== null);
  const ids = [...new Set(roots.flatMap((root) => catalog.sectionsOf(root, view)))].sort((a, b) => a - b);
  const sections = ids.map((id) => sectionInfo(library, id));
  return {
    roots: roots.map((root) => catalog.name(root)),
    sections,
    sectionBytes: totalBytes(sections),
    symbols,
    symbolBytes: totalBytes(symbols),
    externals: reached.flatMap(({ name, section }) => (section === null ? [name] : [])),
  };
}

/** A shortest chain of references, with both its ends, or an empty one if there is none. @internal */
export function chainOf(
  library: OpenLibrary,
  from: string,
  to: string | number,
  pointerSize: PointerSize,
): SymbolInfo[] {
  const { catalog } = library;
  const view = viewOf(pointerSize);
  const starts = findSymbols(library, from, view);
  if (typeof to !== 'string') checkSection(library.contents, to);
  const { found, parents } = catalog.reach(starts, view);
  let end = NONE;
  if (typeof to === 'string') {
    const goals = new Set(findSymbols(library, to, view));
    end = found.findIndex((symbol) => goals.has(symbol));
  } else if (starts.some((start) => catalog.sectionsOf(start, view).includes(to))) {
    // A symbol that is copied to its users rarely brings in its own section, so it is the last resort.
    const isThere = (symbol: number) => catalog.home(symbol) === to;
    end = found.findIndex(
      (symbol, at) => isThere(symbol) && (parents[at] === NONE || !catalog.has(symbol, SymbolFlag.Copied)),
    );
    if (end === NONE) end = found.findIndex(isThere);
  }
  const chain: SymbolInfo[] = [];
  for (let at = end; at !== NONE; at = parents[at]) chain.push(infoOf(catalog, found[at]));
  return chain.reverse();
}

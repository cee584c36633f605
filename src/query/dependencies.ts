import { NONE, SymbolFlag } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../core/catalog.js';
import { fileError } from '../base/diagnostics.js';
import type { OpenLibrary } from '../library/open-library.js';
import { hasSection } from '../library/contents.js';
import { sectionInfo, type SectionInfo } from './inspect.js';
import { findSymbols, infoOf, reach, type SymbolInfo } from './symbols.js';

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
  const { tables } = library;
  const view = viewOf(pointerSize);
  const isDefined = (symbol: number) => tables.has(symbol, SymbolFlag.Defined);
  const roots = [...new Set(names.flatMap((name) => findSymbols(library, name, view, isDefined)))];
  const reached = Array.from(reach(library, roots, view)[0], (symbol) => infoOf(tables, symbol));
  const symbols = reached.filter(({ section }) => section !== null);
  const ids = [...new Set(roots.flatMap((root) => tables.sectionsOf(root, view)))].sort((a, b) => a - b);
  const sections = ids.map((id) => sectionInfo(library, id));
  return {
    roots: roots.map((root) => tables.name(root)),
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
  const { tables } = library;
  const view = viewOf(pointerSize);
  const starts = findSymbols(library, from, view);
  const [found, parents] = reach(library, starts, view);
  let end = NONE;
  if (typeof to === 'string') {
    const goals = new Set(findSymbols(library, to, view));
    end = found.findIndex((symbol) => goals.has(symbol));
  } else if (!hasSection(library.contents, to)) {
    throw fileError(
      'unknown-section',
      library.name,
      `there is no section ${to}; the last is ${tables.sectionCount - 1}`,
    );
  } else if (starts.some((start) => tables.sectionsOf(start, view).includes(to))) {
    // A symbol that is copied to its users rarely brings in its own section, so it is the last resort.
    const isThere = (symbol: number) => tables.home(symbol) === to;
    end = found.findIndex(
      (symbol, at) => isThere(symbol) && (parents[at] === NONE || !tables.has(symbol, SymbolFlag.Copied)),
    );
    if (end === NONE) end = found.findIndex(isThere);
  }
  const chain: SymbolInfo[] = [];
  for (let at = end; at !== NONE; at = parents[at]) chain.push(infoOf(tables, found[at]));
  return chain.reverse();
}

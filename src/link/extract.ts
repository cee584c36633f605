import type { View } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import { type PointerSize, pointerSizeOf, viewOf } from '../base/target.js';
import { Linker } from '../core/linker.js';
import type { OpenLibrary } from '../core/open-library.js';
import { findSymbols } from '../query/symbols.js';
import { conflictsOf, judge } from './conflicts.js';
import { type LinkResult, namesOf } from './result.js';

export interface Extraction {
  readonly names: readonly string[];
  readonly patterns: readonly RegExp[];
  readonly program: ByteSource | undefined;
  readonly pointerSize: PointerSize | undefined;
}

function chosenNames(library: OpenLibrary, { names, patterns }: Extraction, view: View): string[] {
  // A program alone is served without reading the whole index.
  if (names.length + patterns.length === 0) return [];
  const { catalog } = library;
  const named = names.flatMap((name) => findSymbols(library, name, view, (symbol) => catalog.isExported(symbol)));
  const matching = patterns.flatMap((pattern) => {
    const found = catalog.all(view).filter((symbol) => catalog.isBuiltin(symbol) && pattern.test(catalog.name(symbol)));
    if (found.length === 0) throw fileError('unknown-symbol', library.name, `no builtin matches ${pattern}`);
    return found;
  });
  return [...named, ...matching].map((symbol) => catalog.name(symbol));
}

export function extractFrom(library: OpenLibrary, extraction: Extraction): LinkResult {
  return Linker.run([library], extraction.program, (linker) => {
    const view = viewOf(extraction.pointerSize ?? pointerSizeOf(linker.target));
    const selection = linker.select('extract', chosenNames(library, extraction, view), view);
    const link = selection.prepare(false);
    const warnings = judge(conflictsOf(link), true);
    return { bitcode: link.write(), warnings, ...namesOf(selection) };
  });
}

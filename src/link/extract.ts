import type { View } from '../abi/symbols.js';
import type { Source } from '../core/exports.js';
import { type PointerSize, viewOf } from '../core/catalog.js';
import { fileError } from '../base/diagnostics.js';
import type { ByteSource } from '../base/byte-source.js';
import type { OpenLibrary } from '../library/open-library.js';
import { targetOf } from '../core/scanned-library.js';
import { findSymbols, isBuiltin, isExported, symbolsIn } from '../query/symbols.js';
import { pointerSizeOf } from '../base/target.js';
import { copy, gather, type LinkResult, withProgram } from './import.js';

export interface Extraction {
  readonly names: readonly string[];
  readonly patterns: readonly RegExp[];
  readonly program: ByteSource | undefined;
  readonly pointerSize: PointerSize | undefined;
}

function chosenNames(library: OpenLibrary, { names, patterns }: Extraction, view: View): string[] {
  const { tables } = library;
  const named = names.flatMap((name) => findSymbols(library, name, view, (symbol) => isExported(tables, symbol)));
  const matching = patterns.flatMap((pattern) => {
    const found = symbolsIn(tables, view).filter(
      (symbol) => isBuiltin(tables, symbol) && pattern.test(tables.name(symbol)),
    );
    if (found.length === 0) throw fileError('unknown-symbol', library.name, `no builtin matches ${pattern}`);
    return found;
  });
  return [...named, ...matching].map((symbol) => tables.name(symbol));
}

export function extractFrom(library: OpenLibrary, extraction: Extraction): LinkResult {
  const { home } = library;
  const withOptionalProgram = <T>(work: (program?: Source) => T) =>
    library.use((core) => (extraction.program ? withProgram(core, extraction.program, work) : work()));
  const size =
    extraction.pointerSize ??
    withOptionalProgram((program) => (program ? pointerSizeOf(targetOf(home.core, program)) : 64));
  // Looking names up may collect, so it comes before the selection is made.
  const names = chosenNames(library, extraction, viewOf(size));
  return withOptionalProgram((program) => {
    const { core } = home;
    const selection = core.wasm.newSelection(0, viewOf(size));
    core.wasm.addLibrary(selection, home.library);
    for (const name of names) core.wasm.needName(selection, core.newName(name));
    if (program) {
      core.wasm.needUndefinedOf(selection, program);
      // The result stands in for the library in that program's link, which would run the library's constructors.
      core.wasm.needRoots(selection);
    }
    const { imported, undefined: left } = gather(core, selection, [home]);
    return { ...copy(core, selection, false, true), imported, undefined: left };
  });
}

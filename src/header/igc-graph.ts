import type { View } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../core/catalog.js';
import { BifpackError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import { rows } from './c-text.js';
import type { HeaderSubject } from './subject.js';

const HASHES_PER_LINE = 6;

function builtinsOf({ core, catalog, tables }: HeaderSubject, view: View): { hashes: bigint[]; homes: number[] } {
  const hashList = core.wasm.nameHashes(catalog);
  const hashOfSymbol = core.longs(hashList);
  const symbols = Array.from(core.ints(core.wasm.builtinsByHash(catalog, hashList, view)));
  // C++ has no empty array. The one row then stands for the section that is loaded anyway.
  if (symbols.length === 0) return { hashes: [0n], homes: [tables.entrySection(view)] };
  const hashes = symbols.map((symbol) => hashOfSymbol[symbol]);
  const clash = hashes.findIndex((hash, at) => hash === hashes[at + 1]);
  if (clash >= 0) {
    const [first, symbol] = [tables.name(symbols[clash]), tables.name(symbols[clash + 1])];
    const message = `${printable(first)} and ${printable(symbol)} have one hash, and the igc-graph loader compares no names`;
    throw new BifpackError('hash-collision', message, { symbol });
  }
  return { hashes, homes: symbols.map((symbol) => tables.home(symbol)) };
}

function viewTables(subject: HeaderSubject, width: PointerSize): string {
  const { core, catalog, tables } = subject;
  const view = viewOf(width);
  const { hashes, homes } = builtinsOf(subject, view);
  const edges = core.ints(core.wasm.sectionEdgesOf(catalog, view));
  const literals = hashes.map((hash) => `0x${hash.toString(16).padStart(16, '0')}ULL`);
  return `const int Module${width}Idx = ${tables.entrySection(view)};
static const uint64_t FuncHash${width}[] = ${rows(literals, HASHES_PER_LINE)};
static const int FuncModule${width}[] = ${rows(homes)};
static const int ModuleDepsBegin${width}[] = ${rows(edges.subarray(0, tables.sectionCount + 1))};
static const int ModuleDeps${width}[] = ${rows([...edges.subarray(tables.sectionCount + 1), -1])};`;
}

/** For IGC's later loader, which hashes a name and walks the edges between sections itself. */
export function igcGraphHeader(subject: HeaderSubject): string {
  return `#include <stdint.h>\n\n${viewTables(subject, 32)}\n\n${viewTables(subject, 64)}`;
}

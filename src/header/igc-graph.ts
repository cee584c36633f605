import { BifpackError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import { type PointerSize, viewOf } from '../base/target.js';
import { type HeaderSubject, rows } from './c-text.js';

const HASHES_PER_LINE = 6;

function viewTables({ catalog }: HeaderSubject, width: PointerSize): string {
  const { builtins, hashes, edgeOffsets, edges } = catalog.sectionGraph(viewOf(width));
  const clash = hashes.findIndex((hash, at) => hash === hashes[at + 1]);
  if (clash >= 0) {
    const [first, symbol] = [catalog.name(builtins[clash]), catalog.name(builtins[clash + 1])];
    const message = `${printable(first)} and ${printable(symbol)} have one hash, and the igc-graph loader compares no names`;
    throw new BifpackError('hash-collision', message, { symbol });
  }
  const entry = catalog.entrySection(viewOf(width));
  // C++ has no empty array. The one row then stands for the section that is loaded anyway.
  const isEmpty = builtins.length === 0;
  const literals = Array.from(isEmpty ? [0n] : hashes, (hash) => `0x${hash.toString(16).padStart(16, '0')}ULL`);
  return `const int Module${width}Idx = ${entry};
static const uint64_t FuncHash${width}[] = ${rows(literals, HASHES_PER_LINE)};
static const int FuncModule${width}[] = ${rows(isEmpty ? [entry] : builtins.map((symbol) => catalog.home(symbol)))};
static const int ModuleDepsBegin${width}[] = ${rows(edgeOffsets)};
static const int ModuleDeps${width}[] = ${rows([...edges, -1])};`;
}

/** For IGC's later loader, which hashes a name and walks the edges between sections itself. */
export function igcGraphHeader(subject: HeaderSubject): string {
  return `#include <stdint.h>\n\n${viewTables(subject, 32)}\n\n${viewTables(subject, 64)}`;
}

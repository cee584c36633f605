import type { SectionInfo } from '../query/inspect.js';
import type { SymbolInfo } from '../query/symbols.js';
import { formatTable } from './terminal.js';

export function bothNames({ name, demangled }: Pick<SymbolInfo, 'name' | 'demangled'>): string {
  return demangled === undefined ? name || '(unnamed)' : `${name}  ${demangled}`;
}

export function symbolTable(symbols: readonly SymbolInfo[]): string[] {
  const rows = symbols.map((symbol) => [
    symbol.section ?? '-',
    symbol.bytes,
    symbol.kind,
    symbol.linkage,
    bothNames(symbol),
  ]);
  return formatTable(['>section', '>bytes', 'kind', 'linkage', 'name'], rows);
}

export function sectionTable(sections: readonly SectionInfo[]): string[] {
  const rows = sections.map(({ id, role, bytes, definitions }) => [id, role, bytes, definitions]);
  return formatTable(['>section', 'role', '>bytes', '>definitions'], rows);
}

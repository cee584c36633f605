import type { SectionInfo } from '../../query/inspect.js';
import type { SymbolInfo } from '../../query/symbols.js';
import { describeUndefined } from '../../link/link.js';
import type { LinkResult } from '../../link/result.js';
import { formatTable, note, print, printJson, someLines, warn } from './terminal.js';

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

export function printLinked(output: string, report: Omit<LinkResult, 'bitcode'>, json: boolean | undefined): void {
  warn(report.warnings);
  if (json) return printJson(report);
  someLines(report.undefined.map((symbol) => `undefined: ${describeUndefined(symbol)}`)).forEach(note);
  print(`${output}: ${report.imported.length} definitions imported, ${report.undefined.length} names left undefined`);
}

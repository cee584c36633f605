// The answers to questions about a package, as lines for a terminal.
import { someOf } from '../base/names.js';
import { formatBytes } from '../base/sizes.js';
import { formatTable } from '../base/text-table.js';
import type { CallCost, Dependencies } from './dependencies.js';
import type { ChangedSymbol, Difference, SizeChange } from './diff.js';
import type { Inspection, SectionInfo } from './inspect.js';
import type { Grouping, SymbolGroup } from './listing.js';
import type { SymbolInfo } from './symbols.js';

/** `--json` has them all. */
const MOST_ROWS = 40;

function bothNames({ name, demangled }: Pick<SymbolInfo, 'name' | 'demangled'>): string {
  return demangled === undefined ? name || '(unnamed)' : `${name}  ${demangled}`;
}

export function symbolTable(symbols: readonly SymbolInfo[]): string[] {
  const rows = symbols.map((it) => [it.section ?? '-', it.bytes, it.kind, it.linkage, bothNames(it)]);
  return formatTable(['>section', '>bytes', 'kind', 'linkage', 'name'], rows);
}

export function groupTable(groups: readonly SymbolGroup[], by: Grouping): string[] {
  const rows = groups.map(({ bytes, definitions, sections, name }) => [bytes, definitions, sections, name]);
  return formatTable(['>bytes', '>definitions', '>sections', by], rows);
}

export function sectionTable(sections: readonly SectionInfo[]): string[] {
  const rows = sections.map(({ id, role, bytes, definitions }) => [id, role, bytes, definitions]);
  return formatTable(['>section', 'role', '>bytes', '>definitions'], rows);
}

export function inspectionText(file: string, report: Inspection): string[] {
  const { sections, externals } = report;
  const isCut = sections.length > MOST_ROWS;
  const shown = isCut ? sections.toSorted((a, b) => b.bytes - a.bytes).slice(0, MOST_ROWS / 4) : sections;
  const closures = report.largestClosures.map((it) => [it.sections, it.bytes, it.overloads, bothNames(it)]);
  const index =
    report.id === null ? '' : `, format ${report.formatVersion}, id ${report.id}, strategy ${report.strategy}`;
  return [
    `${file}: ${report.compressed ? 'compressed ' : ''}${report.kind}, ${formatBytes(report.bytes)}${index}`,
    `producer: ${report.producers.join(', ')}`,
    `${report.pointerSize}-bit view: ${report.triple || 'no triple'}, ${report.builtins} builtins, entry section ${report.entrySection}`,
    '',
    `${sections.length} sections${isCut ? ', of which the largest are' : ''}:`,
    ...sectionTable(shown),
    '',
    'largest closures, one for each family:',
    ...formatTable(['>sections', '>bytes', '>overloads', 'builtin'], closures),
    '',
    `${externals.length} externals${externals.length > MOST_ROWS ? `, of which the first ${MOST_ROWS} are` : ''}:`,
    ...externals.slice(0, MOST_ROWS).map((name) => `  ${name}`),
  ];
}

export function dependenciesText(report: Dependencies): string[] {
  const { calls, sections, symbols, missing, externals } = report;
  const spelt = new Map(calls.map(({ name, demangled = name }) => [name, demangled]));
  const paragraphs = [
    [
      `${sections.length} sections, ${formatBytes(report.sectionBytes)}:`,
      ...formatTable(
        ['>section', 'role', '>bytes', '>needed bytes', '>definitions', '>needed'],
        sections.map((it) => [it.id, it.role, it.bytes, it.neededBytes, it.definitions, it.neededDefinitions]),
      ),
    ],
    [
      `${symbols.length} symbols, ${formatBytes(report.symbolBytes)}:`,
      ...formatTable(
        ['>section', '>bytes', 'kind', 'linkage', 'brought by', 'name'],
        symbols.map((it) => {
          const call = it.call === null ? '(any link)' : (spelt.get(it.call) ?? '');
          return [it.loadedFrom, it.bytes, it.kind, it.linkage, call, bothNames(it)];
        }),
      ),
    ],
    calls.length > 0 && [
      `${calls.length} calls, and the bytes that dropping each would save:`,
      ...formatTable(
        ['>imported', '>loaded', 'call', calls.some(({ callers }) => callers.length > 0) ? 'called by' : ''],
        calls.map((it) => [it.savedBytes, it.savedSectionBytes, bothNames(it), someOf(it.callers, ', ', 3)]),
      ),
    ],
    externals.length > 0 && [`externals: ${someOf(externals, ', ', MOST_ROWS)}`],
    missing.length > 0 && [
      `${missing.length} names that the library lacks:`,
      ...missing.map((call) => `  ${bothNames(call)}${call.hint ? `: ${call.hint}` : ''}`),
    ],
  ];
  return paragraphs.flatMap((lines) => (lines ? ['', ...lines] : [])).slice(1);
}

/** @param call a kernel's call that starts the chain */
export function chainText(chain: readonly SymbolInfo[], call: CallCost | undefined): string[] {
  const placeOf = ({ section, bytes }: SymbolInfo) =>
    section === null ? '[external]' : `[section ${section}]  ${formatBytes(bytes)}`;
  const links = chain.map((symbol) => `${bothNames(symbol)}  ${placeOf(symbol)}`);
  const start = call?.callers.length ? [someOf(call.callers)] : [];
  const saved = call && `${formatBytes(call.savedBytes)} imported and ${formatBytes(call.savedSectionBytes)} loaded`;
  return [
    ...[...start, ...links].map((link, at) => (at > 0 ? `-> ${link}` : link)),
    ...(call ? [`dropping the call of ${call.demangled ?? call.name} would save ${saved}`] : []),
  ];
}

function totalText({ oldBytes, bytes }: SizeChange): string {
  const growth =
    bytes === oldBytes ? '' : ` (${bytes > oldBytes ? '+' : '-'}${formatBytes(Math.abs(bytes - oldBytes))})`;
  return `${formatBytes(oldBytes)} -> ${formatBytes(bytes)}${growth}`;
}

export function differenceText({ added, removed, changed, incomparable, unchanged, totals }: Difference): string[] {
  const reasonsOf = ({ reasons, local }: ChangedSymbol) =>
    reasons.map((reason) => (reason === 'local' ? `local ${local || '(unnamed)'}` : reason)).join(', ');
  const lineOf = (how: string, it: SymbolInfo, sizes: SizeChange, why = '') => ({
    growth: Math.abs(sizes.bytes - sizes.oldBytes),
    text: `${how.padEnd(7)}  ${bothNames(it)}  ${totalText(sizes)}${why && `: ${why}`}`,
  });
  const certain = [
    ...added.map((it) => lineOf('added', it, { oldBytes: 0, bytes: it.bytes })),
    ...removed.map((it) => lineOf('removed', it, { oldBytes: it.bytes, bytes: 0 })),
    ...changed.map((it) => lineOf('changed', it, it, reasonsOf(it))),
  ].sort((a, b) => b.growth - a.growth);
  const counts = `${added.length} added, ${removed.length} removed, ${changed.length} changed, ${unchanged} unchanged`;
  const hasDoubts = incomparable.length > 0;
  return [
    ...certain.map(({ text }) => text),
    ...(hasDoubts
      ? ['These cannot be compared: two LLVM releases wrote them, and an upgrade may be the only change.']
      : []),
    ...incomparable.map((it) => lineOf('incomparable', it, it, reasonsOf(it)).text),
    `definitions: ${totalText(totals.definitions)}; file: ${totalText(totals.file)}`,
    hasDoubts ? `${counts}, ${incomparable.length} incomparable` : counts,
  ];
}

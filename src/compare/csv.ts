import type { Comparison, FailedCandidate, StrategyResult } from './report.js';

const FIGURES = ['sections', 'symbols', 'bytes', 'estimatedMs', 'measuredMs'] as const;
const STATISTICS = ['mean', 'median', 'p95'] as const;
const PACKAGE_COLUMNS = [
  'sectionSize',
  'sections',
  'packageBytes',
  'headerBytes',
  'packMs',
  'isCrossValidated',
] as const;
const INTERVALS = [
  ['measuredMs', 'low'],
  ['measuredMs', 'high'],
  ['measuredOverFloor', 'mean'],
  ['measuredOverFloor', 'low'],
  ['measuredOverFloor', 'high'],
] as const;
const LATER_COLUMNS = ['kind', 'sectionBytes', 'sizeLimit', 'isOnFrontier'] as const;

function cell(value: string | number | boolean | null | undefined): string {
  if (typeof value === 'number') return String(Number(value.toFixed(4)));
  if (typeof value !== 'string') return String(value ?? '');
  // A spreadsheet runs a cell that starts like a formula.
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

type Row = Partial<StrategyResult> & Partial<FailedCandidate>;

/** Later columns go last, since a script may count the earlier ones. */
const COLUMNS: (readonly [string, (row: Row) => Parameters<typeof cell>[0]])[] = [
  ['strategy', ({ label }) => label],
  ...PACKAGE_COLUMNS.map((column) => [column, (row: Row) => row[column]] as const),
  ...FIGURES.flatMap((figure) =>
    STATISTICS.map((part) => [`load.${figure}.${part}`, ({ load }: Row) => load?.[figure]?.[part]] as const),
  ),
  ...INTERVALS.map(([figure, part]) => [`load.${figure}.${part}`, ({ load }: Row) => load?.[figure]?.[part]] as const),
  ...LATER_COLUMNS.map((column) => [column, (row: Row) => row[column]] as const),
  ['tiedWith', ({ tiedWith }) => tiedWith?.join('; ')],
  ['failure', ({ message }) => message],
];

export function renderCsv({ strategies, failures, unsplit, floor }: Comparison): string {
  const rows: Row[] = [...strategies, ...failures, unsplit, { label: 'floor', load: floor }];
  return [COLUMNS.map(([name]) => name), ...rows.map((row) => COLUMNS.map(([, valueOf]) => valueOf(row)))]
    .map((cells) => `${cells.map(cell).join(',')}\n`)
    .join('');
}

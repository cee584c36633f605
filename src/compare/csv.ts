import type { Comparison, FailedCandidate, LoadedSection, StrategyResult } from './report.js';
import { autoAtSizeOf, paramsText, resultsOf } from './verdict.js';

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

type Row = Partial<StrategyResult> & Partial<FailedCandidate> & { readonly auto?: StrategyResult | undefined };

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
  ['params', ({ params }) => params && paramsText(params)],
  ['autoAtSize.packageBytes', ({ auto }) => auto?.packageBytes],
  ['autoAtSize.estimatedMs', ({ auto }) => auto?.load.estimatedMs.mean],
  ['autoAtSize.measuredMs', ({ auto }) => auto?.load.measuredMs?.mean],
];

const PROGRAM_COLUMNS = ['weight', 'sections', 'symbols', 'bytes', 'estimatedMs', 'openingMs', 'measuredMs'] as const;
const SECTION_COLUMNS: readonly (keyof LoadedSection)[] = [
  'id',
  'fold',
  'bytes',
  'estimatedMs',
  'definitions',
  'neededDefinitions',
  'loadedFor',
];

const csvOf = (rows: readonly Parameters<typeof cell>[0][][]) =>
  rows.map((cells) => `${cells.map(cell).join(',')}\n`).join('');

/** A row for each candidate. */
export function renderCsv(report: Comparison): string {
  const { strategies, failures, unsplit, floor } = report;
  const scored = strategies.map((result) => ({ ...result, auto: autoAtSizeOf(report, result) }));
  const rows: Row[] = [...scored, ...failures, unsplit, { label: 'floor', load: floor }];
  return csvOf([COLUMNS.map(([name]) => name), ...rows.map((row) => COLUMNS.map(([, valueOf]) => valueOf(row)))]);
}

/** A row for each program and candidate, with the section that costs it most. */
export function renderProgramCsv(report: Comparison): string {
  const rows = resultsOf(report).flatMap(({ label, perProgram }) =>
    perProgram.map((row) => [
      row.program,
      label,
      ...PROGRAM_COLUMNS.map((column) => row[column]),
      ...SECTION_COLUMNS.map((column) => row.costliest[0][column]),
    ]),
  );
  return csvOf([
    ['program', 'strategy', ...PROGRAM_COLUMNS, ...SECTION_COLUMNS.map((it) => `costliest.${it}`)],
    ...rows,
  ]);
}

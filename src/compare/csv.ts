import type { Comparison, LoadFigures, StrategyResult } from './report.js';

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

function cell(value: string | number | boolean | null | undefined): string {
  if (typeof value === 'number') return String(Number(value.toFixed(4)));
  if (typeof value !== 'string') return String(value ?? '');
  // A spreadsheet runs a cell that starts like a formula.
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function renderCsv({ strategies, unsplit, floor }: Comparison): string {
  const row = (label: string, load: LoadFigures, result?: StrategyResult) => [
    label,
    ...PACKAGE_COLUMNS.map((column) => result?.[column]),
    ...FIGURES.flatMap((figure) => STATISTICS.map((statistic) => load[figure]?.[statistic])),
  ];
  const rows = [
    [
      'strategy',
      ...PACKAGE_COLUMNS,
      ...FIGURES.flatMap((figure) => STATISTICS.map((statistic) => `load.${figure}.${statistic}`)),
    ],
    ...[...strategies, unsplit].map((result) => row(result.label, result.load, result)),
    row('floor', floor),
  ];
  return rows.map((cells) => `${cells.map(cell).join(',')}\n`).join('');
}

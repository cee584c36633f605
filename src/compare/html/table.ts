import { formatBytes } from '../../base/sizes.js';
import { costOf } from '../figures.js';
import type { Comparison, LoadFigures, Spread, StrategyResult } from '../report.js';
import { marginText, resultsOf } from '../verdict.js';
import { type Markup, markup } from '../../base/markup.js';
import { numberText } from './plot.js';

const PACKAGE_COLUMNS = ['sections', 'size', 'header', 'pack ms'];
const LOAD_COLUMNS = ['sections', 'symbols', 'bytes'];
const TIME_COLUMNS = ['mean', 'median', 'p95', '× floor'];

function packageCells({ kind, sections, packageBytes, headerBytes, packMs }: StrategyResult): string[] {
  const making = kind === 'package' ? ['', ''] : [formatBytes(headerBytes), numberText(packMs)];
  return [numberText(sections), formatBytes(packageBytes), ...making];
}

const timeCells = ({ mean, median, p95 }: Spread) => [mean, median, p95].map((time) => time.toFixed(2));

/** Beside measurements, only the mean of the estimate is left. */
function timesOf({ estimatedMs, measuredMs, measuredOverFloor }: LoadFigures, floor: LoadFigures): string[] {
  if (!measuredMs || !measuredOverFloor)
    return [...timeCells(estimatedMs), (estimatedMs.mean / floor.estimatedMs.mean).toFixed(1)];
  const [mean, ...rest] = timeCells(measuredMs);
  const overFloor = `${measuredOverFloor.mean.toFixed(2)} ${marginText(measuredOverFloor)}`;
  return [estimatedMs.mean.toFixed(2), `${mean} ${marginText(measuredMs)}`, ...rest, overFloor];
}

function loadCells(load: LoadFigures, floor: LoadFigures): string[] {
  return [
    numberText(load.sections.mean),
    numberText(load.symbols.mean),
    formatBytes(load.bytes.mean),
    ...timesOf(load, floor),
  ];
}

const row = (label: string, cells: readonly string[], isBest: boolean) =>
  markup`<tr${isBest && markup` class="best"`}><th scope="row">${label}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`;

const failedRows = (failures: Comparison['failures'], width: number) =>
  failures.map(
    ({ label, message }) =>
      markup`<tr><th scope="row">${label}</th><td class="failed" colspan="${width}">failed: ${message}</td></tr>\n`,
  );

export function table({ strategies, sizeMatched, failures, unsplit, floor, best, measurement }: Comparison): Markup {
  const groups = Object.entries({
    Package: PACKAGE_COLUMNS,
    'Mean load': LOAD_COLUMNS,
    ...(measurement ? { Estimate: ['mean'], 'Measured ms': TIME_COLUMNS } : { 'Estimated ms': TIME_COLUMNS }),
  });
  const tied = strategies.find(({ label }) => label === best)?.tiedWith ?? [];
  const rows = [...strategies, ...sizeMatched, unsplit].map((result) => {
    const label = `${result.label}${result.isCrossValidated ? ' *' : ''}`;
    return row(
      label,
      [...packageCells(result), ...loadCells(result.load, floor)],
      [best, ...tied].includes(result.label),
    );
  });
  const width = groups.flatMap(([, columns]) => columns).length;
  return markup`<table>
<thead>
<tr><th rowspan="2">Candidate</th>${groups.map(([name, columns]) => markup`<th colspan="${columns.length}">${name}</th>`)}</tr>
<tr>${groups.map(([, columns]) => columns.map((name) => markup`<th scope="col">${name}</th>`))}</tr>
</thead>
<tbody>
${rows.slice(0, strategies.length)}${failedRows(failures, width)}${rows.slice(strategies.length)}${row('floor', [...PACKAGE_COLUMNS.map(() => ''), ...loadCells(floor, floor)], false)}</tbody>
</table>`;
}

/** The columns that fit on a phone. */
export function shortTable(report: Comparison): Markup {
  const floor = costOf(report.floor);
  const rows = resultsOf(report).map(({ label, isCrossValidated, packageBytes, load }) => {
    const cells = [formatBytes(packageBytes), costOf(load).toFixed(2), (costOf(load) / floor).toFixed(1)];
    return row(`${label}${isCrossValidated ? ' *' : ''}`, cells, label === report.best);
  });
  return markup`<table>
<thead><tr><th scope="row">Candidate</th>${['size', 'mean ms', '× floor'].map((name) => markup`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>
${rows}${failedRows(report.failures, 3)}${row('floor', ['', floor.toFixed(2), '1.0'], false)}</tbody>
</table>`;
}

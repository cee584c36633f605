import { formatBytes } from '../../base/sizes.js';
import type { Comparison, LoadFigures, Spread, StrategyResult } from '../report.js';
import { type Markup, markup } from './markup.js';
import { numberText } from './plot.js';

const PACKAGE_COLUMNS = ['sections', 'size', 'header', 'pack ms'];
const LOAD_COLUMNS = ['sections', 'symbols', 'bytes'];
const TIME_COLUMNS = ['mean', 'median', 'p95', '× floor'];

function packageCells({ sections, packageBytes, headerBytes, packMs }: StrategyResult): string[] {
  return [numberText(sections), formatBytes(packageBytes), formatBytes(headerBytes), numberText(packMs)];
}

function timeCells(times: Spread | undefined, floor: Spread | undefined): string[] {
  if (!times || !floor) return [];
  return [
    ...[times.mean, times.median, times.p95].map((time) => time.toFixed(2)),
    (times.mean / floor.mean).toFixed(1),
  ];
}

function loadCells(load: LoadFigures, floor: LoadFigures): string[] {
  return [
    numberText(load.sections.mean),
    numberText(load.symbols.mean),
    formatBytes(load.bytes.mean),
    ...timeCells(load.estimatedMs, floor.estimatedMs),
    ...timeCells(load.measuredMs, floor.measuredMs),
  ];
}

export function table({ strategies, unsplit, floor, best, measurement }: Comparison): Markup {
  const groups = Object.entries({
    Package: PACKAGE_COLUMNS,
    'Mean load': LOAD_COLUMNS,
    'Estimated ms': TIME_COLUMNS,
    ...(measurement && { 'Measured ms': TIME_COLUMNS }),
  });
  const row = (label: string, cells: readonly string[], isBest: boolean) =>
    markup`<tr${isBest && markup` class="best"`}><th scope="row">${label}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`;
  const rows = [...strategies, unsplit].map((result) => {
    const label = `${result.label}${result.isCrossValidated ? ' *' : ''}`;
    return row(label, [...packageCells(result), ...loadCells(result.load, floor)], result.label === best);
  });
  return markup`<table>
<thead>
<tr><th rowspan="2">Strategy</th>${groups.map(([name, columns]) => markup`<th colspan="${columns.length}">${name}</th>`)}</tr>
<tr>${groups.map(([, columns]) => columns.map((name) => markup`<th scope="col">${name}</th>`))}</tr>
</thead>
<tbody>
${rows}${row('floor', [...PACKAGE_COLUMNS.map(() => ''), ...loadCells(floor, floor)], false)}</tbody>
</table>`;
}

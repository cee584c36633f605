// A comparison as a table for a terminal.
import { formatBytes } from '../base/sizes.js';
import { formatTable } from '../base/text-table.js';
import { differencesOf, sectionLines, spreadCauseOf } from './differences.js';
import { costOf } from './figures.js';
import { lossesIn } from './losses.js';
import type { Comparison, Interval, LoadFigures } from './report.js';
import { bestText, marginText, notesOn, programsText, resultsOf } from './verdict.js';

const intervalText = (figure: Interval, unit = '') =>
  `${figure.mean.toFixed(2)}${unit} ${marginText(figure).padStart(6)}`;

/** For each strategy, plan or package of the user's: the program on which it loses most, and the cause. */
function lossLines(report: Comparison): string[] {
  return lossesIn(report).flatMap(([loser, winner]) => {
    const ratio = (costOf(loser.load) / costOf(winner.load)).toFixed(2);
    const worst = differencesOf(loser.perProgram, winner.perProgram).find(({ gap }) => gap > 0);
    if (!worst) return [];
    const { first, second } = worst;
    const spread = spreadCauseOf(first, second);
    const times = `${first.estimatedMs.toFixed(2)} ms against ${second.estimatedMs.toFixed(2)}`;
    return [
      `${loser.label} takes ${ratio} times as long as ${winner.label}. It loses most on ${first.program}, ${times}:`,
      ...[spread ?? sectionLines(first.costliest[0])].flat().map((line) => `  ${line}`),
      '',
    ];
  });
}

export function renderText(report: Comparison): string[] {
  const { floor, measurement } = report;
  const loadCells = ({ sections, symbols, bytes, estimatedMs, measuredMs, measuredOverFloor }: LoadFigures) => [
    sections.mean.toFixed(1),
    symbols.mean.toFixed(0),
    formatBytes(bytes.mean),
    ...[estimatedMs.mean, estimatedMs.median, estimatedMs.p95].map((time) => time.toFixed(2)),
    `${(estimatedMs.mean / floor.estimatedMs.mean).toFixed(1)}x`,
    ...(measuredMs && measuredOverFloor ? [intervalText(measuredMs), intervalText(measuredOverFloor, 'x')] : []),
  ];
  const rows = resultsOf(report).map((result) => [
    `${result.label}${result.isCrossValidated ? ' *' : ''}`,
    result.sections,
    formatBytes(result.packageBytes),
    ...(result.kind === 'package' ? ['', ''] : [formatBytes(result.headerBytes), result.packMs.toFixed(0)]),
    '|',
    ...loadCells(result.load),
  ]);
  const headings = [
    ...['strategy', '>sections', '>package', '>header', '>pack ms', '|', '>sections', '>symbols', '>bytes'],
    ...['>mean ms', '>median', '>p95', '>floor', ...(measurement ? ['>measured ms', '>measured floor'] : [])],
  ];
  const failed = report.failures.map(({ label }) => headings.map((_, column) => [label, 'failed'][column] ?? ''));
  rows.splice(report.strategies.length, 0, ...failed);
  return [
    `${programsText(report)}, ${report.pointerSize}-bit view; right of the bar is what one loads`,
    '',
    ...formatTable(headings, [...rows, ['floor', '', '', '', '', '|', ...loadCells(floor)]]),
    '',
    ...lossLines(report),
    ...notesOn(report),
    ...(report.regressions?.length === 0 ? ['nothing is worse than in the baseline by more than is allowed'] : []),
    `best: ${bestText(report)}`,
  ];
}

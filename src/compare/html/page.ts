// The comparison as one page that needs no script and no other file.
import { formatBytes } from '../../base/sizes.js';
import type { Comparison, StrategyResult } from '../report.js';
import { costPlot } from './cost-plot.js';
import { Markup, markup } from './markup.js';
import { colourOf, GRID, INK, MUTED, numberText, WIDTH } from './plot.js';
import { sectionsPlot } from './sections-plot.js';
import { spreadPlot } from './spread-plot.js';
import { table } from './table.js';

const LISTED_INPUTS = 4;

const STYLE = new Markup(`
body { max-width: ${WIDTH + 160}px; margin: 2em auto; padding: 0 1em; font: 15px/1.5 Helvetica, Arial, sans-serif; color: ${INK}; background: #fff; overflow-wrap: break-word }
h2 { margin: 1.8em 0 0.3em }
p { margin: 0.4em 0 }
.note { color: ${MUTED} }
svg { max-width: 100%; height: auto }
summary { cursor: pointer; padding: 0.2em 0 }
.scrolls { overflow-x: auto; margin: 1.2em 0 0.6em }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: 0.3em 0.5em; text-align: right; border-bottom: 1px solid ${GRID} }
th[colspan] { text-align: center; border-left: 1px solid ${GRID} }
th[rowspan], th[scope=row] { text-align: left }
th[scope] { font-weight: normal }
.best, .best th { font-weight: bold; background: #e9f5ee }
`);

function summary({ inputs, inputBytes, programs, workload, pointerSize, headerFormat, best }: Comparison): Markup {
  const more = inputs.length > LISTED_INPUTS && ` and ${inputs.length - LISTED_INPUTS} more`;
  return markup`<p>${inputs.slice(0, LISTED_INPUTS).join(', ')}${more}: ${formatBytes(inputBytes)}, in the ${pointerSize}-bit view, with the ${headerFormat} header.</p>
<p>${workload === null ? `No workload was given, so each of ${numberText(programs)} builtins stands for a program.` : `Scored on ${numberText(programs)} programs of ${workload}.`}
The cheapest to load is <strong>${best}</strong>.</p>`;
}

function notes({ strategies, measurement, warnings }: Comparison): Markup[] {
  return [
    'The floor is a module that holds exactly what the program needs. No split beats it.',
    ...(strategies.some((result) => result.isCrossValidated)
      ? ['* Scored on programs that it did not learn from.']
      : []),
    measurement
      ? `Measured in LLVM ${measurement.llvm}, on ${numberText(measurement.programs)} programs.`
      : 'Times are estimates; --measure times them in LLVM.',
    ...warnings.map(({ message }) => `Warning: ${message}`),
  ].map((note) => markup`<p class="note">${note}</p>\n`);
}

function costliest(report: Comparison, result: StrategyResult): Markup {
  return markup`<details${result.label === report.best && ' open'}><summary>${result.label}</summary>
${sectionsPlot(result.costliestSections, colourOf(report, result))}</details>\n`;
}

export function renderHtml(report: Comparison): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>bifpack compare: ${report.inputs[0]}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>What a program loads from each split</h1>
${summary(report)}
<div class="scrolls">${table(report)}</div>
${notes(report)}<h2>Load cost against section count</h2>
<p class="note">Lower is better, and both axes are logarithmic. A line joins one strategy's section sizes.</p>
${costPlot(report)}<h2>The spread over programs</h2>
<p class="note">The bar is the median, and the box the middle half. The solid line runs from the 5th to the 95th percentile, and the dotted one to the extremes.</p>
${spreadPlot(report)}<h2>What fills the costliest sections</h2>
<p class="note">Ranked by size times the share of programs that load them. The coloured parts are the largest definitions, named beneath.</p>
${report.strategies.map((result) => costliest(report, result))}</body>
</html>
`.source;
}

// The comparison as one page that needs no script and no other file.
import { formatBytes } from '../../base/sizes.js';
import type { Comparison, StrategyResult } from '../report.js';
import { bestText, notesOn, programsText } from '../verdict.js';
import { costPlot, tradePlot } from './cost-plot.js';
import { type Content, Markup, markup } from '../../base/markup.js';
import { colourOf, GRID, INK, MUTED, WIDTH } from './plot.js';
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
.alarm { padding: 0.4em 0.7em; background: #fff4e0; border-left: 4px solid #d55e00 }
.failed { text-align: left; white-space: normal; color: #a40e26 }
dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 0.2em 1.2em; overflow-wrap: anywhere }
dt { color: ${MUTED} }
dd { margin: 0 }
.best, .best th { font-weight: bold; background: #e9f5ee }
`);

function summary(report: Comparison): Markup {
  const { inputs, inputBytes, pointerSize, headerFormat, measurement, regressions = [], warnings } = report;
  const more = inputs.length > LISTED_INPUTS && ` and ${inputs.length - LISTED_INPUTS} more`;
  const alarms = [
    ...regressions.map(({ message }) => `Regression: ${message}`),
    ...warnings.map(({ message }) => `Warning: ${message}`),
  ];
  return markup`<p>${inputs.slice(0, LISTED_INPUTS).join(', ')}${more}: ${formatBytes(inputBytes)}, in the ${pointerSize}-bit view, with the ${headerFormat} header.</p>
<p>Scored on ${programsText(report)}. The cheapest to load, ${measurement ? 'as measured' : 'by the estimate'}: <strong>${bestText(report)}</strong>.</p>
${alarms.map((alarm) => markup`<p class="alarm">${alarm}</p>\n`)}`;
}

function notes(report: Comparison): Markup[] {
  return [
    'the floor is a module that holds exactly what the program needs, and no split beats it',
    ...notesOn(report),
  ].map((note) => markup`<p class="note">${note[0].toUpperCase()}${note.slice(1)}.</p>\n`);
}

/** As a POSIX shell reads it. */
const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function provenance({ provenance: { command, bifpack, llvm, producers, processor, inputs } }: Comparison): Markup {
  const facts: [string, Content][] = [
    ['Command', command && markup`<code>${command.map(quoted).join(' ')}</code>`],
    ['bifpack', bifpack],
    ['Measured in', llvm && `LLVM ${llvm}`],
    ['Modules written by', producers.join(', ')],
    ['Processor', processor],
    ...inputs.map(({ name, bytes, sha256 }): [string, Content] => [
      name,
      markup`${formatBytes(bytes)}, SHA-256 <code>${sha256}</code>`,
    ]),
  ];
  return markup`<dl>\n${facts.map(([name, value]) => value && markup`<dt>${name}</dt><dd>${value}</dd>\n`)}</dl>\n`;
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
${notes(report)}<h2>Load time against package size</h2>
<p class="note">Lower and further left is better. The band is the frontier: nothing else is both as small and as quick as a filled dot. A line joins one strategy's settings.${report.measurement && ' A bar is the 95% confidence interval.'}</p>
${tradePlot(report)}<h2>Load cost against section count</h2>
<p class="note">Both axes are logarithmic.</p>
${costPlot(report)}<h2>The spread over programs</h2>
<p class="note">The bar is the median, and the box the middle half. The solid line runs from the 5th to the 95th percentile, and the dotted one to the extremes.</p>
${spreadPlot(report)}<h2>What fills the costliest sections</h2>
<p class="note">A bar is ${report.measurement ? 'the measured time to open and link a section' : "a section's size"}, and they are ranked by that times the share of programs that load them. The coloured parts are the largest definitions, named beneath.</p>
${report.strategies.map((result) => costliest(report, result))}<h2>How this was made</h2>
${provenance(report)}</body>
</html>
`.source;
}

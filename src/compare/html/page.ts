// The comparison as one page that needs no other file. Only the choice of two candidates takes a script.
import { printable } from '../../base/names.js';
import { formatBytes } from '../../base/sizes.js';
import { costOf } from '../figures.js';
import { lossesIn } from '../losses.js';
import type { Comparison, StrategyResult } from '../report.js';
import { bestText, notesOn, programsText, resultsOf } from '../verdict.js';
import type { PairData } from './browser.js';
import { SCRIPT } from './built.js';
import { costPlot, tradePlot } from './cost-plot.js';
import { type Content, type Markup, markup, pageOf } from '../../base/markup.js';
import { colourOf, GRID, INK, MUTED, NARROW_WIDTH, WIDTH } from './plot.js';
import { sectionsPlot } from './sections-plot.js';
import { spreadPlot } from './spread-plot.js';
import { shortTable, table } from './table.js';

const LISTED_INPUTS = 4;

const STYLE = `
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
th[scope=row], th[rowspan] { position: sticky; left: 0; max-width: 40vw; overflow: hidden; text-overflow: ellipsis }
tr:not(.best) th[scope=row], th[rowspan] { background: #fff }
select, button { max-width: 100%; padding: 0.25em 0.5em; font: inherit; color: inherit; background: #fff; border: 1px solid #c5ccd3; border-radius: 5px }
article { margin: 1em 0; padding-top: 0.6em; border-top: 1px solid ${GRID}; font-size: 13px; overflow-wrap: anywhere }
h3 { margin: 0 0 0.3em; font-size: 14px }
article ul { margin: 0; padding-left: 1.3em }
.bars { display: grid; grid-template-columns: 15em minmax(0, 1fr) 19em; gap: 0.15em 1em; align-items: center; font-variant-numeric: tabular-nums }
.bar { display: flex; height: 14px }
.bar i { box-shadow: inset -1px 0 #fff }
.narrow { display: none }
@media (max-width: 640px) {
  body { margin: 1em auto; font-size: 14px }
  h1 { font-size: 1.5em }
  h2 { font-size: 1.2em }
  .wide { display: none }
  .narrow { display: block }
  .bars { grid-template-columns: auto auto; grid-auto-flow: dense }
  .bar { grid-column: span 2 }
  .bar + span { text-align: right }
}
`;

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

const atBothWidths = (plot: (width: number) => Markup) =>
  markup`<div class="wide">${plot(WIDTH)}</div><div class="narrow">${plot(NARROW_WIDTH)}</div>\n`;

function costliest(report: Comparison, result: StrategyResult, isOpen: boolean): Markup {
  return markup`<details${isOpen && ' open'}><summary>${result.label}</summary>
${atBothWidths((width) => sectionsPlot(result.costliestSections, colourOf(report, result), width))}</details>\n`;
}

/** What a reader most likely wants explained: a loss of their own candidate, or else the gap behind the best. */
function firstPairOf(report: Comparison): StrategyResult[] {
  const byCost = report.strategies.toSorted((a, b) => costOf(a.load) - costOf(b.load));
  const runnerUp = byCost.find(({ load }) => costOf(load) > costOf(byCost[0].load));
  return lossesIn(report)[0] ?? [runnerUp ?? report.unsplit, byCost[0]];
}

function pairDataOf(report: Comparison, pair: readonly StrategyResult[]): unknown {
  const results = resultsOf(report);
  const data: PairData = {
    candidates: results.map((it) => ({ label: it.label, perProgram: it.perProgram, colour: colourOf(report, it) })),
    pair: pair.map((result) => results.indexOf(result)),
  };
  const shorten = (_: string, value: unknown) =>
    typeof value === 'number' ? Number(value.toPrecision(7)) : typeof value === 'string' ? printable(value) : value;
  return JSON.parse(JSON.stringify(data, shorten));
}

export function renderHtml(report: Comparison): string {
  const pair = firstPairOf(report);
  const hasFolds = resultsOf(report).some(({ isCrossValidated }) => isCrossValidated);
  const body = markup`<h1>What a program loads from each split</h1>
${summary(report)}
<div class="scrolls wide">${table(report)}</div><div class="scrolls narrow">${shortTable(report)}</div>
${notes(report)}<h2>Load time against package size</h2>
<p class="note">Lower and further left is better. The band is the frontier: nothing else is both as small and as quick as a filled dot. A line joins one strategy's settings. A double line breaks an axis before far values.${report.measurement && ' A bar is the 95% confidence interval.'}</p>
${atBothWidths((width) => tradePlot(report, width))}<h2>Where two candidates differ</h2>
<p><select id="first" aria-label="One candidate"></select> against <select id="second" aria-label="Another"></select></p>
<noscript>This part needs a script. The same figures are in <code>--json</code> and <code>--program-csv</code>.</noscript>
<p id="verdict" aria-live="polite"></p>
<p class="note">The programs that differ most come first. In a bar, grey is the bodies that the program needs, solid parts are its three costliest sections, and the pale part is its other sections.${hasFolds && ' A fold is one of the packages of cross-validation, which learnt from the other programs.'}</p>
<div id="programs"></div>
<button id="more" type="button" hidden>Show more programs</button>
<h2>Load cost against section count</h2>
<p class="note">Both axes are logarithmic.</p>
${atBothWidths((width) => costPlot(report, width))}<h2>The spread over programs</h2>
<p class="note">The bar is the median, and the box the middle half. The solid line runs from the 5th to the 95th percentile, and the dotted one to the extremes.</p>
${atBothWidths((width) => spreadPlot(report, width))}<h2>What fills the costliest sections</h2>
<p class="note">A bar is the ${report.measurement ? 'measured' : 'estimated'} time to open and link a section, and they are ranked by that times the share of programs that load them. The solid parts are the largest definitions, named beneath.</p>
${report.strategies.map((result) => costliest(report, result, result === pair[0]))}<h2>How this was made</h2>
${provenance(report)}`;
  const title = `bifpack compare: ${report.inputs[0]}`;
  return pageOf({ title, style: STYLE, body, script: SCRIPT, data: pairDataOf(report, pair) });
}

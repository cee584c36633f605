// The mean cost of an import against the package's size or its number of sections.
import { formatBytes } from '../../base/sizes.js';
import { costOf } from '../figures.js';
import type { Comparison, StrategyResult } from '../report.js';
import { paramsText, resultsOf } from '../verdict.js';
import { type Box, nearestPointOf, placeLabel, type Point } from './labels.js';
import { type Markup, markup } from '../../base/markup.js';
import {
  bottomAxis,
  breakMark,
  colourOf,
  frame,
  GRID,
  LETTER_WIDTH,
  MUTED,
  numberText,
  shortened,
  sourceOf,
  WIDTH,
} from './plot.js';
import { type Scale, scaleOf, type Spacing } from './scales.js';

const HEIGHT = 440;
const [LEFT, TOP, BOTTOM] = [68, 22, HEIGHT - 52];
const RIGHT_MARGIN = 30;
/** A label may reach this far beyond the grid. */
const OVERHANG = 18;
const DOT_RADIUS = 5;
const CAP = 7;
const FRONTIER = '#cfe8d9';
const LABEL_HEIGHT = 16;
const LONGEST_LABEL = 32;

interface Dot extends Point {
  readonly result: StrategyResult;
  readonly colour: string;
}

/** What the plot has across. */
interface Across {
  readonly description: string;
  readonly title: string;
  readonly valueOf: (result: StrategyResult) => number;
  readonly spacing: Spacing;
  readonly showsFrontier: boolean;
}

function leftAxis(scale: Scale, right: number, title: string): Markup {
  const ticks = scale.ticks.map(
    (tick) => markup`<path d="M${LEFT} ${scale.at(tick)}H${right}" stroke="${GRID}"/>
<text x="${LEFT - 8}" y="${scale.at(tick) + 4}" text-anchor="end" fill="${MUTED}">${numberText(tick)}</text>\n`,
  );
  const mark =
    scale.breakAt !== undefined && breakMark(markup`M${LEFT - 5} ${scale.breakAt - 2}H${right}m0 4H${LEFT - 5}`);
  return markup`${mark}${ticks}<text transform="translate(14 ${(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">${title}</text>\n`;
}

function drawSeries(dots: readonly Dot[], up: Scale, showsFrontier: boolean): Markup {
  const points = dots.toSorted((a, b) => a.x - b.x).map(({ x, y }) => markup`${x},${y} `);
  const circles = dots.map(({ x, y, colour, result: { label, sections, packageBytes, load, isOnFrontier } }) => {
    const tip = `${label}: ${formatBytes(packageBytes)}, ${numberText(sections)} sections, ${numberText(costOf(load))} ms`;
    const interval =
      load.measuredMs &&
      markup`<path class="interval" d="M${x - CAP} ${up.at(load.measuredMs.low)}h${2 * CAP}m${-CAP} 0V${up.at(load.measuredMs.high)}m${-CAP} 0h${2 * CAP}" fill="none" stroke="${colour}"/>`;
    const isHollow = showsFrontier && !isOnFrontier;
    return markup`${interval}<circle cx="${x}" cy="${y}" r="${DOT_RADIUS}" fill="${isHollow ? '#fff' : colour}" stroke="${colour}" stroke-width="1.5"><title>${tip}</title></circle>\n`;
  });
  return markup`<polyline points="${points}" fill="none" stroke="${dots[0].colour}" stroke-width="1.5" opacity="0.6"/>\n${circles}`;
}

/** Steps, since a size between two packages buys only what the smaller one gives. */
function drawFrontier(dots: readonly Dot[], right: number, taken: Box[]): Markup {
  const [first, ...rest] = dots.filter(({ result }) => result.isOnFrontier).sort((a, b) => a.x - b.x);
  [first, ...rest].forEach(({ x, y }, at) => {
    const next = rest[at] ?? { x: right, y };
    taken.push({ x: (x + next.x) / 2, y, width: next.x - x, height: 2 });
    taken.push({ x: next.x, y: (y + next.y) / 2, width: 2, height: Math.abs(next.y - y) });
  });
  const steps = rest.map(({ x, y }) => markup`H${x}V${y}`);
  return markup`<path class="frontier" d="M${first.x} ${first.y}${steps}H${right}" fill="none" stroke="${FRONTIER}" stroke-width="7" stroke-linejoin="round"/>\n`;
}

/** A line joins the values of a strategy's first parameter that has several. */
function seriesOf(dots: readonly Dot[]): Dot[][] {
  const all = dots.map(({ result }) => result.params);
  const names = [...new Set(all.flatMap(Object.keys))];
  const swept = names.find((name) => new Set(all.flatMap((params) => params[name] ?? [])).size > 1) ?? '';
  const keyOf = ({ result }: Dot) => `${result.strategy} ${paramsText({ ...result.params, [swept]: '' })}`;
  return [...new Set(dots.map(keyOf))].map((key) => dots.filter((dot) => keyOf(dot) === key));
}

/** A series is named at its cheapest dot. Its other dots get their settings, after all the names have found room. */
function labelsOf(series: readonly Dot[][], { sizeMatched }: Comparison): [Dot, string][] {
  const named = series.map((dots) => {
    const asked = dots.filter(({ result }) => !sizeMatched.includes(result));
    return (asked.length > 0 ? asked : dots).toSorted((a, b) => b.y - a.y);
  });
  const settings = named.flatMap(([, ...others]) => others.filter(({ result }) => !sizeMatched.includes(result)));
  return [
    ...named.map(([dot]): [Dot, string] => [dot, sizeMatched.includes(dot.result) ? 'auto' : dot.result.label]),
    ...settings.map((dot): [Dot, string] => [
      dot,
      dot.result.label.slice(dot.result.strategy.length).replace(/^(:\s\S+)? /, ''),
    ]),
  ];
}

/** Adds the label to `taken`. */
function drawLabel([dot, label]: [Dot, string], best: string, area: Box, taken: Box[]): Markup | undefined {
  const text = shortened(label, LONGEST_LABEL);
  const letterWidth = LETTER_WIDTH + Number(label === best);
  const box = placeLabel({ x: dot.x, y: dot.y, width: text.length * letterWidth, height: LABEL_HEIGHT }, area, taken);
  if (!box) return undefined;
  taken.push(box);
  const end = nearestPointOf(box, dot);
  const weight = label === best ? 'bold' : 'normal';
  // The estimated width is generous, so the text keeps to the side of its box that faces the dot.
  const anchor = box.x === dot.x ? 'middle' : box.x > dot.x ? 'start' : 'end';
  return markup`<path d="M${dot.x} ${dot.y}L${end.x} ${end.y}" stroke="${dot.colour}" stroke-width="0.7"/>
<text class="label" x="${end.x}" y="${box.y + 4}" text-anchor="${anchor}" font-weight="${weight}" fill="${dot.colour}">${text}</text>\n`;
}

function scatter(
  report: Comparison,
  width: number,
  { description, title, valueOf, spacing, showsFrontier }: Across,
): Markup {
  const results = resultsOf(report);
  const [floor, right] = [costOf(report.floor), width - RIGHT_MARGIN];
  const across = scaleOf(spacing, results.map(valueOf), [LEFT, right]);
  const intervalAround = (time: number) =>
    results.flatMap(({ load: { measuredMs: it } }) => (it?.mean === time ? [it.low, it.high] : []));
  const times = [floor, ...results.map(({ load }) => costOf(load))];
  const up = scaleOf('logarithmic', times, [BOTTOM, TOP], intervalAround);
  const area = {
    x: (LEFT + right + OVERHANG) / 2,
    y: (TOP - OVERHANG + BOTTOM) / 2,
    width: right + OVERHANG - LEFT,
    height: BOTTOM - TOP + OVERHANG,
  };
  const dots = results.map((result) => ({
    result,
    colour: colourOf(report, result),
    x: across.at(valueOf(result)),
    y: up.at(costOf(result.load)),
  }));
  const frontierRank = (own: readonly Dot[]) => Number(own.some(({ result }) => result.isOnFrontier));
  // The first is drawn on top, and a hollow dot must not hide a filled one.
  const series = seriesOf(dots).sort((a, b) => frontierRank(b) - frontierRank(a));

  const floorText = `floor${width < WIDTH ? ':' : ': only what the program needs,'} ${numberText(floor)} ms`;
  const [floorY, floorWidth] = [up.at(floor), floorText.length * LETTER_WIDTH];
  const taken: Box[] = [
    ...dots.map(({ x, y }) => ({ x, y, width: 2 * DOT_RADIUS, height: 2 * DOT_RADIUS })),
    { ...area, y: floorY, height: 2 },
    { x: LEFT + floorWidth / 2, y: floorY - 10, width: floorWidth, height: LABEL_HEIGHT },
  ];
  return frame(width, HEIGHT, description, [
    bottomAxis(across, TOP, BOTTOM, title),
    leftAxis(up, right, `Mean import time, ms (${sourceOf(report)})`),
    showsFrontier && drawFrontier(dots, right, taken),
    markup`<path d="M${LEFT} ${floorY}H${right}" stroke="${MUTED}" stroke-dasharray="5 4"/>
<text x="${LEFT + 6}" y="${floorY - 6}" fill="${MUTED}">${floorText}</text>\n`,
    labelsOf(series, report).map((label) => drawLabel(label, report.best, area, taken)),
    series.map((own) => drawSeries(own, up, showsFrontier)).reverse(),
  ]);
}

export function tradePlot(report: Comparison, width = WIDTH): Markup {
  const isLarge = report.unsplit.packageBytes >= 1e6;
  return scatter(report, width, {
    description: 'Load time against package size',
    title: `Package size, ${isLarge ? 'MB' : 'kB'}`,
    valueOf: ({ packageBytes }) => packageBytes / (isLarge ? 1e6 : 1e3),
    spacing: 'linear',
    showsFrontier: true,
  });
}

export function costPlot(report: Comparison, width = WIDTH): Markup {
  return scatter(report, width, {
    description: 'Load cost against section count',
    title: 'Sections in the package',
    valueOf: ({ sections }) => sections,
    spacing: 'logarithmic',
    showsFrontier: false,
  });
}

// The mean cost of an import against the package's size or its number of sections.
import { formatBytes } from '../../base/sizes.js';
import { costOf } from '../figures.js';
import type { Comparison, StrategyResult } from '../report.js';
import { type Box, nearestPointOf, placeLabel, type Point } from './labels.js';
import { type Markup, markup } from '../../base/markup.js';
import {
  bottomAxis,
  colourOf,
  frame,
  GRID,
  LETTER_WIDTH,
  linearScale,
  logScale,
  MUTED,
  numberText,
  type Scale,
  shortened,
  sourceOf,
  WIDTH,
} from './plot.js';

const HEIGHT = 440;
const [LEFT, RIGHT, TOP, BOTTOM] = [64, WIDTH - 32, 16, HEIGHT - 52];
const AREA: Box = { x: (LEFT + RIGHT) / 2, y: (TOP + BOTTOM) / 2, width: RIGHT - LEFT, height: BOTTOM - TOP };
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
  readonly scale: typeof logScale;
  readonly showsFrontier: boolean;
}

function leftAxis(scale: Scale, title: string): Markup {
  const ticks = scale.ticks.map(
    (tick) => markup`<path d="M${LEFT} ${scale.at(tick)}H${RIGHT}" stroke="${GRID}"/>
<text x="${LEFT - 8}" y="${scale.at(tick) + 4}" text-anchor="end" fill="${MUTED}">${numberText(tick)}</text>\n`,
  );
  return markup`${ticks}<text transform="translate(18 ${AREA.y}) rotate(-90)" text-anchor="middle">${title}</text>\n`;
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
function drawFrontier(dots: readonly Dot[], taken: Box[]): Markup {
  const [first, ...rest] = dots.filter(({ result }) => result.isOnFrontier).sort((a, b) => a.x - b.x);
  [first, ...rest].forEach(({ x, y }, at) => {
    const next = rest[at] ?? { x: RIGHT, y };
    taken.push({ x: (x + next.x) / 2, y, width: next.x - x, height: 2 });
    taken.push({ x: next.x, y: (y + next.y) / 2, width: 2, height: Math.abs(next.y - y) });
  });
  const steps = rest.map(({ x, y }) => markup`H${x}V${y}`);
  return markup`<path class="frontier" d="M${first.x} ${first.y}${steps}H${RIGHT}" fill="none" stroke="${FRONTIER}" stroke-width="7" stroke-linejoin="round"/>\n`;
}

/** Names a series at its cheapest dot, and adds the label to `taken`. */
function drawLabel(dots: readonly Dot[], best: string, taken: Box[]): Markup | undefined {
  const dot = dots.reduce((lowest, next) => (next.y > lowest.y ? next : lowest));
  const text = shortened(dot.result.label, LONGEST_LABEL);
  const box = placeLabel({ x: dot.x, y: dot.y, width: text.length * LETTER_WIDTH, height: LABEL_HEIGHT }, AREA, taken);
  if (!box) return undefined;
  taken.push(box);
  const end = nearestPointOf(box, dot);
  const weight = dot.result.label === best ? 'bold' : 'normal';
  // The estimated width is generous, so the text keeps to the side of its box that faces the dot.
  const anchor = box.x === dot.x ? 'middle' : box.x > dot.x ? 'start' : 'end';
  return markup`<path d="M${dot.x} ${dot.y}L${end.x} ${end.y}" stroke="${dot.colour}" stroke-width="0.7"/>
<text class="label" x="${end.x}" y="${box.y + 4}" text-anchor="${anchor}" font-weight="${weight}" fill="${dot.colour}">${text}</text>\n`;
}

function scatter(report: Comparison, { description, title, valueOf, scale, showsFrontier }: Across): Markup {
  const results = [...report.strategies, report.unsplit];
  const floor = costOf(report.floor);
  const across = scale(results.map(valueOf), LEFT, RIGHT);
  const times = results.flatMap(({ load }) =>
    load.measuredMs ? [load.measuredMs.low, load.measuredMs.high] : costOf(load),
  );
  const up = logScale([floor, ...times], BOTTOM, TOP);
  const dots = results.map((result) => ({
    result,
    colour: colourOf(report, result),
    x: across.at(valueOf(result)),
    y: up.at(costOf(result.load)),
  }));
  const names = [...new Set(results.map(({ strategy }) => strategy))];
  const frontierRank = (own: readonly Dot[]) => Number(own.some(({ result }) => result.isOnFrontier));
  // The first is drawn on top, and a hollow dot must not hide a filled one.
  const series = names
    .map((name) => dots.filter(({ result }) => result.strategy === name))
    .sort((a, b) => frontierRank(b) - frontierRank(a));

  const floorText = `floor: only what the program needs, ${numberText(floor)} ms`;
  const [floorY, floorWidth] = [up.at(floor), floorText.length * LETTER_WIDTH];
  const taken: Box[] = [
    ...dots.map(({ x, y }) => ({ x, y, width: 2 * DOT_RADIUS, height: 2 * DOT_RADIUS })),
    { ...AREA, y: floorY, height: 2 },
    { x: LEFT + floorWidth / 2, y: floorY - 10, width: floorWidth, height: LABEL_HEIGHT },
  ];
  return frame(HEIGHT, description, [
    bottomAxis(across, TOP, BOTTOM, title),
    leftAxis(up, `Mean import time, ms (${sourceOf(report)})`),
    showsFrontier && drawFrontier(dots, taken),
    markup`<path d="M${LEFT} ${floorY}H${RIGHT}" stroke="${MUTED}" stroke-dasharray="5 4"/>
<text x="${LEFT + 6}" y="${floorY - 6}" fill="${MUTED}">${floorText}</text>\n`,
    series.map((own) => drawLabel(own, report.best, taken)),
    series.map((own) => drawSeries(own, up, showsFrontier)).reverse(),
  ]);
}

export function tradePlot(report: Comparison): Markup {
  const isLarge = report.unsplit.packageBytes >= 1e6;
  return scatter(report, {
    description: 'Load time against package size',
    title: `Package size, ${isLarge ? 'MB' : 'kB'}`,
    valueOf: ({ packageBytes }) => packageBytes / (isLarge ? 1e6 : 1e3),
    scale: linearScale,
    showsFrontier: true,
  });
}

export function costPlot(report: Comparison): Markup {
  return scatter(report, {
    description: 'Load cost against section count',
    title: 'Sections in the package',
    valueOf: ({ sections }) => sections,
    scale: logScale,
    showsFrontier: false,
  });
}

// The mean cost of an import against the number of sections, with a line through each strategy's section sizes.
import type { Comparison, LoadFigures, StrategyResult } from '../report.js';
import { type Box, nearestPointOf, placeLabel, type Point } from './labels.js';
import { type Markup, markup } from './markup.js';
import {
  bottomAxis,
  colourOf,
  frame,
  GRID,
  LETTER_WIDTH,
  logScale,
  MUTED,
  numberText,
  type Scale,
  shortened,
  WIDTH,
} from './plot.js';

const HEIGHT = 440;
const [LEFT, RIGHT, TOP, BOTTOM] = [64, WIDTH - 32, 16, HEIGHT - 52];
const AREA: Box = { x: (LEFT + RIGHT) / 2, y: (TOP + BOTTOM) / 2, width: RIGHT - LEFT, height: BOTTOM - TOP };
const DOT_RADIUS = 5;
const LABEL_HEIGHT = 16;
const LONGEST_LABEL = 32;

interface Dot extends Point {
  readonly result: StrategyResult;
  readonly colour: string;
}

function costOf({ measuredMs, estimatedMs }: LoadFigures): number {
  return (measuredMs ?? estimatedMs).mean;
}

function leftAxis(scale: Scale, title: string): Markup {
  const ticks = scale.ticks.map(
    (tick) => markup`<path d="M${LEFT} ${scale.at(tick)}H${RIGHT}" stroke="${GRID}"/>
<text x="${LEFT - 8}" y="${scale.at(tick) + 4}" text-anchor="end" fill="${MUTED}">${numberText(tick)}</text>\n`,
  );
  return markup`${ticks}<text transform="translate(18 ${AREA.y}) rotate(-90)" text-anchor="middle">${title}</text>\n`;
}

function drawSeries(dots: readonly Dot[]): Markup {
  const points = dots.toSorted((a, b) => a.x - b.x).map(({ x, y }) => markup`${x},${y} `);
  const circles = dots.map(({ x, y, colour, result: { label, sections, load } }) => {
    const tip = `${label}: ${numberText(sections)} sections, ${numberText(costOf(load))} ms`;
    return markup`<circle cx="${x}" cy="${y}" r="${DOT_RADIUS}" fill="${colour}" stroke="#fff"><title>${tip}</title></circle>\n`;
  });
  return markup`<polyline points="${points}" fill="none" stroke="${dots[0].colour}" stroke-width="1.5" opacity="0.6"/>\n${circles}`;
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

export function costPlot(report: Comparison): Markup {
  const results = [...report.strategies, report.unsplit];
  const floor = costOf(report.floor);
  const across = logScale(
    results.map(({ sections }) => sections),
    LEFT,
    RIGHT,
  );
  const up = logScale([floor, ...results.map(({ load }) => costOf(load))], BOTTOM, TOP);
  const dots = results.map((result) => ({
    result,
    colour: colourOf(report, result),
    x: across.at(result.sections),
    y: up.at(costOf(result.load)),
  }));
  const names = [...new Set(results.map(({ strategy }) => strategy))];
  const series = names.map((name) => dots.filter(({ result }) => result.strategy === name));

  const floorText = `floor: only what the program needs, ${numberText(floor)} ms`;
  const [floorY, floorWidth] = [up.at(floor), floorText.length * LETTER_WIDTH];
  const taken: Box[] = [
    ...dots.map(({ x, y }) => ({ x, y, width: 2 * DOT_RADIUS, height: 2 * DOT_RADIUS })),
    { ...AREA, y: floorY, height: 2 },
    { x: LEFT + floorWidth / 2, y: floorY - 10, width: floorWidth, height: LABEL_HEIGHT },
  ];
  const source = report.measurement ? `measured in LLVM ${report.measurement.llvm}` : 'estimated';
  return frame(HEIGHT, 'Load cost against section count', [
    bottomAxis(across, TOP, BOTTOM, 'Sections in the package'),
    leftAxis(up, `Mean import time, ms (${source})`),
    markup`<path d="M${LEFT} ${floorY}H${RIGHT}" stroke="${MUTED}" stroke-dasharray="5 4"/>
<text x="${LEFT + 6}" y="${floorY - 6}" fill="${MUTED}">${floorText}</text>\n`,
    series.map((own) => drawLabel(own, report.best, taken)),
    series.map(drawSeries).reverse(),
  ]);
}

// What the plots share: a frame, axes and colours. Each plot is a whole SVG file, with no outside styles.
import type { Comparison, StrategyResult } from '../report.js';
import { type Content, type Markup, markup } from '../../base/markup.js';

export const WIDTH = 880;
export const INK = '#1f2328';
export const MUTED = '#656d76';
export const GRID = '#e4e7eb';
/** A generous mean, since a plot cannot measure its text. */
export const LETTER_WIDTH = 7.5;

/** After Okabe and Ito, for readers who are colour-blind. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#b8860b', '#3a9fd8', '#6a3d9a', '#1f2328'];
/** Keeps a time of zero on a logarithmic axis. */
const SMALLEST = 1e-3;
const MOST_TICKS = 12;

export interface Scale {
  readonly at: (value: number) => number;
  readonly ticks: readonly number[];
}

/** Spans the values, from one round number to another, between two coordinates. */
export function logScale(values: readonly number[], start: number, end: number): Scale {
  const least = Math.max(SMALLEST, Math.min(...values));
  const most = Math.max(least, ...values);
  const firstPower = Math.floor(Math.log10(least));
  const powerCount = Math.floor(Math.log10(most)) - firstPower + 2;
  const roundNumbers = (steps: number[]) => {
    const powers = Array.from({ length: powerCount }, (_, power) => firstPower + power);
    const all = powers.flatMap((power) => steps.map((step) => Number(`${step}e${power}`)));
    return all.filter((_, at) => (all[at + 1] ?? Infinity) > least && (all[at - 1] ?? 0) <= most);
  };
  const fine = roundNumbers([1, 2, 5]);
  const bounds = [fine[0], fine[fine.length - 1]];
  const ticks =
    fine.length <= MOST_TICKS ? fine : roundNumbers([1]).filter((tick) => tick >= bounds[0] && tick <= bounds[1]);
  const [low, high] = bounds.map(Math.log10);
  return {
    ticks,
    at: (value) => start + ((Math.log10(Math.max(value, bounds[0])) - low) / (high - low)) * (end - start),
  };
}

/** For values that lie close together. It need not start at zero, and has no value on an edge. */
export function linearScale(values: readonly number[], start: number, end: number): Scale {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  // No step is finer than the three digits that a tick shows.
  const finest = Math.max((most - least) / (MOST_TICKS - 4), most / 50);
  const power = 10 ** Math.floor(Math.log10(finest));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= finest) ?? 10);
  const [first, last] = [Math.ceil(least / step) - 1, Math.floor(most / step) + 1];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, tick) => (first + tick) * step),
    at: (value) => start + ((value / step - first) / (last - first)) * (end - start),
  };
}

export function sourceOf({ measurement }: Comparison): string {
  return measurement ? `measured in LLVM ${measurement.llvm}` : 'estimated';
}

export function numberText(value: number): string {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export function shortened(text: string, length: number): string {
  const letters = [...text];
  return letters.length <= length ? text : `${letters.slice(0, length - 1).join('')}…`;
}

/** Upright grid lines, with their numbers and the axis's title beneath. */
export function bottomAxis(scale: Scale, top: number, bottom: number, title: string): Markup {
  const ticks = scale.ticks.map(
    (tick) => markup`<path d="M${scale.at(tick)} ${top}V${bottom}" stroke="${GRID}"/>
<text x="${scale.at(tick)}" y="${bottom + 21}" text-anchor="middle" fill="${MUTED}">${numberText(tick)}</text>\n`,
  );
  return markup`${ticks}<text x="${WIDTH / 2}" y="${bottom + 42}" text-anchor="middle">${title}</text>\n`;
}

export function frame(height: number, description: string, content: Content): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${description}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${INK}">
<rect width="${WIDTH}" height="${height}" fill="#fff"/>
${content}</svg>\n`;
}

/** One colour for a strategy, at every section size and in every plot. */
export function colourOf({ strategies }: Comparison, result: StrategyResult): string {
  const place = [...new Set(strategies.map(({ strategy }) => strategy))].indexOf(result.strategy);
  return place < 0 ? MUTED : COLOURS[place % COLOURS.length];
}

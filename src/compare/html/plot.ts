// What the plots share: a frame, axes and colours. Each plot is a whole SVG file, with no outside styles.
import type { Comparison, StrategyResult } from '../report.js';
import { type Content, type Markup, markup } from '../../base/markup.js';
import type { Scale } from './scales.js';

export const WIDTH = 880;
/** For a phone, where the wide plots would shrink until their text could not be read. */
export const NARROW_WIDTH = 368;
export const INK = '#1f2328';
export const MUTED = '#656d76';
export const GRID = '#e4e7eb';
/** A generous mean, since a plot cannot measure its text. */
export const LETTER_WIDTH = 7.5;

/** After Okabe and Ito, for readers who are colour-blind. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#b8860b', '#3a9fd8', '#6a3d9a', '#1f2328'];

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

export const breakMark = (path: Markup) =>
  markup`<path class="break" d="${path}" fill="none" stroke="${MUTED}" stroke-width="0.6" stroke-dasharray="2 2"><title>The axis is broken here</title></path>\n`;

/** Upright grid lines, with their numbers and the axis's title beneath. */
export function bottomAxis(scale: Scale, top: number, bottom: number, title: string): Markup {
  const { at, breakAt } = scale;
  const middle = (at(scale.ticks[0]) + at(scale.ticks[scale.ticks.length - 1])) / 2;
  const ticks = scale.ticks.map(
    (tick) => markup`<path d="M${scale.at(tick)} ${top}V${bottom}" stroke="${GRID}"/>
<text x="${scale.at(tick)}" y="${bottom + 21}" text-anchor="middle" fill="${MUTED}">${numberText(tick)}</text>\n`,
  );
  const mark = breakAt !== undefined && breakMark(markup`M${breakAt - 2} ${top}V${bottom + 5}m4 0V${top}`);
  return markup`${mark}${ticks}<text x="${middle}" y="${bottom + 42}" text-anchor="middle">${title}</text>\n`;
}

export function frame(width: number, height: number, description: string, content: Content): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="${description}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${INK}">
<rect width="${width}" height="${height}" fill="#fff"/>
${content}</svg>\n`;
}

/** One colour for a strategy, at every section size and in every plot. */
export function colourOf({ strategies, sizeMatched }: Comparison, result: StrategyResult): string {
  const place = [...new Set([...strategies, ...sizeMatched].map(({ strategy }) => strategy))].indexOf(result.strategy);
  return place < 0 ? MUTED : COLOURS[place % COLOURS.length];
}

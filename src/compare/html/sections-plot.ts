// A candidate's costliest sections as bars, each divided among its largest definitions.
import { type Markup, markup } from '../../base/markup.js';
import { printable } from '../../base/names.js';
import { formatBytes } from '../../base/sizes.js';
import { nameText, sectionName } from '../differences.js';
import type { CostlySection } from '../report.js';
import { frame, LETTER_WIDTH, MUTED, numberText, shortened, WIDTH } from './plot.js';

const MARGIN = 4;
const ROW_HEIGHT = 58;
const BAR_HEIGHT = 14;
/** Kept free for the figure beside the longest bar. */
const FIGURE_WIDTH = 70;
const SMALL_LETTER_WIDTH = 6.8;

const timeOf = ({ measuredMs, estimatedMs }: CostlySection) => measuredMs ?? estimatedMs;

function drawSection(section: CostlySection, y: number, length: number, colour: string, width: number): Markup {
  const { bytes, definitions, loadedBy, largest } = section;
  // Definitions are measured in the input, where they may be larger than in the section.
  const total = Math.max(
    bytes,
    largest.reduce((sum, definition) => sum + definition.bytes, 0),
  );
  let x = MARGIN;
  const parts = largest.map((definition) => {
    const [start, own] = [x, (length * definition.bytes) / total];
    x += own;
    return markup`<rect x="${start}" y="${y + 19}" width="${own}" height="${BAR_HEIGHT}" fill="${colour}" stroke="#fff" stroke-width="0.5"><title>${definition.name}: ${formatBytes(definition.bytes)}</title></rect>\n`;
  });
  const share = `${numberText(100 * loadedBy)}%`;
  const long = `${formatBytes(bytes)}, ${numberText(definitions)} ${definitions === 1 ? 'definition' : 'definitions'}, loaded by ${share} of programs`;
  const fits = (long.length + sectionName(section).length + 2) * LETTER_WIDTH <= width;
  const names = largest.map(({ name }) => printable(nameText(name))).join(', ') || 'an empty entry section';
  return markup`<text x="${MARGIN}" y="${y + 13}">${sectionName(section)}: <tspan fill="${MUTED}">${fits ? long : `${formatBytes(bytes)}, in ${share}`}</tspan></text>
<rect x="${MARGIN}" y="${y + 19}" width="${length}" height="${BAR_HEIGHT}" fill="${colour}" opacity="0.3"/>
${parts}<text x="${MARGIN + length + 6}" y="${y + 31}" font-size="12">${numberText(timeOf(section))} ms</text>
<text x="${MARGIN}" y="${y + 47}" font-family="monospace" font-size="11" fill="${MUTED}">${shortened(names, Math.floor((width - 2 * MARGIN) / SMALL_LETTER_WIDTH))}</text>\n`;
}

export function sectionsPlot(sections: readonly CostlySection[], colour: string, width = WIDTH): Markup {
  const scale = (width - MARGIN - FIGURE_WIDTH) / Math.max(Number.MIN_VALUE, ...sections.map(timeOf));
  const rows = sections.map((section, row) =>
    drawSection(section, MARGIN + row * ROW_HEIGHT, scale * timeOf(section), colour, width),
  );
  return frame(width, MARGIN + sections.length * ROW_HEIGHT, 'What fills the costliest sections', rows);
}

// A strategy's costliest sections as bars, each divided among its largest definitions.
import { formatBytes } from '../../base/sizes.js';
import { printable } from '../../base/names.js';
import type { CostlySection } from '../report.js';
import { type Markup, markup } from '../../base/markup.js';
import { frame, GRID, LETTER_WIDTH, MUTED, numberText, shortened, WIDTH } from './plot.js';

const [LEFT, RIGHT, TOP] = [220, WIDTH - 280, 6];
const ROW_HEIGHT = 44;
const BAR_HEIGHT = 16;
const LONGEST_NAME = 44;
const LONGEST_LINE = Math.floor((WIDTH - LEFT) / LETTER_WIDTH);

function drawSection(section: CostlySection, y: number, length: number, colour: string): Markup {
  const { id, bytes, definitions, loadedBy, largest, measuredMs } = section;
  const time = measuredMs !== undefined && `${numberText(measuredMs)} ms, `;
  // Definitions are measured in the input, where they may be larger than in the section.
  const total = Math.max(
    bytes,
    largest.reduce((sum, definition) => sum + definition.bytes, 0),
  );
  let x = LEFT;
  const parts = largest.map((definition) => {
    const [start, width] = [x, (length * definition.bytes) / total];
    x += width;
    return markup`<rect x="${start}" y="${y}" width="${width}" height="${BAR_HEIGHT}" fill="${colour}" stroke="#fff" stroke-width="0.5"><title>${definition.name}: ${formatBytes(definition.bytes)}</title></rect>\n`;
  });
  const names = largest.map(({ name }) => shortened(printable(name) || '(unnamed)', LONGEST_NAME)).join(', ');
  return markup`<text x="${LEFT - 12}" y="${y + 12}" text-anchor="end">section ${id}</text>
<text x="${LEFT - 12}" y="${y + 30}" text-anchor="end" font-size="11" fill="${MUTED}">loaded by ${numberText(100 * loadedBy)}% of programs</text>
<rect x="${LEFT}" y="${y}" width="${length}" height="${BAR_HEIGHT}" fill="${GRID}"/>
${parts}<text x="${LEFT + length + 8}" y="${y + 12}">${time}${formatBytes(bytes)}, ${numberText(definitions)} ${definitions === 1 ? 'definition' : 'definitions'}</text>
<text x="${LEFT}" y="${y + 30}" font-family="monospace" font-size="11" fill="${MUTED}">${shortened(names, LONGEST_LINE)}</text>\n`;
}

export function sectionsPlot(sections: readonly CostlySection[], colour: string): Markup {
  const lengthOf = ({ measuredMs, bytes }: CostlySection) => measuredMs ?? bytes;
  const longest = Math.max(Number.MIN_VALUE, ...sections.map(lengthOf));
  const rows = sections.map((section, row) =>
    drawSection(section, TOP + row * ROW_HEIGHT, ((RIGHT - LEFT) * lengthOf(section)) / longest, colour),
  );
  return frame(TOP + sections.length * ROW_HEIGHT, 'What fills the costliest sections', rows);
}

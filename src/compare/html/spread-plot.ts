// How the time varies over the programs: a box plot for each strategy.
import type { Comparison, LoadFigures } from '../report.js';
import { resultsOf } from '../verdict.js';
import { type Markup, markup } from '../../base/markup.js';
import { bottomAxis, colourOf, frame, MUTED, numberText, shortened, sourceOf, WIDTH } from './plot.js';
import { logScale } from './scales.js';

const TOP = 8;
const AXIS_HEIGHT = 52;
const LONGEST_LABEL = 28;
const PERCENTILE_STEP = 5;

const percentilesOf = (load: LoadFigures) => load.measuredPercentilesMs ?? load.percentilesMs;

export function spreadPlot(report: Comparison, width = WIDTH): Markup {
  // A narrow plot has each label above its box.
  const isNarrow = width < WIDTH;
  const [left, right, rowHeight] = isNarrow ? [20, width - 20, 40] : [230, width - 32, 26];
  const rows = [
    ...resultsOf(report).map((result) => ({ ...result, colour: colourOf(report, result) })),
    { label: 'floor', load: report.floor, colour: MUTED },
  ];
  const scale = logScale(
    rows.flatMap(({ load }) => percentilesOf(load)),
    left,
    right,
  );
  const bottom = TOP + rows.length * rowHeight;
  const boxes = rows.map(({ label, load, colour }, row) => {
    const y = TOP + (row + 1) * rowHeight - 13;
    const at = (percent: number) => scale.at(percentilesOf(load)[percent / PERCENTILE_STEP]);
    const { median, p95 } = load.measuredMs ?? load.estimatedMs;
    return markup`<g><title>${label}: median ${numberText(median)} ms, 95th percentile ${numberText(p95)} ms</title>
<text x="${isNarrow ? left : left - 12}" y="${isNarrow ? y - 12 : y + 4}" text-anchor="${isNarrow ? 'start' : 'end'}">${shortened(label, LONGEST_LABEL)}</text>
<path d="M${at(0)} ${y}H${at(100)}" stroke="${colour}" stroke-dasharray="2 3"/>
<path d="M${at(5)} ${y}H${at(95)}" stroke="${colour}" stroke-width="2"/>
<rect x="${at(25)}" y="${y - 7}" width="${at(75) - at(25)}" height="14" fill="${colour}" opacity="0.45"/>
<path d="M${at(50)} ${y - 9}v18" stroke="${colour}" stroke-width="3"/></g>\n`;
  });
  return frame(width, bottom + AXIS_HEIGHT, 'The spread of load cost over programs', [
    bottomAxis(scale, TOP, bottom, `Import time, ms (${sourceOf(report)})`),
    boxes,
  ]);
}

// How the time varies over the programs: a box plot for each strategy.
import type { Comparison, LoadFigures } from '../report.js';
import { type Markup, markup } from '../../base/markup.js';
import { bottomAxis, colourOf, frame, logScale, MUTED, numberText, shortened, sourceOf, WIDTH } from './plot.js';

const [LEFT, RIGHT, TOP] = [220, WIDTH - 32, 8];
const ROW_HEIGHT = 26;
const AXIS_HEIGHT = 52;
const LONGEST_LABEL = 28;
const PERCENTILE_STEP = 5;

const percentilesOf = (load: LoadFigures) => load.measuredPercentilesMs ?? load.percentilesMs;

export function spreadPlot(report: Comparison): Markup {
  const rows = [
    ...[...report.strategies, report.unsplit].map((result) => ({ ...result, colour: colourOf(report, result) })),
    { label: 'floor', load: report.floor, colour: MUTED },
  ];
  const scale = logScale(
    rows.flatMap(({ load }) => percentilesOf(load)),
    LEFT,
    RIGHT,
  );
  const bottom = TOP + rows.length * ROW_HEIGHT;
  const boxes = rows.map(({ label, load, colour }, row) => {
    const y = TOP + (row + 0.5) * ROW_HEIGHT;
    const at = (percent: number) => scale.at(percentilesOf(load)[percent / PERCENTILE_STEP]);
    const { median, p95 } = load.measuredMs ?? load.estimatedMs;
    return markup`<g><title>${label}: median ${numberText(median)} ms, 95th percentile ${numberText(p95)} ms</title>
<text x="${LEFT - 12}" y="${y + 4}" text-anchor="end">${shortened(label, LONGEST_LABEL)}</text>
<path d="M${at(0)} ${y}H${at(100)}" stroke="${colour}" stroke-dasharray="2 3"/>
<path d="M${at(5)} ${y}H${at(95)}" stroke="${colour}" stroke-width="2"/>
<rect x="${at(25)}" y="${y - 7}" width="${at(75) - at(25)}" height="14" fill="${colour}" opacity="0.45"/>
<path d="M${at(50)} ${y - 9}v18" stroke="${colour}" stroke-width="3"/></g>\n`;
  });
  return frame(bottom + AXIS_HEIGHT, 'The spread of load cost over programs', [
    bottomAxis(scale, TOP, bottom, `Import time of one program, ms (${sourceOf(report)})`),
    boxes,
  ]);
}

import type { Comparison } from '../report.js';
import { costPlot, tradePlot } from './cost-plot.js';
import { colourOf } from './plot.js';
import { sectionsPlot } from './sections-plot.js';
import { spreadPlot } from './spread-plot.js';

const LONGEST_STEM = 60;

/** Each plot of the page as an SVG file, by the file's name. */
export function renderPlots(report: Comparison): Record<string, string> {
  const costliest = report.strategies.map((result, at) => {
    const stem = (result.label.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-').slice(-LONGEST_STEM);
    return [`costliest-${at + 1}-${stem}.svg`, sectionsPlot(result.costliestSections, colourOf(report, result)).source];
  });
  return {
    'time-against-size.svg': tradePlot(report).source,
    'time-against-sections.svg': costPlot(report).source,
    'spread.svg': spreadPlot(report).source,
    ...Object.fromEntries(costliest),
  };
}

// What a program needs around `compare`: its workloads read, and its reports drawn.
import { usageError } from '../base/diagnostics.js';
import { renderCsv, renderProgramCsv } from '../compare/csv.js';
import { renderHtml } from '../compare/html/page.js';
import { renderPlots } from '../compare/html/plots.js';
import type { Comparison } from '../compare/report.js';
import { type Input, withFiles } from '../files/files.js';
import { parseWorkload, type Program } from '../formats/workload.js';
import { checkOptions } from '../options/check.js';

/** Reads a workload in any form that `--workload` takes. A table without a title line counts as `program,builtin`. */
export function readWorkload(input: Input): Program[] {
  const { name, text } = withFiles((files) => files.text(input, 'workload'));
  return parseWorkload(text, name).map(({ name, calls, weight }) => ({ name, calls, ...(weight && { weight }) }));
}

function checked(report: Comparison): Comparison {
  if (Array.isArray(report?.sizeMatched) && Array.isArray(report.unsplit?.perProgram)) return report;
  throw usageError('a report must come from compare() or `bifpack compare --json`, of release 0.2.0 or later');
}

/** The page that `compare --html` writes. */
export function comparisonPage(report: Comparison): string {
  return renderHtml(checked(report));
}

/** What `compare --csv` writes, or with `perProgram`, `--program-csv`. */
export function comparisonCsv(report: Comparison, options: { readonly perProgram?: boolean } = {}): string {
  const { perProgram } = checkOptions({ perProgram: { kind: 'switch' } } as const, options);
  return (perProgram ? renderProgramCsv : renderCsv)(checked(report));
}

/** The files that `compare --svg` writes, by their names. */
export function comparisonPlots(report: Comparison): Record<string, string> {
  return renderPlots(checked(report));
}

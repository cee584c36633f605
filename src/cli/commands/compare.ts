import { compareToFiles } from '../../jobs/compare.js';
import type { StrategyChoice } from '../../jobs/strategy.js';
import { renderCsv } from '../../compare/csv.js';
import type { Comparison, LoadFigures } from '../../compare/report.js';
import { usageError } from '../../base/diagnostics.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, LIBRARY_OPTIONS, MAINS_POSITIONAL, VIEW_OPTION } from '../shared-options.js';
import { formatBytes, formatTable, note, print, printJson, printRaw, warn } from '../terminal.js';
import { SPLIT_OPTIONS } from './pack.js';

function describe(report: Comparison): string[] {
  const { floor, measurement } = report;
  const loadCells = ({ sections, symbols, bytes, estimatedMs, measuredMs }: LoadFigures) => [
    sections.mean.toFixed(1),
    symbols.mean.toFixed(0),
    formatBytes(bytes.mean),
    ...[estimatedMs.mean, estimatedMs.median, estimatedMs.p95].map((time) => time.toFixed(2)),
    `${(estimatedMs.mean / floor.estimatedMs.mean).toFixed(1)}x`,
    ...(measuredMs ? [measuredMs.mean.toFixed(2)] : []),
  ];
  const rows = [...report.strategies, report.unsplit].map((result) => [
    `${result.label}${result.isCrossValidated ? ' *' : ''}`,
    result.sections,
    formatBytes(result.packageBytes),
    formatBytes(result.headerBytes),
    result.packMs.toFixed(0),
    '|',
    ...loadCells(result.load),
  ]);
  const headings = ['strategy', '>sections', '>package', '>header', '>pack ms', '|', '>sections', '>symbols', '>bytes'];
  const times = ['>mean ms', '>median', '>p95', '>floor', ...(measurement ? ['>measured'] : [])];
  return [
    `${report.programs} programs of ${report.workload ?? 'one builtin each'}, ${report.pointerSize}-bit view; right of the bar is what one loads`,
    '',
    ...formatTable([...headings, ...times], [...rows, ['floor', '', '', '', '', '|', ...loadCells(floor)]]),
    '',
    ...(report.strategies.some((result) => result.isCrossValidated)
      ? ['* scored on programs that it did not learn from']
      : []),
    measurement
      ? `measured in LLVM ${measurement.llvm} on ${measurement.programs} programs`
      : 'times are estimates; --measure times them in LLVM',
    `best: ${report.best}`,
  ];
}

export default defineCommand({
  describe: 'Split a library in several ways, and show what programs would load from each',
  positionals: MAINS_POSITIONAL,
  options: {
    strategy: {
      ...SPLIT_OPTIONS.strategy,
      array: true,
      describe: 'Built-in strategies or .mjs files [default: all built-in]',
    },
    'section-size': { type: 'number', array: true, describe: 'Try each strategy at these section sizes' },
    'section-bytes': SPLIT_OPTIONS['section-bytes'],
    'size-limit': SPLIT_OPTIONS['size-limit'],
    workload: { type: 'string', describe: 'The programs to score by [default: each builtin alone]' },
    'header-format': SPLIT_OPTIONS['header-format'],
    measure: { type: 'boolean', describe: "Also time real imports; needs a C++ compiler and LLVM's headers" },
    'llvm-config': { type: 'string', describe: 'The llvm-config of the LLVM to measure with' },
    csv: { type: 'string', mayBeEmpty: true, describe: 'Print the result as CSV, or write it to this file' },
    html: { type: 'string', describe: 'Write a page with plots to this file' },
    ...JSON_OPTION,
    ...VIEW_OPTION,
    ...LIBRARY_OPTIONS,
  },
  examples: [
    ['main.bc --size32 size32.bc --size64 size64.bc --workload kernels.jsonl', 'Every strategy, on your own programs'],
    ['libclc.bc --measure --html report.html', 'Times from your own LLVM, with plots'],
    ['libclc.bc --strategy sequential family --section-size 10 100 1000 --csv', 'Two strategies at three sizes'],
  ],
  run({ inputs, json, csv, strategy, ...options }, files) {
    if (json && csv === '') throw usageError('--json and --csv cannot both print; give --csv a file');
    const report = compareToFiles(files, inputs, {
      ...options,
      csv,
      strategy: strategy as StrategyChoice[] | undefined,
    });
    warn(report.warnings);
    if (report.workload === null) note('note: no --workload was given, so every builtin alone stands for a program');
    if (json) printJson(report);
    else if (csv === '') printRaw(renderCsv(report));
    else print(describe(report));
  },
});

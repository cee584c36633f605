import { compareToFiles } from '../../jobs/compare.js';
import type { StrategyChoice } from '../../jobs/strategy.js';
import { renderCsv } from '../../compare/csv.js';
import type { Comparison, Interval, LoadFigures } from '../../compare/report.js';
import { bestText, marginText, notesOn, programsText } from '../../compare/verdict.js';
import { usageError } from '../../base/diagnostics.js';
import { STRATEGIES } from '../../strategy/built-in.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, LIBRARY_OPTIONS, MAINS_POSITIONAL, VIEW_OPTION } from '../shared-options.js';
import { formatBytes, formatTable, note, print, printJson, printRaw, warn } from '../terminal.js';
import { SPLIT_OPTIONS } from './pack.js';

const intervalText = (figure: Interval, unit = '') =>
  `${figure.mean.toFixed(2)}${unit} ${marginText(figure).padStart(6)}`;

function describe(report: Comparison): string[] {
  const { floor, measurement } = report;
  const loadCells = ({ sections, symbols, bytes, estimatedMs, measuredMs, measuredOverFloor }: LoadFigures) => [
    sections.mean.toFixed(1),
    symbols.mean.toFixed(0),
    formatBytes(bytes.mean),
    ...[estimatedMs.mean, estimatedMs.median, estimatedMs.p95].map((time) => time.toFixed(2)),
    `${(estimatedMs.mean / floor.estimatedMs.mean).toFixed(1)}x`,
    ...(measuredMs && measuredOverFloor ? [intervalText(measuredMs), intervalText(measuredOverFloor, 'x')] : []),
  ];
  const rows = [...report.strategies, report.unsplit].map((result) => [
    `${result.label}${result.isCrossValidated ? ' *' : ''}`,
    result.sections,
    formatBytes(result.packageBytes),
    ...(result.kind === 'package' ? ['', ''] : [formatBytes(result.headerBytes), result.packMs.toFixed(0)]),
    '|',
    ...loadCells(result.load),
  ]);
  const headings = [
    ...['strategy', '>sections', '>package', '>header', '>pack ms', '|', '>sections', '>symbols', '>bytes'],
    ...['>mean ms', '>median', '>p95', '>floor', ...(measurement ? ['>measured ms', '>measured floor'] : [])],
  ];
  const failed = report.failures.map(({ label }) => headings.map((_, column) => [label, 'failed'][column] ?? ''));
  rows.splice(-1, 0, ...failed);
  return [
    `${programsText(report)}, ${report.pointerSize}-bit view; right of the bar is what one loads`,
    '',
    ...formatTable(headings, [...rows, ['floor', '', '', '', '', '|', ...loadCells(floor)]]),
    '',
    ...notesOn(report),
    ...(report.regressions?.length === 0 ? ['nothing is worse than in the baseline by more than is allowed'] : []),
    `best: ${bestText(report)}`,
  ];
}

export default defineCommand({
  describe: 'Split a library in several ways, and show what programs would load from each',
  positionals: { inputs: { ...MAINS_POSITIONAL.inputs, optional: true } },
  options: {
    strategy: {
      ...SPLIT_OPTIONS.strategy,
      array: true,
      describe: 'Built-in strategies or .mjs files [default: all built-in]',
    },
    plan: { type: 'string', array: true, describe: 'Also score these plans' },
    package: { type: 'string', array: true, describe: "Also score these packages, bifpack's or IGC's" },
    'section-size': { type: 'number', array: true, describe: 'Try each strategy at these section sizes' },
    'section-bytes': { type: 'number', array: true, describe: 'Try the strategy size at these bytes in a section' },
    'size-limit': { type: 'number', array: true, describe: 'Try each strategy at these size limits [default: 1.5]' },
    workload: { type: 'string', describe: 'The programs to learn from and score by [default: each builtin alone]' },
    'test-workload': { type: 'string', describe: 'Score by these programs instead, which no strategy sees' },
    'header-format': SPLIT_OPTIONS['header-format'],
    measure: { type: 'boolean', describe: "Also time real imports; needs a C++ compiler and LLVM's headers" },
    'measure-time': {
      type: 'number',
      describe: 'Seconds to measure for, unless the times settle sooner [default: 30]',
    },
    'llvm-config': { type: 'string', describe: 'The llvm-config of the LLVM to measure with' },
    baseline: { type: 'string', describe: 'Exit with 1 if a candidate is larger or slower than in this --json report' },
    'max-regression': { type: 'number', describe: 'The percentage by which it may be worse [default: 0]' },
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
    ['libclc.bc --workload ours.jsonl --test-workload theirs.jsonl', 'How splits hold on other programs'],
    ['--package old.bifbc new.bifbc --workload kernels.jsonl', 'Two finished packages'],
    ['libclc.bc --strategy auto --baseline report.json --max-regression 5', 'A gate for CI'],
  ],
  run({ inputs = [], json, csv, strategy, ...options }, files) {
    if (json && csv === '') throw usageError('--json and --csv cannot both print; give --csv a file');
    const chosen = { ...options, csv, strategy: strategy as StrategyChoice[] | undefined };
    const report = compareToFiles(files, inputs, chosen, ['bifpack', ...process.argv.slice(2)]);
    const { failures, regressions = [] } = report;
    // A built-in strategy that nobody named may well not suit a library. Any other was asked for.
    const isAskedFor = ({ label }: { label: string }) =>
      strategy !== undefined || !STRATEGIES.some((name) => label.split(' ')[0] === name);
    warn(report.warnings);
    if (report.workload === null && report.testWorkload === null)
      note('note: no --workload was given, so every builtin alone stands for a program');
    if (json) printJson(report);
    else if (csv === '') printRaw(renderCsv(report));
    else print(describe(report));
    for (const failure of failures) {
      const { label, message, code, file } = failure;
      note(`${isAskedFor(failure) ? 'error' : 'warning'}: ${file === label ? '' : `${label}: `}${message} [${code}]`);
    }
    for (const { message } of regressions) note(`regression: ${message}`);
    return failures.some(isAskedFor) || regressions.length > 0 ? 1 : 0;
  },
});

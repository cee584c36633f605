import { mkdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { type ByteSource, read } from '../base/byte-source.js';
import { usageError } from '../base/diagnostics.js';
import { jsonOf } from '../base/json.js';
import { listOf } from '../base/options.js';
import { progress } from '../base/steps.js';
import type { ViewOptions } from '../base/target.js';
import { VERSION } from '../built.js';
import { baselineOf, holdAgainst } from '../compare/baseline.js';
import { compareStrategies } from '../compare/compare.js';
import { type Entrant } from '../compare/contest.js';
import { renderCsv, renderProgramCsv } from '../compare/csv.js';
import { entrantsOf } from '../compare/entrants.js';
import { renderHtml } from '../compare/html/page.js';
import { renderPlots } from '../compare/html/plots.js';
import { withoutFolders } from '../compare/paths.js';
import type { Comparison, Provenance } from '../compare/report.js';
import { renderText } from '../compare/text.js';
import { type Files, type Input, isInput } from '../files/files.js';
import { digestOfContent } from '../files/fingerprint.js';
import { withFile } from '../files/system-error.js';
import { here } from '../files/locate.js';
import type { Program } from '../formats/workload.js';
import { loadMeasurer } from '../measure/measurer.js';
import { type Checked, checkOptions } from '../options/check.js';
import { mapPaths, type Table } from '../options/table.js';
import { STRATEGIES } from '../strategy/built-in.js';
import type { StrategyChoice } from '../strategy/choice.js';
import type { ParamValue, Plan } from '../strategy/custom.js';
import { WEIGHTS } from '../strategy/load-cost.js';
import { type ParamSweep, ParamWatch, sweepOf } from '../strategy/params.js';
import { headerOf, openModules } from './pack.js';
import { defineCommand, JSON_OPTION, VIEW_OPTIONS } from './shared/command.js';
import { PACK_JOB, PACK_OPTIONS, type PackOptions } from './shared/pack-options.js';
import { choiceOf, choiceOfPlan, workloadOf } from './shared/strategy.js';
import { note, print, printJson, printRaw, warn } from './shared/terminal.js';

export interface CompareOptions
  extends
    Omit<PackOptions, 'emitPlan' | 'strategy' | 'param' | 'plan' | 'sectionSize' | 'sectionBytes' | 'sizeLimit'>,
    ViewOptions {
  /** Default: every built-in one, or none if there are no main modules. */
  readonly strategy?: StrategyChoice | readonly StrategyChoice[];
  /** Each strategy of your own is tried with every combination of these. Each may also be written `NAME=V1,V2`. */
  readonly param?: Readonly<Record<string, ParamValue | readonly ParamValue[]>> | string | readonly string[];
  /** Do not try `auto` at each candidate's size. */
  readonly noSizeMatch?: boolean;
  /** Finished plans, or their JSON, to score beside the strategies. */
  readonly plan?: Plan | Input | readonly (Plan | Input)[];
  /** Finished packages of the library, from any tool. Without main modules, the first stands for the library. */
  readonly package?: Input | readonly Input[];
  /** Each strategy that has a section size is tried at each of these. */
  readonly sectionSize?: number | readonly number[];
  /** `size` is tried with each of these bytes of definitions in a section. */
  readonly sectionBytes?: number | readonly number[];
  /** Each strategy that keeps a size limit is tried with each of these. */
  readonly sizeLimit?: number | readonly number[];
  /** The programs that strategies learn from, and without `testWorkload` are scored by. Default: each builtin alone. */
  readonly workload?: Input | readonly Program[];
  /** Other programs to score by, which no strategy sees. */
  readonly testWorkload?: Input | readonly Program[];
  /** Also time real imports. This needs a C++ compiler and LLVM's headers, and builds an addon the first time. */
  readonly measure?: boolean;
  /** The seconds after which measuring starts no further round, though it always makes five. Default: 30. */
  readonly measureTime?: number;
  /** The `llvm-config` of the LLVM to measure with. */
  readonly llvmConfig?: string;
  /** An earlier report, or its JSON. What is worse than there is listed in `regressions`. */
  readonly baseline?: Comparison | Input;
  /** The percentage by which a figure may be worse than the baseline's. Default: 0. */
  readonly maxRegression?: number;
}

const COMPARE_OPTIONS = {
  ...PACK_OPTIONS,
  strategy: { kind: 'strategy', many: 'list', help: 'Built-in strategies or .mjs files [default: all built-in]' },
  param: { ...PACK_OPTIONS.param, help: 'NAME=V1,V2: try a strategy of your own with each of these values' },
  noSizeMatch: { kind: 'switch', help: "Do not also try auto at each candidate's size" },
  sectionSize: { kind: 'count', many: 'list', help: 'Try each strategy at these section sizes' },
  sectionBytes: { kind: 'count', many: 'list', help: 'Try the strategy size at these bytes in a section' },
  sizeLimit: { kind: 'amount', many: 'list', help: 'Try each strategy at these size limits [default: 1.5]' },
  workload: { kind: 'input', help: 'The programs to learn from and score by [default: each builtin alone]' },
  plan: { kind: 'input', many: 'list', help: 'Also score these plans' },
  package: { kind: 'input', many: 'list', help: "Also score these packages, bifpack's or IGC's" },
  testWorkload: { kind: 'input', help: 'Score by these programs instead, which no strategy sees' },
  measure: { kind: 'switch', help: "Also time real imports; needs a C++ compiler and LLVM's headers" },
  measureTime: { kind: 'amount', least: 0, default: 30, needs: 'measure', help: 'The most seconds to measure for' },
  llvmConfig: { kind: 'program', help: 'The llvm-config of the LLVM to measure with' },
  baseline: { kind: 'input', help: 'Exit with 1 if a candidate is larger or slower than in this --json report' },
  maxRegression: { kind: 'amount', least: 0, default: 0, needs: 'baseline', help: 'The percentage it may be worse by' },
  ...VIEW_OPTIONS,
} as const satisfies Table<CompareOptions>;

function candidatesOf(
  files: Files,
  options: Checked<CompareOptions, typeof COMPARE_OPTIONS>,
  hasMains: boolean,
  sweep: ParamSweep,
  watch: ParamWatch,
) {
  const hasWorkload = options.workload !== undefined;
  const usual = STRATEGIES.filter((name) => hasMains && (hasWorkload || name !== 'profile'));
  const named = new Set(options.strategy.length > 0 ? options.strategy : usual);
  const strategies = Array.from(named, (given) => choiceOf(files, given, hasWorkload));
  const plans = Array.from(new Set(options.plan), (plan) => choiceOfPlan(files, plan));
  const packages = Array.from(new Set(options.package), (given) => files.open(given, 'package', options));
  return [
    ...entrantsOf(strategies, options, sweep, watch),
    ...plans.map((strategy): Entrant => ({ kind: 'plan', strategy, split: {} })),
    ...packages.map((file): Entrant => ({ kind: 'package', file })),
  ];
}

function readBaseline(files: Files, given: Comparison | Input) {
  const file = isInput(given) ? files.text(given, 'baseline') : undefined;
  return baselineOf(file ? jsonOf(file, 'bad-baseline') : given, file?.name ?? 'baseline');
}

function fingerprintsOf(sources: readonly ByteSource[]): Provenance['inputs'] {
  const all = sources.map((file) => ({ name: file.name, bytes: file.size, sha256: digestOfContent(read(file)) }));
  return [...new Map(all.map((input) => [`${input.sha256} ${input.name}`, input])).values()];
}

/** @param command the words of a command line. Its report is for others to read, so it names no folder. */
export function compareWith(files: Files, inputs: Input | readonly Input[], given: CompareOptions, command?: string[]) {
  const options = checkOptions(COMPARE_OPTIONS, given);
  const sources: ByteSource[] = [];
  files.onRead = (source) => sources.push(source);
  const mains = command ? files.expand(inputs as string[]) : listOf(inputs);
  const sweep = sweepOf(options.param);
  const watch = new ParamWatch([...sweep.keys()]);
  const settings = {
    ...options,
    header: headerOf(options),
    entrants: candidatesOf(files, options, mains.length > 0, sweep, watch),
    // A library that is taken from a package has only one view, so its sizes are not the package's.
    matchesSizes: !options.noSizeMatch && mains.length > 0,
    onEntered: () => watch.checkAllWereRead(),
    workload: workloadOf(files, options.workload),
    testWorkload: workloadOf(files, options.testWorkload),
    onStrategy: progress,
  };
  const baseline = options.baseline === undefined ? undefined : readBaseline(files, options.baseline);
  const hasModules = mains.length + options.size32.length + options.size64.length > 0;
  const first = settings.entrants.find((entrant) => entrant.kind === 'package');
  if (!hasModules && !first) throw usageError('a comparison needs at least one main module, or a --package');
  const library = first && !hasModules ? { mains: [first.file] } : openModules(files, mains, options);
  const measuring = options.measure
    ? { measurer: loadMeasurer(mapPaths(COMPARE_OPTIONS, options, here)), seconds: options.measureTime }
    : undefined;
  const { producers, ...findings } = files.withNotes(compareStrategies(library, { ...settings, measuring }));
  const provenance = {
    command: command ?? null,
    bifpack: VERSION,
    llvm: findings.measurement?.llvm ?? null,
    producers,
    processor: cpus()[0]?.model.trim() ?? process.arch,
    weights: { ...WEIGHTS },
    inputs: fingerprintsOf(sources),
  };
  const shortened = (report: Comparison) => (command ? withoutFolders(report, [...files.inputs]) : report);
  const report = { ...findings, provenance };
  // Labels must be short before they meet the baseline's, and the warnings that come of it afterwards.
  return shortened(baseline ? holdAgainst(shortened(report), baseline, options.maxRegression) : report);
}

export default defineCommand({
  describe: 'Split a library in several ways, and show what programs would load from each',
  options: {
    inputs: { ...PACK_JOB.inputs, required: false },
    ...COMPARE_OPTIONS,
    csv: { kind: 'output', mayBeEmpty: true, help: 'Print the result as CSV, or write it to this file' },
    programCsv: { kind: 'output', mayBeEmpty: true, help: 'The same, with a row for each program and candidate' },
    html: { kind: 'output', help: 'Write a page with plots and explanations to this file' },
    svg: { kind: 'folder', help: 'Write each plot into this folder, as a file of its own' },
    ...JSON_OPTION,
  },
  examples: [
    ['main.bc --size32 size32.bc --size64 size64.bc --workload kernels.jsonl', 'Every strategy, on your own programs'],
    ['libclc.bc --measure --html report.html', 'Times from your own LLVM, with plots'],
    ['libclc.bc --strategy sequential family --section-size 10 100 1000 --csv', 'Two strategies at three sizes'],
    ['libclc.bc --strategy mine.mjs --param most=8,32,128 --svg plots', 'Your own strategy at three settings'],
    ['libclc.bc --workload ours.jsonl --test-workload theirs.jsonl', 'How splits hold on other programs'],
    ['--package old.bifbc new.bifbc --workload kernels.jsonl', 'Two finished packages'],
    ['libclc.bc --strategy auto --baseline report.json --max-regression 5', 'A gate for CI'],
  ],
  run({ inputs = [], json, csv, programCsv, html, svg, ...options }, files) {
    const [printer, other] = [json && '--json', csv === '' && '--csv', programCsv === '' && '--program-csv'].filter(
      Boolean,
    );
    if (other) throw usageError(`${printer} and ${other} cannot both print; give ${other} a file`);
    const reports = [
      ...(csv ? [{ path: csv, render: renderCsv }] : []),
      ...(programCsv ? [{ path: programCsv, render: renderProgramCsv }] : []),
      ...(html ? [{ path: html, render: renderHtml }] : []),
    ];
    for (const { path } of reports) files.willWrite(path, 'text');
    const report = compareWith(files, inputs, options, ['bifpack', ...process.argv.slice(2)]);
    const plots = Object.entries(svg ? renderPlots(report) : {}).map(([name, content]) => ({
      path: join(svg ?? '', name),
      content,
    }));
    if (svg) withFile('write', svg, () => mkdirSync(svg, { recursive: true }));
    for (const { path } of plots) files.willWrite(path, 'text');
    files.write([...reports.map(({ path, render }) => ({ path, content: render(report) })), ...plots]);
    const { failures, regressions = [] } = report;
    // A built-in strategy that nobody named may well not suit a library. Any other was asked for.
    const isAskedFor = ({ label }: { label: string }) =>
      options.strategy !== undefined || !STRATEGIES.some((name) => label.split(' ')[0] === name);
    warn(report.warnings);
    if (report.workload === null && report.testWorkload === null)
      note('note: no --workload was given, so every builtin alone stands for a program');
    if (json) printJson(report);
    else if (csv === '') printRaw(renderCsv(report));
    else if (programCsv === '') printRaw(renderProgramCsv(report));
    else print(renderText(report));
    for (const failure of failures) {
      const { label, message, code, file } = failure;
      note(`${isAskedFor(failure) ? 'error' : 'warning'}: ${file === label ? '' : `${label}: `}${message} [${code}]`);
    }
    for (const { message } of regressions) note(`regression: ${message}`);
    return failures.some(isAskedFor) || regressions.length > 0 ? 1 : 0;
  },
});

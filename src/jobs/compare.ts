import { cpus } from 'node:os';
import { type ByteSource, read, sourceOfBytes } from '../base/byte-source.js';
import { fileError, usageError } from '../base/diagnostics.js';
import { checkChoice, checkOptionNames, type KnownOptions, listOf, shown } from '../base/options.js';
import type { PointerSize } from '../base/target.js';
import { VERSION } from '../built.js';
import { type Baseline, baselineOf, holdAgainst } from '../compare/baseline.js';
import { type CompareSettings, compareStrategies } from '../compare/compare.js';
import { openGivenPackage } from '../compare/contest.js';
import { renderCsv } from '../compare/csv.js';
import { renderHtml } from '../compare/html/page.js';
import { withoutFolders } from '../compare/paths.js';
import type { Comparison, Provenance } from '../compare/report.js';
import type { LibraryFiles } from '../core/scanned-library.js';
import { type Files, type Input, isInput } from '../files/files.js';
import { digestOfContent, digestOfFile, sizeOf } from '../files/fingerprint.js';
import type { Program } from '../formats/workload.js';
import { type HeaderFormat, headerStyle } from '../header/header.js';
import { extractFrom } from '../link/extract.js';
import { loadMeasurer } from '../measure/measurer.js';
import type { Plan } from '../strategy/custom.js';
import { WEIGHTS } from '../strategy/load-cost.js';
import { entrantsOf } from './compare-entrants.js';
import { type LibraryOptions, openLibraryFiles } from './pack.js';
import type { ViewOptions } from './package.js';
import { type StrategyChoice, workloadOf } from './strategy.js';

export interface CompareOptions extends LibraryOptions, ViewOptions {
  /** Default: every built-in one, or none if there are no main modules. */
  readonly strategy?: StrategyChoice | readonly StrategyChoice[];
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
  /** With `igc-graph`, programs load what that loader would. Default: `igc`. */
  readonly headerFormat?: HeaderFormat;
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

const COMPARE_OPTIONS: KnownOptions<CompareOptions> = {
  size32: true,
  size64: true,
  stripDebug: 'boolean',
  discardValueNames: 'boolean',
  llvmAs: 'string',
  pointerSize: true,
  strategy: true,
  plan: true,
  package: true,
  sectionSize: true,
  sectionBytes: true,
  sizeLimit: true,
  workload: true,
  testWorkload: true,
  headerFormat: true,
  measure: 'boolean',
  measureTime: true,
  llvmConfig: 'string',
  baseline: true,
  maxRegression: true,
};

const DEFAULT_MEASURE_SECONDS = 30;

function checkAmount(flag: string, value: number | undefined, needed: string, hasNeeded: boolean): void {
  if (value === undefined) return;
  if (!(Number.isFinite(value) && value >= 0)) throw usageError(`${flag} is ${shown(value)}; it must be 0 or more`);
  if (!hasNeeded) throw usageError(`${flag} needs ${needed}`);
}

function readBaseline(files: Files, given: Comparison | Input): Baseline {
  if (!isInput(given)) return baselineOf(given, 'baseline');
  const { name, text } = files.text(given, 'baseline');
  try {
    return baselineOf(JSON.parse(text), name);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw fileError('bad-baseline', name, `this is not the JSON of \`bifpack compare --json\`: ${error.message}`);
  }
}

/** All the builtins of one of a package's views, as one module. */
function libraryIn(file: ByteSource, pointerSize: PointerSize): LibraryFiles {
  const extraction = { names: [], patterns: [/^/], program: undefined, pointerSize };
  return { mains: [sourceOfBytes(file.name, extractFrom(openGivenPackage(file), extraction).bitcode)] };
}

/** From now on, notes what is read. Returns a function that lists it. */
function hashInputs(files: Files): () => Provenance['inputs'] {
  const sources: ByteSource[] = [];
  files.onRead = (source) => sources.push(source);
  return () => {
    const opened = sources.map((file) => ({ name: file.name, bytes: file.size, sha256: digestOfContent(read(file)) }));
    const names = new Set(sources.map(({ name }) => name));
    const modules = [...files.inputs].filter((path) => !names.has(path));
    const all = [
      ...opened,
      ...modules.map((name) => ({ name, bytes: sizeOf(name), sha256: digestOfFile(name) ?? '' })),
    ];
    return [...new Map(all.map((input) => [`${input.sha256} ${input.name}`, input])).values()];
  };
}

interface Extras {
  readonly onStrategy?: CompareSettings['onStrategy'];
  /** The words of a command line. Its report is for others to read, so it names no folder. */
  readonly command?: readonly string[];
}

function runComparison(files: Files, mainsOf: () => readonly Input[], options: CompareOptions, extras: Extras) {
  checkOptionNames(options, COMPARE_OPTIONS);
  checkAmount('--measure-time', options.measureTime, '--measure', options.measure === true);
  checkAmount('--max-regression', options.maxRegression, '--baseline', options.baseline !== undefined);
  const listInputs = hashInputs(files);
  const mains = mainsOf();
  const settings = {
    entrants: entrantsOf(files, options, mains.length > 0),
    pointerSize: checkChoice('the pointer size', options.pointerSize ?? 64, [32, 64]),
    header: headerStyle(options.headerFormat),
    workload: workloadOf(files, options.workload),
    testWorkload: workloadOf(files, options.testWorkload),
    stripDebug: options.stripDebug ?? false,
    discardValueNames: options.discardValueNames ?? false,
    onStrategy: extras.onStrategy,
  };
  const baseline = options.baseline === undefined ? undefined : readBaseline(files, options.baseline);
  const hasModules = mains.length > 0 || options.size32 !== undefined || options.size64 !== undefined;
  const given = settings.entrants.find((entrant) => entrant.kind === 'package');
  if (!hasModules && !given) throw usageError('a comparison needs at least one main module, or a --package');
  const library =
    given && !hasModules ? libraryIn(given.file, settings.pointerSize) : openLibraryFiles(files, mains, options);
  const measuring = options.measure
    ? { measurer: loadMeasurer(options), seconds: options.measureTime ?? DEFAULT_MEASURE_SECONDS }
    : undefined;
  const { producers, ...findings } = files.withNotes(compareStrategies(library, { ...settings, measuring }));
  const provenance = {
    command: extras.command ?? null,
    bifpack: VERSION,
    llvm: findings.measurement?.llvm ?? null,
    producers,
    processor: cpus()[0]?.model.trim() ?? process.arch,
    weights: { ...WEIGHTS },
    inputs: listInputs(),
  };
  const shortened = (report: Comparison) => (extras.command ? withoutFolders(report, [...files.inputs]) : report);
  const report = { ...findings, provenance };
  // Labels must be short before they meet the baseline's, and the warnings that come of it afterwards.
  return shortened(baseline ? holdAgainst(shortened(report), baseline, options.maxRegression ?? 0) : report);
}

/** @internal */
export function compareJob(
  files: Files,
  mains: Input | readonly Input[],
  options: CompareOptions,
  onStrategy?: CompareSettings['onStrategy'],
): Comparison {
  return runComparison(files, () => listOf(mains), options, { onStrategy });
}

/** @internal */
export function compareToFiles(
  files: Files,
  inputs: readonly string[],
  { csv, html, ...options }: CompareOptions & { readonly csv?: string; readonly html?: string },
  command: readonly string[],
): Comparison {
  const reports = [
    ...(csv ? [{ path: csv, render: renderCsv }] : []),
    ...(html ? [{ path: html, render: renderHtml }] : []),
  ];
  for (const { path } of reports) files.willWrite(path, 'text');
  const report = runComparison(files, () => files.expand(inputs), options, { command });
  files.write(reports.map(({ path, render }) => ({ path, content: render(report) })));
  return report;
}

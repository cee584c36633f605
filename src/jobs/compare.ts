import { type CompareSettings, compareStrategies, type Entrant } from '../compare/compare.js';
import { renderCsv } from '../compare/csv.js';
import { renderHtml } from '../compare/html/page.js';
import type { Comparison } from '../compare/report.js';
import type { Files, Input } from '../files/files.js';
import { type HeaderFormat, headerStyle } from '../header/header.js';
import { loadMeasurer } from '../measure/measurer.js';
import { checkChoice, checkOptionNames, type KnownOptions, listOf } from '../base/options.js';
import { type SplitOptions, STRATEGIES } from '../strategy/built-in.js';
import type { Program } from '../formats/workload.js';
import { type LibraryOptions, openLibraryFiles } from './pack.js';
import type { ViewOptions } from './package.js';
import { checkSplitOptions, choiceOf, type StrategyChoice, workloadOf } from './strategy.js';

export interface CompareOptions extends LibraryOptions, ViewOptions, Omit<SplitOptions, 'sectionSize'> {
  /** Default: every built-in one. */
  readonly strategy?: StrategyChoice | readonly StrategyChoice[];
  /** Each strategy that has a section size is tried at each of these. */
  readonly sectionSize?: number | readonly number[];
  /** The programs to score by. Default: each builtin alone. */
  readonly workload?: Input | readonly Program[];
  /** With `igc-graph`, programs load what that loader would. Default: `igc`. */
  readonly headerFormat?: HeaderFormat;
  /** Also time real imports. This needs a C++ compiler and LLVM's headers, and builds an addon the first time. */
  readonly measure?: boolean;
  /** The `llvm-config` of the LLVM to measure with. */
  readonly llvmConfig?: string;
}

const COMPARE_OPTIONS: KnownOptions<CompareOptions> = {
  size32: true,
  size64: true,
  stripDebug: 'boolean',
  discardValueNames: 'boolean',
  llvmAs: 'string',
  pointerSize: true,
  strategy: true,
  sectionSize: true,
  sectionBytes: true,
  sizeLimit: true,
  workload: true,
  headerFormat: true,
  measure: 'boolean',
  llvmConfig: 'string',
};

function entrantsOf(files: Files, options: CompareOptions): Entrant[] {
  const hasWorkload = options.workload !== undefined;
  const named = new Set(listOf(options.strategy ?? []));
  const strategies = named.size > 0 ? [...named] : STRATEGIES.filter((name) => hasWorkload || name !== 'profile');
  const sizes = [...new Set(listOf(options.sectionSize ?? []))];
  return strategies.flatMap((given) => {
    const strategy = choiceOf(files, given, hasWorkload);
    const hasSize = sizes.length > 0 && typeof strategy === 'string' && strategy !== 'per-function';
    return (hasSize ? sizes : [undefined]).map((sectionSize) => ({
      strategy,
      split: checkSplitOptions({ ...options, sectionSize }),
    }));
  });
}

/** @internal */
export function compareJob(
  files: Files,
  mains: Input | readonly Input[],
  options: CompareOptions,
  onStrategy?: CompareSettings['onStrategy'],
): Comparison {
  checkOptionNames(options, COMPARE_OPTIONS);
  const settings = {
    entrants: entrantsOf(files, options),
    pointerSize: checkChoice('the pointer size', options.pointerSize ?? 64, [32, 64]),
    header: headerStyle(options.headerFormat),
    workload: workloadOf(files, options.workload),
    stripDebug: options.stripDebug ?? false,
    discardValueNames: options.discardValueNames ?? false,
  };
  const library = openLibraryFiles(files, mains, options);
  const measurer = options.measure ? loadMeasurer({ llvmConfig: options.llvmConfig }) : undefined;
  return files.withNotes(compareStrategies(library, { ...settings, measurer, onStrategy }));
}

/** @internal */
export function compareToFiles(
  files: Files,
  inputs: readonly string[],
  { csv, html, ...options }: CompareOptions & { readonly csv?: string; readonly html?: string },
): Comparison {
  const reports = [
    ...(csv ? [{ path: csv, render: renderCsv }] : []),
    ...(html ? [{ path: html, render: renderHtml }] : []),
  ];
  for (const { path } of reports) files.willWrite(path, 'text');
  const report = compareJob(files, files.expand(inputs), options);
  files.write(reports.map(({ path, render }) => ({ path, content: render(report) })));
  return report;
}

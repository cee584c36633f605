import { Planner } from '../core/planner.js';
import { clashWarnings } from '../pack/pack.js';
import { type PointerSize, viewOf } from '../base/target.js';
import { LOADERS, type HeaderStyle, writeHeader } from '../header/header.js';
import { type LibraryFiles, ScannedLibrary } from '../core/scanned-library.js';
import { splitAndWrite, type WrittenPackage } from '../pack/write-package.js';
import {
  type Choice,
  type ResolvedWorkload,
  resolveWorkload,
  splitByCustom,
  type Workload,
} from '../strategy/choice.js';
import { splitBy, type SplitOptions } from '../strategy/built-in.js';
import { costliestSections, figuresOf, type Score } from './figures.js';
import type { Comparison, StrategyResult } from './report.js';
import { eachBuiltinAlone, type Measurer, Trial } from './trial.js';

export interface Entrant {
  readonly strategy: Choice;
  readonly split: SplitOptions;
}

export interface CompareSettings {
  readonly entrants: readonly Entrant[];
  readonly workload: Workload | undefined;
  readonly pointerSize: PointerSize;
  readonly header: HeaderStyle;
  readonly stripDebug: boolean;
  readonly discardValueNames: boolean;
  readonly measurer: Measurer | undefined;
  /** Called before each strategy, and once more at the end. It may throw to stop the work. */
  readonly onStrategy?: ((done: number, total: number) => void) | undefined;
}

const FOLDS = 4;
const UNSPLIT: Entrant = { strategy: 'sequential', split: { sectionSize: 2 ** 31 - 1 } };

class Contest {
  readonly trial: Trial;

  constructor(
    private readonly planner: Planner,
    private readonly workload: ResolvedWorkload,
    private readonly settings: CompareSettings,
    private readonly scanMs: number,
  ) {
    const calls = settings.workload ? workload.calls : eachBuiltinAlone(planner, viewOf(settings.pointerSize));
    this.trial = new Trial(planner, calls, settings.pointerSize, settings.measurer);
  }

  run(entrant: Entrant): { result: StrategyResult; written: WrittenPackage } {
    const { planner, trial, workload } = this;
    const { strategy, split: options } = entrant;
    const start = performance.now();
    const written = splitAndWrite(planner, entrant, workload);
    const headerBytes = writeHeader(written, this.settings.header).length;
    const packMs = this.scanMs + performance.now() - start;

    const loads = trial.loadsOf(written, trial.all);
    // A user's strategy is handed the workload, so it may well learn from it.
    const learns =
      workload.calls.length > 0 && (typeof strategy !== 'string' || strategy === 'profile' || strategy === 'auto');
    const scores = learns ? this.#crossValidate(entrant) : trial.score(written, trial.all, loads, written);
    const name = typeof strategy === 'string' ? strategy : strategy.origin;
    const result = {
      label: [typeof strategy === 'string' ? written.label : name, options.sectionSize].join(' ').trim(),
      strategy: name,
      sectionSize: options.sectionSize ?? null,
      sections: written.extents.length,
      packageBytes: written.size,
      headerBytes,
      packMs,
      isCrossValidated: learns,
      load: figuresOf(scores),
      costliestSections: costliestSections(written, loads),
    };
    return { result, written };
  }

  #crossValidate({ strategy, split: options }: Entrant): Score[] {
    const { planner, trial, workload } = this;
    return Array.from({ length: Math.min(FOLDS, trial.all.length) }, (_, fold) => {
      const isLearnt = (_: unknown, program: number) => program % FOLDS !== fold;
      const split =
        typeof strategy === 'string'
          ? splitBy(planner, strategy, options, workload.calls.filter(isLearnt))
          : splitByCustom(planner.library, strategy, workload.programs.filter(isLearnt));
      const unseen = trial.all.filter((program) => program % FOLDS === fold);
      return trial.score(split, unseen, trial.loadsOf(split, unseen));
    }).flat();
  }
}

export function compareStrategies(files: LibraryFiles, settings: CompareSettings): Comparison {
  const { entrants, pointerSize, header, measurer, onStrategy } = settings;
  const start = performance.now();
  const library = new ScannedLibrary(files, settings.stripDebug, LOADERS[header.format]);
  const planner = new Planner(library, !settings.discardValueNames, LOADERS[header.format]);
  const workload = resolveWorkload(library, settings.workload, viewOf(pointerSize));
  const contest = new Contest(planner, workload, settings, performance.now() - start);
  const strategies = entrants.map((entrant, done) => {
    onStrategy?.(done, entrants.length);
    return contest.run(entrant).result;
  });
  const unsplit = contest.run(UNSPLIT);
  const floor = figuresOf(contest.trial.floors(unsplit.written));
  onStrategy?.(entrants.length, entrants.length);
  const costOf = ({ load }: StrategyResult) => (load.measuredMs ?? load.estimatedMs).mean;
  return {
    inputs: [...files.mains, files.size32, files.size64].flatMap((file) => file?.name ?? []),
    inputBytes: library.inputBytes,
    pointerSize,
    headerFormat: header.format,
    workload: settings.workload?.name ?? null,
    programs: contest.trial.all.length,
    ...(measurer && { measurement: { llvm: measurer.llvmVersion, programs: contest.trial.measured.size } }),
    strategies,
    unsplit: { ...unsplit.result, label: 'unsplit', strategy: 'unsplit', sectionSize: null },
    floor,
    best: strategies.reduce((best, next) => (costOf(next) < costOf(best) ? next : best)).label,
    warnings: [...clashWarnings(library), ...workload.warnings],
  };
}

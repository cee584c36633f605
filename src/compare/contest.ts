// Makes each candidate's package, and scores it by the estimate.
import type { ByteSource } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import { OpenLibrary } from '../core/open-library.js';
import type { Planner } from '../core/planner.js';
import { type Contents, readContents } from '../formats/contents.js';
import { type HeaderStyle, writeHeader } from '../header/header.js';
import { splitAndWrite, writePackage } from '../pack/write-package.js';
import { type Budget, splitBy, type SplitOptions } from '../strategy/built-in.js';
import { type Choice, partOf, type ResolvedWorkload, splitByCustom } from '../strategy/choice.js';
import type { Params } from '../strategy/custom.js';
import { figuresOf, type Score } from './figures.js';
import type { StrategyResult } from './report.js';
import { costliestSections, rowOf, type Scored } from './scored-sections.js';
import type { TimedImport } from './timing.js';
import { contentsOf, ONE_SECTION, type Trial } from './trial.js';

interface SplitEntrant {
  readonly kind: 'strategy' | 'plan';
  readonly strategy: Choice;
  readonly split: SplitOptions;
  readonly params?: Params;
  /** What tells it from the same strategy at other settings, such as `100` or `limit 1.2`. */
  readonly setting?: string | undefined;
}

export type Entrant = SplitEntrant | { readonly kind: 'package'; readonly file: ByteSource };

/** A candidate before it is held against the others. */
export interface Entry {
  readonly result: Omit<StrategyResult, 'isOnFrontier'>;
  /** The program of each row of `perProgram`. */
  readonly listed: readonly number[];
  /** Whether it is `auto`, and a higher size limit would have changed nothing. */
  readonly isUnhindered?: boolean | undefined;
  /** Those of the programs that will be timed, in their order. */
  readonly imports: readonly TimedImport[];
  /** If anything will be timed: the bitcode of each of the costliest sections. */
  readonly costliest: readonly Uint8Array[];
}

const FOLDS = 4;
/** `auto` takes `sequential` because nothing else fits, whatever it has learnt. */
const LEARNERS = /^(profile|auto: (?!sequential))/;

function nameOf(entrant: Entrant): string {
  if (entrant.kind === 'package') return entrant.file.name;
  return typeof entrant.strategy === 'string' ? entrant.strategy : entrant.strategy.origin;
}

export function labelOf(entrant: Entrant, name = nameOf(entrant)): string {
  return entrant.kind !== 'package' && entrant.setting ? `${name} ${entrant.setting}` : name;
}

export class Contest {
  /** @param isHeldOut whether the trial's programs are other ones than the workload's */
  constructor(
    private readonly planner: Planner,
    private readonly trial: Trial,
    private readonly workload: ResolvedWorkload,
    private readonly isHeldOut: boolean,
    private readonly settings: { readonly header: HeaderStyle; readonly compress: boolean },
    private readonly scanMs: number,
  ) {}

  enter(entrant: Entrant): Entry {
    return entrant.kind === 'package' ? this.#enterPackage(entrant.file) : this.#enterSplit(entrant).entry;
  }

  /** The two ends that every candidate lies between. */
  references(): { unsplit: Entry; floors: Score[] } {
    const { entry, contents } = this.#enterSplit({ kind: 'strategy', ...ONE_SECTION });
    const result = { ...entry.result, label: 'unsplit', strategy: 'unsplit', sectionSize: null };
    return { unsplit: { ...entry, result }, floors: this.trial.floors(contents) };
  }

  #enterSplit(entrant: SplitEntrant): { entry: Entry; contents: Contents } {
    const { planner, trial, workload } = this;
    const { kind, strategy, split } = entrant;
    const start = performance.now();
    const written = splitAndWrite(planner, entrant, workload, (chosen) =>
      writePackage(planner, chosen, { compress: this.settings.compress }),
    );
    const headerBytes = writeHeader(written, this.settings.header).length;
    const packMs = this.scanMs + performance.now() - start;

    const contents = contentsOf(written);
    // A user's strategy is handed the workload, so it may well learn from it.
    const learns = typeof strategy === 'string' ? LEARNERS.test(written.label) : kind === 'strategy';
    const isCrossValidated = learns && workload.calls.length > 0 && !this.isHeldOut;
    const facts = {
      label: labelOf(entrant, typeof strategy === 'string' ? written.label : undefined),
      strategy: nameOf(entrant),
      kind,
      sectionSize: split.sectionSize ?? null,
      sectionBytes: split.sectionBytes ?? null,
      sizeLimit: split.sizeLimit ?? null,
      params: entrant.params ?? {},
      headerBytes,
      packMs,
      isCrossValidated,
    };
    const scores = isCrossValidated
      ? this.#crossValidate(entrant, written.budget)
      : trial.scoreSplit(written, contents);
    return { entry: { ...this.#entryOf(facts, contents, scores), isUnhindered: written.isUnhindered }, contents };
  }

  #enterPackage(file: ByteSource): Entry {
    const library = openGivenPackage(file);
    const scores = this.trial.scorePackage(library, this.settings.header.format === 'igc-graph');
    const facts = {
      label: file.name,
      strategy: file.name,
      kind: 'package' as const,
      sectionSize: null,
      sectionBytes: null,
      sizeLimit: null,
      params: {},
      headerBytes: 0,
      packMs: 0,
      isCrossValidated: false,
    };
    return this.#entryOf(facts, library.contents, scores);
  }

  #entryOf(
    facts: Omit<Entry['result'], 'sections' | 'packageBytes' | 'load' | 'perProgram' | 'costliestSections'>,
    contents: Contents,
    scored: readonly Scored[],
  ): Entry {
    const { trial } = this;
    const costliest = costliestSections(scored);
    const rowAt = (program: number) =>
      rowOf(trial.nameOf(program), scored[program], trial.needsOf(program, scored[program].from.symbols));
    return {
      result: {
        ...facts,
        sections: contents.sectionCount,
        packageBytes: contents.file.size,
        load: figuresOf(scored.map(({ score }) => score)),
        costliestSections: costliest.map(({ section }) => section),
        perProgram: trial.listed.map(rowAt),
      },
      listed: trial.listed,
      imports: scored.flatMap(({ score }) => score.timed ?? []),
      costliest: trial.timed.size > 0 ? costliest.map(({ section, from }) => from.bitcodeOf(section.id)) : [],
    };
  }

  /** The folds get the bytes that the package was left with, or they would be scored past its size limit. */
  #crossValidate({ strategy, split: options }: SplitEntrant, budget: Budget | undefined): Scored[] {
    const { planner, trial, workload } = this;
    const folds = Array.from({ length: Math.min(FOLDS, trial.all.length) }, (_, fold) => {
      const learnt = partOf(workload, (program) => program % FOLDS !== fold);
      const split =
        typeof strategy === 'string'
          ? splitBy(planner, strategy, options, learnt, budget)
          : splitByCustom(planner, strategy, learnt);
      const heldOut = trial.all.filter((program) => program % FOLDS === fold);
      return trial.scoreSplit(split, undefined, heldOut, fold + 1);
    });
    return trial.all.map((program) => folds[program % FOLDS][Math.floor(program / FOLDS)]);
  }
}

export function openGivenPackage(file: ByteSource): OpenLibrary {
  const contents = readContents(file);
  if (contents.kind !== 'bitcode') return new OpenLibrary(contents);
  throw fileError(
    'not-a-package',
    file.name,
    "this is bitcode and no package; a library's modules go before --package",
  );
}

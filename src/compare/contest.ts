// Makes each candidate's package, and scores it by the estimate.
import type { ByteSource } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import type { Catalog } from '../core/catalog.js';
import { OpenLibrary } from '../core/open-library.js';
import type { LoadCounts, Planner } from '../core/planner.js';
import { type Contents, readContents, readSection } from '../formats/contents.js';
import { type HeaderStyle, writeHeader } from '../header/header.js';
import { splitAndWrite } from '../pack/write-package.js';
import { type Budget, splitBy, type SplitOptions } from '../strategy/built-in.js';
import { type Choice, partOf, type ResolvedWorkload, splitByCustom } from '../strategy/choice.js';
import { costliestSections, figuresOf, type Score } from './figures.js';
import type { StrategyResult } from './report.js';
import type { TimedImport } from './timing.js';
import { contentsOf, ONE_SECTION, type Trial } from './trial.js';

interface SplitEntrant {
  readonly kind: 'strategy' | 'plan';
  readonly strategy: Choice;
  readonly split: SplitOptions;
  /** What tells it from the same strategy at other settings, such as `100` or `limit 1.2`. */
  readonly setting?: string | undefined;
}

export type Entrant = SplitEntrant | { readonly kind: 'package'; readonly file: ByteSource };

/** A candidate before it is held against the others. */
export interface Entry {
  readonly result: Omit<StrategyResult, 'isOnFrontier'>;
  /** Those of the programs that will be timed, in their order. */
  readonly imports: readonly TimedImport[];
  /** If anything will be timed: the bitcode of each of the costliest sections. */
  readonly costliest: readonly Uint8Array[];
}

const FOLDS = 4;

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
    private readonly header: HeaderStyle,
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
    const written = splitAndWrite(planner, entrant, workload);
    const headerBytes = writeHeader(written, this.header).length;
    const packMs = this.scanMs + performance.now() - start;

    const [contents, loads] = [contentsOf(written), trial.loadsOf(written)];
    // A user's strategy is handed the workload, so it may well learn from it.
    const learns = typeof strategy === 'string' ? strategy === 'profile' || strategy === 'auto' : kind === 'strategy';
    const isCrossValidated = learns && workload.calls.length > 0 && !this.isHeldOut;
    const facts = {
      label: labelOf(entrant, typeof strategy === 'string' ? written.label : undefined),
      strategy: nameOf(entrant),
      kind,
      sectionSize: split.sectionSize ?? null,
      sectionBytes: split.sectionBytes ?? null,
      sizeLimit: split.sizeLimit ?? null,
      headerBytes,
      packMs,
      isCrossValidated,
    };
    const scores = isCrossValidated ? this.#crossValidate(entrant, written.budget) : trial.score(contents, loads);
    return { entry: this.#entryOf(facts, contents, written.catalog, loads, scores), contents };
  }

  #enterPackage(file: ByteSource): Entry {
    const library = openGivenPackage(file);
    const { contents, catalog } = library;
    const loads = this.trial.loadsOfPackage(library, this.header.format === 'igc-graph');
    const facts = {
      label: file.name,
      strategy: file.name,
      kind: 'package' as const,
      sectionSize: null,
      sectionBytes: null,
      sizeLimit: null,
      headerBytes: 0,
      packMs: 0,
      isCrossValidated: false,
    };
    return this.#entryOf(facts, contents, catalog, loads, this.trial.score(contents, loads));
  }

  #entryOf(
    facts: Omit<Entry['result'], 'sections' | 'packageBytes' | 'load' | 'costliestSections'>,
    contents: Contents,
    catalog: Catalog,
    loads: readonly LoadCounts[],
    scores: readonly Score[],
  ): Entry {
    const costliest = costliestSections(catalog, (id) => contents.section(id).size, loads);
    return {
      result: {
        ...facts,
        sections: contents.sectionCount,
        packageBytes: contents.file.size,
        load: figuresOf(scores),
        costliestSections: costliest,
      },
      imports: scores.flatMap(({ timed }) => timed ?? []),
      costliest: this.trial.timed.size > 0 ? costliest.map(({ id }) => readSection(contents, id)) : [],
    };
  }

  /** The folds get the bytes that the package was left with, or they would be scored past its size limit. */
  #crossValidate({ strategy, split: options }: SplitEntrant, budget: Budget | undefined): Score[] {
    const { planner, trial, workload } = this;
    const folds = Array.from({ length: Math.min(FOLDS, trial.all.length) }, (_, fold) => {
      const learnt = partOf(workload, (program) => program % FOLDS !== fold);
      const split =
        typeof strategy === 'string'
          ? splitBy(planner, strategy, options, learnt, budget)
          : splitByCustom(planner, strategy, learnt);
      return trial.scoreUnwritten(
        split,
        trial.all.filter((program) => program % FOLDS === fold),
      );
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

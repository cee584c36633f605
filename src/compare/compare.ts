import { Planner } from '../core/planner.js';
import { clashWarnings } from '../pack/pack.js';
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import { type PointerSize, viewOf } from '../base/target.js';
import { LOADERS, type HeaderStyle } from '../header/header.js';
import { type LibraryFiles, ScannedLibrary } from '../core/scanned-library.js';
import { type ResolvedWorkload, resolveWorkload, type Workload } from '../strategy/choice.js';
import { eachBuiltinAlone } from '../strategy/estimate.js';
import { Contest, type Entrant, type Entry, labelOf } from './contest.js';
import { costOf, figuresOf, isOnFrontier } from './figures.js';
import { measureEntries, type Measuring } from './measure.js';
import type { Comparison, FailedCandidate } from './report.js';
import { matchSizes } from './size-matches.js';
import { Trial } from './trial.js';

export interface CompareSettings {
  readonly entrants: readonly Entrant[];
  readonly workload: Workload | undefined;
  readonly testWorkload: Workload | undefined;
  readonly pointerSize: PointerSize;
  readonly header: HeaderStyle;
  readonly compress: boolean;
  readonly matchesSizes: boolean;
  readonly stripDebug: boolean;
  readonly discardValueNames: boolean;
  readonly measuring: Measuring | undefined;
  /** Called once every candidate has been split. It may throw too. */
  readonly onEntered?: () => void;
  /** Called before each candidate, and once more at the end. It may throw to stop the work. */
  readonly onStrategy?: ((done: number, total: number) => void) | undefined;
}

export type Findings = Omit<Comparison, 'provenance'> & { readonly producers: readonly string[] };

function overlapWarnings(learnt: ResolvedWorkload, tested: ResolvedWorkload, file: string): Diagnostic[] {
  const seen = new Set(learnt.programs.map((program) => JSON.stringify(program)));
  const count = tested.programs.filter((program) => seen.has(JSON.stringify(program))).length;
  const message = `${file}: ${count} of its ${tested.programs.length} programs are in --workload too, which flatters the strategies that learn`;
  return count > 0 ? [{ code: 'test-overlaps', message, file }] : [];
}

/** Keeps the candidates that can be scored, under labels of their own, and the reasons of the others. */
class Field {
  readonly failures: FailedCandidate[] = [];
  readonly #labels = new Set(['unsplit', 'floor']);
  #firstError: BifpackError | undefined;

  enter(contest: Contest, entrant: Entrant): Entry[] {
    try {
      const entry = contest.enter(entrant);
      return [{ ...entry, result: { ...entry.result, label: this.#unique(entry.result.label) } }];
    } catch (error) {
      if (!(error instanceof BifpackError)) throw error;
      return this.fail(this.#unique(labelOf(entrant)), error);
    }
  }

  /** For one that nobody asked for, and that is therefore no failure if it cannot be made. */
  enterAside(contest: Contest, entrant: Entrant, nameOf: (made: Entry) => string): Entry | undefined {
    try {
      const entry = contest.enter(entrant);
      return { ...entry, result: { ...entry.result, label: this.#unique(nameOf(entry)) } };
    } catch (error) {
      if (error instanceof BifpackError) return undefined;
      throw error;
    }
  }

  fail(label: string, error: BifpackError): [] {
    const { code, message, file, symbol } = error;
    this.#firstError ??= error;
    this.failures.push({ label, code, message, ...(file && { file }), ...(symbol && { symbol }) });
    return [];
  }

  /** With no candidate left there is no comparison. */
  checkSomeAreLeft(count: number): void {
    if (count === 0) throw this.#firstError;
  }

  #unique(wanted: string): string {
    let label = wanted;
    for (let count = 2; this.#labels.has(label); count++) label = `${wanted} #${count}`;
    this.#labels.add(label);
    return label;
  }
}

export function compareStrategies(files: LibraryFiles, settings: CompareSettings): Findings {
  const { entrants, pointerSize, header, measuring, testWorkload, onStrategy } = settings;
  const [start, view] = [performance.now(), viewOf(pointerSize)];
  const library = new ScannedLibrary(files, settings.stripDebug, LOADERS[header.format]);
  const planner = new Planner(library, settings.discardValueNames, LOADERS[header.format]);
  const workload = resolveWorkload(library, settings.workload, view);
  const scanMs = performance.now() - start;
  const tested = testWorkload && resolveWorkload(library, testWorkload, view);
  const given = tested ?? (settings.workload && workload);
  const programs = given
    ? { ...given, names: given.programs.map(({ name }) => name) }
    : eachBuiltinAlone(planner, view);
  const trial = new Trial(planner, programs, pointerSize, measuring !== undefined);
  const contest = new Contest(planner, trial, workload, tested !== undefined, settings, scanMs);

  const field = new Field();
  const asked = entrants.flatMap((entrant, done) => {
    onStrategy?.(done, entrants.length);
    return field.enter(contest, entrant);
  });
  field.checkSomeAreLeft(asked.length);
  // A strategy that failed may not have come to its params.
  if (field.failures.length === 0) settings.onEntered?.();
  const enterAuto = (entrant: Entrant, nameOf: (made: Entry) => string) => {
    onStrategy?.(entrants.length - 1, entrants.length);
    return field.enterAside(contest, entrant, nameOf);
  };
  const { entries, matches } = settings.matchesSizes
    ? matchSizes(asked, library.inputBytes, enterAuto)
    : { entries: asked, matches: [] };
  const { unsplit, floors } = contest.references();
  const floorImports = floors.flatMap(({ timed }) => timed ?? []);
  entries.push(...matches, unsplit);
  const measured = measuring && measureEntries(measuring, entries, figuresOf(floors), floorImports);
  const scored = entries.flatMap((entry, at) => {
    const outcome = measured?.outcomes[at] ?? entry.result;
    if (!(outcome instanceof BifpackError)) return outcome;
    if (entry === unsplit) throw outcome;
    return field.fail(entry.result.label, outcome);
  });
  const results = scored.map((result) => ({ ...result, isOnFrontier: isOnFrontier(result, scored) }));
  const isMatch = ({ label }: { label: string }) => matches.some(({ result }) => result.label === label);
  const strategies = results.slice(0, -1).filter((result) => !isMatch(result));
  field.checkSomeAreLeft(strategies.length);
  onStrategy?.(entrants.length, entrants.length);
  return {
    inputs: [files.mains, files.size32 ?? [], files.size64 ?? []].flat().map(({ name }) => name),
    inputBytes: library.inputBytes,
    producers: library.facts.producers,
    pointerSize,
    headerFormat: header.format,
    workload: settings.workload?.name ?? null,
    testWorkload: testWorkload?.name ?? null,
    programs: programs.calls.length,
    ...(measured && { measurement: measured.measurement }),
    strategies,
    sizeMatched: results.filter(isMatch),
    failures: field.failures,
    unsplit: results[results.length - 1],
    floor: measured?.floor ?? figuresOf(floors),
    best: strategies.reduce((best, next) => (costOf(next.load) < costOf(best.load) ? next : best)).label,
    warnings: [
      ...clashWarnings(library),
      ...workload.warnings,
      ...(tested ? [...tested.warnings, ...overlapWarnings(workload, tested, testWorkload.name)] : []),
      ...(measured?.warnings ?? []),
    ],
  };
}

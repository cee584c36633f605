import type { View } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../base/target.js';
import { BifpackError } from '../base/diagnostics.js';
import { sourceOfBytes } from '../base/byte-source.js';
import { extractFrom } from '../link/extract.js';
import { OpenLibrary } from '../core/open-library.js';
import { readContents } from '../formats/contents.js';
import { packLibrary } from '../pack/pack.js';
import { writePackage, type WrittenPackage } from '../pack/write-package.js';
import { headerStyle } from '../header/header.js';
import { estimatedMsOf } from '../strategy/load-cost.js';
import type { Calls, LoadCounts, Planner } from '../core/planner.js';
import { affordable, type Split } from '../strategy/built-in.js';
import type { Score } from './figures.js';

export type SectionLists = readonly (readonly number[])[];

export interface Measurer {
  readonly llvmVersion: string;
  /**
   * The CPU milliseconds that IGC's way of loading takes for each program: the best of three, each in a fresh context.
   * @param programs the names that each program calls; those that are not builtins are ignored
   * @param sections for each program, the sections to load in place of the dictionary's answer, beside the entry section
   */
  measure(
    packageBytes: Uint8Array,
    pointerSize: PointerSize,
    programs: readonly (readonly string[])[],
    sections?: SectionLists,
  ): number[];
}

/** Timing a program in LLVM takes a thousand times as long as estimating it. */
const MOST_MEASURED = 200;
const MOST_SCORED_SYMBOLS = 10_000_000;

/** Each builtin of a view as a program of its own. */
export function eachBuiltinAlone(planner: Planner, view: View): Calls {
  const { symbols } = planner.library;
  const calls = symbols.all(view).flatMap((symbol) => (symbols.isBuiltin(symbol) ? [[symbol]] : []));
  if (calls.length === 0)
    throw new BifpackError('no-builtins', 'the library defines no builtin, so there is nothing to compare');
  return affordable(planner, calls, MOST_SCORED_SYMBOLS, view);
}

/** Scores splits of one library on one set of programs. */
export class Trial {
  readonly all: readonly number[];
  readonly measured: ReadonlySet<number>;

  constructor(
    private readonly planner: Planner,
    private readonly calls: Calls,
    private readonly pointerSize: PointerSize,
    private readonly measurer: Measurer | undefined,
  ) {
    this.all = [...calls.keys()];
    const stride = Math.ceil(calls.length / MOST_MEASURED);
    this.measured = new Set(measurer ? this.all.filter((program) => program % stride === 0) : []);
  }

  loadsOf({ plan }: Split, programs: readonly number[]): LoadCounts[] {
    const calls = programs.map((program) => this.calls[program]);
    return this.planner.loads(plan, calls, viewOf(this.pointerSize));
  }

  /** Without a package, this writes only the sections that the programs load, unless LLVM must see them all. */
  score(split: Split, programs: readonly number[], loads: readonly LoadCounts[], given?: WrittenPackage): Score[] {
    const written = given ?? (this.measurer && writePackage(this.planner, split));
    const sizes = written
      ? undefined
      : this.planner.sectionSizes(split.plan, new Set(loads.flatMap(({ sections }) => [...sections])));
    const sizeOf = (id: number) => written?.extents[id].size ?? sizes?.get(id) ?? 0;
    const timed = programs.flatMap((program, at) => (this.measured.has(program) ? [at] : []));
    const times = written
      ? this.#measure(
          written.pieces,
          timed.map((at) => programs[at]),
          timed.map((at) => [...loads[at].sections]),
        )
      : [];
    const timeAt = new Map(timed.map((at, place) => [at, times[place]]));
    return loads.map((load, at) => ({
      ...load,
      estimatedMs: estimatedMsOf(load),
      bytes: load.sections.reduce((sum, id) => sum + sizeOf(id), 0),
      measuredMs: timeAt.get(at),
    }));
  }

  /** @param unsplit any package of the library, to extract each timed program's builtins from */
  floors(unsplit: WrittenPackage): Score[] {
    const loads = this.planner.loads(undefined, this.calls, viewOf(this.pointerSize));
    const whole =
      this.measurer && new OpenLibrary(readContents(sourceOfBytes('unsplit', Buffer.concat([...unsplit.pieces]))));
    return loads.map((load, program) => ({
      ...load,
      estimatedMs: estimatedMsOf(load),
      bytes: load.neededBytes,
      measuredMs: whole && this.measured.has(program) ? this.#measureFloor(whole, program) : undefined,
    }));
  }

  #namesOf(program: number): string[] {
    return Array.from(this.calls[program], (symbol) => this.planner.library.symbols.name(symbol));
  }

  #measure(pieces: Iterable<Uint8Array>, programs: readonly number[], sections?: number[][]): number[] {
    const names = programs.map((program) => this.#namesOf(program));
    return this.measurer?.measure(Buffer.concat([...pieces]), this.pointerSize, names, sections) ?? [];
  }

  #measureFloor(whole: OpenLibrary, program: number): number {
    const { pointerSize } = this;
    const { bitcode } = extractFrom(whole, {
      names: this.#namesOf(program),
      patterns: [],
      program: undefined,
      pointerSize,
    });
    // As the size module of an empty library, all of it lies in the entry section, and the loader opens no other.
    const empty = extractFrom(whole, { names: [], patterns: [], program: undefined, pointerSize }).bitcode;
    const files = { mains: [sourceOfBytes('empty', empty)], [`size${pointerSize}`]: sourceOfBytes('floor', bitcode) };
    const { pieces } = packLibrary(files, {
      strategy: 'sequential',
      split: { sectionSize: 2 ** 31 - 1 },
      header: headerStyle(),
      workload: undefined,
      stripDebug: false,
      discardValueNames: false,
      writesHeader: false,
      describesPlan: false,
    });
    return this.#measure(pieces, [program])[0];
  }
}

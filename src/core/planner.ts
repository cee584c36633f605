import { type BlindSplit, Count, Weight } from '../abi/load-cost.js';
import { Loader, type View } from '../abi/symbols.js';
import type { Binning, DemandPlan, LoadTables, Outline, SizeEstimate } from './exports.generated.js';
import type { Handle } from './heap.js';
import type { ScannedLibrary } from './scanned-library.js';
import { type SectionBatch, type SectionOptions, writeSections, type WrittenSections } from './section-writer.js';

export type { Binning };

/** Programs, as the symbols that they call. */
export type Calls = readonly (readonly number[] | Int32Array)[];

/** Programs, and how much each counts. */
export interface Usage {
  readonly calls: Calls;
  readonly weights: readonly number[];
}

/** What a section holds, and what it takes to open. */
export interface SectionContent extends Pick<LoadCounts, 'counts'> {
  readonly definitions: Int32Array;
}

/** What one program makes a compiler load. */
export interface LoadCounts {
  /** By `Count`. */
  readonly counts: Int32Array;
  /** Empty for the floor. */
  readonly sections: Int32Array;
  readonly definitions: number;
  readonly neededBytes: number;
}

/** For this folder alone. */
export function loadsIn(tables: LoadTables): LoadCounts[] {
  return Array.from(tables.definitions, (definitions, program) => ({
    counts: tables.counts.subarray(program * Count.Length, (program + 1) * Count.Length),
    sections: tables.sections[program],
    definitions,
    neededBytes: tables.neededBytes[program],
  }));
}

/** Below this, the garbage of a plan is less than Node's own memory. */
const SYMBOLS_WORTH_COLLECTING = 50_000;

/** Makes plans for one scanned library, counts what programs would load under them, and writes their sections. */
export class Planner {
  /** Those of the plans that were weighed since the last write. */
  readonly #placements = new Map<Binning, Handle<'Placement'>>();
  #sizes: SizeEstimate | undefined;

  constructor(
    readonly library: ScannedLibrary,
    private readonly discardValueNames: boolean,
    private readonly loader: Loader,
  ) {}

  /** Whether the loader follows the edges between sections, rather than a list for each builtin. */
  private get closesOverSections(): boolean {
    return this.loader === Loader.IgcGraph;
  }

  get sizes(): SizeEstimate {
    if (this.#sizes) return this.#sizes;
    const { core, graph } = this.library;
    this.#sizes = core.call.estimateSizes(graph, this.discardValueNames);
    core.keep(this.#sizes.sizing);
    return this.#sizes;
  }

  planBlindly(rule: BlindSplit, size: number): Binning {
    const { core, graph, constraints } = this.library;
    this.#tidy();
    return core.call.planBlindly(graph, constraints, rule, size);
  }

  planByDemand({ calls, weights }: Usage, spareBytes: number, sampleCount = 0): DemandPlan {
    const { core, graph, constraints } = this.library;
    const { sizing } = this.sizes;
    const mean = weights.reduce((sum, weight) => sum + weight / weights.length, 0);
    const shares = weights.map((weight) => Math.round((weight / mean) * Weight.Mean));
    const { closesOverSections: closes } = this;
    this.#tidy();
    return core.call.planByDemand(graph, constraints, sizing, calls, shares, spareBytes, closes, sampleCount);
  }

  /** How many sections a plan gives, and the bytes of the copies in them. */
  outlineOf(plan: Binning): Outline {
    return this.library.core.call.outlineOf(this.#place(plan));
  }

  contentsOf(plan: Binning, sections: readonly number[]): SectionContent[] {
    const { definitions, counts } = this.library.core.call.contentsOfSections(this.#place(plan), sections);
    return definitions.map((own, at) => ({
      definitions: own,
      counts: counts.subarray(at * Count.Length, (at + 1) * Count.Length),
    }));
  }

  /** For a caller that weighs many plans and writes none of them. */
  forgetPlans(): void {
    this.#forgetAllBut(undefined);
    this.library.core.collect();
  }

  /** Without a plan: the floor, where each program has a module of exactly what it needs. */
  loads(plan: Binning | undefined, calls: Calls, view: View): LoadCounts[] {
    const { core, graph } = this.library;
    return loadsIn(core.call.loadsOf(graph, plan && this.#place(plan), calls, view, this.closesOverSections));
  }

  /** Writes only these sections, to learn their sizes. */
  sectionSizes(plan: Binning, sections: Iterable<number>): Map<number, number> {
    const ids = [...sections];
    const sizes = this.library.core.call.sizesOfSections(this.#place(plan), this.discardValueNames, this.loader, ids);
    return new Map(ids.map((id, at) => [id, sizes[at]]));
  }

  /** Hands over the sections in order, a few at a time. */
  write(plan: Binning, take: (batch: SectionBatch) => void, options: SectionOptions = {}): WrittenSections {
    const { discardValueNames, loader } = this;
    const placement = this.#place(plan);
    this.#forgetAllBut(plan);
    this.#tidy();
    return writeSections(this.library.core, placement, take, { ...options, discardValueNames, loader });
  }

  #place(plan: Binning): Handle<'Placement'> {
    const { core, graph, constraints } = this.library;
    const placement =
      this.#placements.get(plan) ??
      core.keep(core.call.place(graph, constraints, plan.bins, plan.copied, plan.fillsEntrySections));
    this.#placements.set(plan, placement);
    return placement;
  }

  #forgetAllBut(kept: Binning | undefined): void {
    for (const [plan, placement] of this.#placements) {
      if (plan !== kept && this.#placements.delete(plan)) this.library.core.release(placement);
    }
  }

  #tidy(): void {
    if (this.#placements.size > 0 && this.library.symbolCount > SYMBOLS_WORTH_COLLECTING) this.library.core.collect();
  }
}

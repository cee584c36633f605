import { NONE, View } from '../abi/symbols.js';
import type { Demand, Placement, Plan, Rows, Sizing } from '../core/exports.js';
import type { ScannedLibrary } from '../core/scanned-library.js';
import { readLoads } from './load-cost.js';
import type { Program } from '../formats/workload.js';

export const STRATEGIES = ['auto', 'sequential', 'size', 'family', 'per-function', 'call-graph', 'profile'] as const;
export type StrategyName = (typeof STRATEGIES)[number];

/** The parameters of the built-in strategies. */
export interface SplitOptions {
  /**
   * Functions in a section: exactly for `sequential` (default 1000), at most for `family`, and on average for `size`,
   * `call-graph`, `profile` and `auto`, whose default is as few as `sizeLimit` allows.
   */
  readonly sectionSize?: number;
  /** For `size`: the bytes of definitions in a section. */
  readonly sectionBytes?: number;
  /** How many times the size of its inputs a package may be when no section size is given. Default: 1.5. */
  readonly sizeLimit?: number;
}

/** @internal */
export interface Split {
  /** With the strategy that `auto` chose. */
  readonly label: string;
  readonly plan: Plan;
  readonly placement: Placement;
}

/** A workload's programs as the symbols that they call. @internal */
export type Calls = readonly (readonly number[])[];

const IGC_SECTION_SIZE = 1000;
const DEFAULT_SIZE_LIMIT = 1.5;
/** Of the bytes that the limit leaves, this share is planned for: the rest absorbs the error of the prediction. */
const PLANNED_SHARE = 0.9;
/** The strategies that are blind to who calls whom gain little from sections smaller than this. */
const SMALLEST_BLIND_SECTION = 12;
const PROGRAMS_TO_CHOOSE_BY = 16;
const SYMBOLS_TO_CHOOSE_BY = 100_000;
const PROBES = 2;
/** Below this, the candidates' garbage is less than Node's own memory. */
const SYMBOLS_WORTH_COLLECTING = 50_000;
/** The last correction gives up every section that can be given up. */
const MOST_CORRECTIONS = 3;

function everyNth<T>(items: readonly T[], stride: number): T[] {
  return items.filter((_, at) => at % Math.max(1, Math.ceil(stride)) === 0);
}

/** Runs the built-in strategies on one scanned library. What it returns lasts until the core next collects. @internal */
export class Planner {
  readonly #sizing: () => Sizing;

  /** @param closesOverSections whether the loader follows the edges between sections, as that of `igc-graph` does */
  constructor(
    readonly library: ScannedLibrary,
    readonly keepsValueNames: boolean,
    readonly closesOverSections: boolean,
  ) {
    const { core, graph } = library;
    let sizing: Sizing | undefined;
    this.#sizing = () => (sizing ??= core.keep(core.wasm.newSizing(graph, keepsValueNames)));
  }

  /** Also returns the names that the library does not define. */
  resolve(programs: readonly Program[], view: View): { calls: Calls; unknown: string[] } {
    const { core, graph } = this.library;
    const names = new Set(programs.flatMap(({ calls }) => calls));
    const symbols = new Map(
      Array.from(names, (name) => [name, core.wasm.findDefinition(graph, core.newName(name), view)]),
    );
    const symbolsOf = ({ calls }: Program) => [...new Set(calls.map((name) => symbols.get(name) ?? NONE))];
    return {
      calls: programs.map((program) => symbolsOf(program).filter((symbol) => symbol !== NONE)),
      unknown: [...names].filter((name) => symbols.get(name) === NONE),
    };
  }

  rowsOf(calls: Calls): Rows {
    const { core } = this.library;
    let end = 0;
    return core.wasm.newRows(
      core.newInts([0, ...calls.map(({ length }) => (end += length))]),
      core.newInts(calls.flat()),
    );
  }

  /** All the programs, or an even sample where they would reach more than `mostSymbols` in all, as along a deep chain. */
  affordable(calls: Calls, mostSymbols: number, view: View): Calls {
    const { core, graph } = this.library;
    const probes = readLoads(
      core,
      core.wasm.floorsOf(graph, this.rowsOf(everyNth(calls, calls.length / PROBES)), view),
    );
    const reached = probes.reduce((sum, { definitions }) => sum + definitions, 0) / probes.length;
    return everyNth(calls, (reached * calls.length) / mostSymbols);
  }

  place(label: string, plan: Plan): Split {
    const { core, graph, constraints } = this.library;
    return { label, plan, placement: core.wasm.place(graph, constraints, plan) };
  }

  /**
   * Plans a split and hands it to `write`. If the package then passes the size limit, it plans for less and tries again.
   */
  splitWithinLimit<T extends { readonly size: number }>(
    strategy: StrategyName,
    options: SplitOptions,
    calls: Calls,
    write: (split: Split) => T,
  ): T {
    const isSized = options.sectionSize !== undefined || options.sectionBytes !== undefined;
    if (isSized || strategy === 'sequential' || strategy === 'per-function')
      return write(this.split(strategy, options, calls));
    const limit = (options.sizeLimit ?? DEFAULT_SIZE_LIMIT) * this.library.inputBytes;
    let spareBytes = this.#spareBytes(options);
    for (let correction = 0; ; correction++) {
      const written = write(this.split(strategy, options, calls, spareBytes));
      if (written.size <= limit || spareBytes <= 0 || correction === MOST_CORRECTIONS) return written;
      spareBytes = correction + 1 === MOST_CORRECTIONS ? 0 : (spareBytes - (written.size - limit)) * PLANNED_SHARE;
    }
  }

  split(strategy: StrategyName, options: SplitOptions, calls: Calls, spareBytes?: number): Split {
    const { core, graph, constraints } = this.library;
    const spare = () => spareBytes ?? this.#spareBytes(options);
    const blindSize = () => {
      const sections = Math.max(1, spare() / core.wasm.sectionBytesOf(this.#sizing()) / 2);
      return (
        options.sectionSize ??
        Math.max(SMALLEST_BLIND_SECTION, Math.ceil(core.wasm.functionCountOf(this.#sizing()) / sections))
      );
    };
    switch (strategy) {
      case 'sequential':
        return this.place(
          strategy,
          core.wasm.planSequential(graph, constraints, options.sectionSize ?? IGC_SECTION_SIZE),
        );
      case 'per-function':
        return this.place(strategy, core.wasm.planPerFunction(graph, constraints));
      case 'family':
        return this.place(strategy, core.wasm.planFamilies(graph, constraints, blindSize()));
      case 'size': {
        const bytes =
          options.sectionBytes ??
          (blindSize() * core.wasm.definitionBytesOf(this.#sizing())) / core.wasm.functionCountOf(this.#sizing());
        return this.place(strategy, core.wasm.planBySize(graph, constraints, Math.min(Math.ceil(bytes), 2 ** 31 - 1)));
      }
      case 'call-graph':
      case 'profile':
        return this.#byDemand(strategy, this.#demandOf(strategy === 'profile' ? calls : []), spare());
      case 'auto':
        return this.#cheapest(options, calls, spare());
    }
  }

  /** What sections and copies may add to the package. */
  #spareBytes({ sectionSize, sizeLimit = DEFAULT_SIZE_LIMIT }: SplitOptions): number {
    const { core, inputBytes } = this.library;
    const sizing = this.#sizing();
    if (sectionSize !== undefined)
      return (core.wasm.functionCountOf(this.#sizing()) / sectionSize) * core.wasm.sectionBytesOf(sizing);
    return (sizeLimit * inputBytes - core.wasm.baseBytesOf(sizing)) * PLANNED_SHARE;
  }

  #demandOf(calls: Calls): Demand {
    const { core, graph, constraints } = this.library;
    return core.wasm.newDemand(graph, constraints, this.rowsOf(calls));
  }

  #byDemand(label: string, demand: Demand, spareBytes: number): Split {
    const { core, graph, constraints } = this.library;
    return this.place(
      label,
      core.wasm.planCallGraph(graph, constraints, demand, this.#sizing(), spareBytes, this.closesOverSections),
    );
  }

  #cheapest(options: SplitOptions, calls: Calls, spareBytes: number): Split {
    const { core } = this.library;
    const demand = this.#demandOf(calls);
    const given =
      calls.length > 0 ? calls : core.rows(core.wasm.samplePrograms(demand, PROGRAMS_TO_CHOOSE_BY, View.Wide));
    const programs = this.affordable(
      everyNth(given, given.length / PROGRAMS_TO_CHOOSE_BY),
      SYMBOLS_TO_CHOOSE_BY,
      View.Wide,
    );
    const costOf = ({ placement }: Split) => {
      const loads = readLoads(
        core,
        core.wasm.loadsOf(placement, this.rowsOf(programs), View.Wide, this.closesOverSections),
      );
      return loads.reduce((sum, { estimatedMs }) => sum + estimatedMs, 0);
    };
    const tidy = ({ plan, placement }: Split) =>
      this.library.symbolCount > SYMBOLS_WORTH_COLLECTING && core.collect(plan, placement);
    let best = this.#byDemand(calls.length > 0 ? 'profile' : 'call-graph', demand, spareBytes);
    let lowest = costOf(best);
    for (const strategy of ['family', 'size'] as const) {
      tidy(best);
      const next = this.split(strategy, options, calls, spareBytes);
      const cost = costOf(next);
      if (cost < lowest) [best, lowest] = [next, cost];
    }
    tidy(best);
    return { ...best, label: `auto: ${best.label}` };
  }
}

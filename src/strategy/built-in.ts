import { BlindSplit } from '../abi/load-cost.js';
import { View } from '../abi/symbols.js';
import type { Binning, Calls, Planner } from '../core/planner.js';
import { estimatedMsOf } from './load-cost.js';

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
  readonly plan: Binning;
  /** What sections and copies were allowed to add, if a size limit decided that. */
  readonly spareBytes?: number;
}

const IGC_SECTION_SIZE = 1000;
/** @internal */
export const DEFAULT_SIZE_LIMIT = 1.5;
/** Of the bytes that the limit leaves, this share is planned for: the rest absorbs the error of the prediction. */
const PLANNED_SHARE = 0.9;
/** The strategies that are blind to who calls whom gain little from sections smaller than this. */
const SMALLEST_BLIND_SECTION = 12;
const PROGRAMS_TO_CHOOSE_BY = 16;
const SYMBOLS_TO_CHOOSE_BY = 100_000;
const PROBES = 2;
/** The last correction gives up every section that can be given up. */
const MOST_CORRECTIONS = 3;

function everyNth<T>(items: readonly T[], stride: number): T[] {
  return items.filter((_, at) => at % Math.max(1, Math.ceil(stride)) === 0);
}

/**
 * All the programs, or an even sample where they would reach more than `mostSymbols` in all, as along a deep chain.
 * @internal
 */
export function affordable(planner: Planner, calls: Calls, mostSymbols: number, view: View): Calls {
  const probes = planner.loads(undefined, everyNth(calls, calls.length / PROBES), view);
  const reached = probes.reduce((sum, { definitions }) => sum + definitions, 0) / probes.length;
  return everyNth(calls, (reached * calls.length) / mostSymbols);
}

/** What sections and copies may add to the package. */
function spareBytesOf(
  { sizes, library }: Planner,
  { sectionSize, sizeLimit = DEFAULT_SIZE_LIMIT }: SplitOptions,
): number {
  if (sectionSize !== undefined) return (sizes.functionCount / sectionSize) * sizes.sectionBytes;
  return (sizeLimit * library.inputBytes - sizes.baseBytes) * PLANNED_SHARE;
}

function cheapest(planner: Planner, options: SplitOptions, calls: Calls, spareBytes: number): Split {
  const hasWorkload = calls.length > 0;
  const byDemand = planner.planByDemand(calls, spareBytes, hasWorkload ? 0 : PROGRAMS_TO_CHOOSE_BY);
  let best = { label: hasWorkload ? 'profile' : 'call-graph', plan: byDemand.binning };
  // The blind strategies have a chance only where bytes are short.
  if (byDemand.isUnhindered) return { ...best, label: `auto: ${best.label}` };
  const judges = hasWorkload ? everyNth(calls, calls.length / PROGRAMS_TO_CHOOSE_BY) : byDemand.samples;
  const programs = affordable(planner, judges, SYMBOLS_TO_CHOOSE_BY, View.Wide);
  const costOf = ({ plan }: Split) =>
    planner.loads(plan, programs, View.Wide).reduce((sum, load) => sum + estimatedMsOf(load), 0);
  let lowest = costOf(best);
  for (const strategy of ['family', 'size'] as const) {
    const next = splitBy(planner, strategy, options, calls, spareBytes);
    const cost = costOf(next);
    if (cost < lowest) [best, lowest] = [next, cost];
  }
  return { ...best, label: `auto: ${best.label}` };
}

/** @internal */
export function splitBy(
  planner: Planner,
  label: StrategyName,
  options: SplitOptions,
  calls: Calls,
  spareBytes?: number,
): Split {
  const spare = () => spareBytes ?? spareBytesOf(planner, options);
  const blindly = (rule: BlindSplit, size: number) => ({ label, plan: planner.planBlindly(rule, size) });
  const blindSize = () => {
    const sections = Math.max(1, spare() / planner.sizes.sectionBytes / 2);
    return options.sectionSize ?? Math.max(SMALLEST_BLIND_SECTION, Math.ceil(planner.sizes.functionCount / sections));
  };
  switch (label) {
    case 'sequential':
      return blindly(BlindSplit.Sequential, options.sectionSize ?? IGC_SECTION_SIZE);
    case 'per-function':
      return blindly(BlindSplit.PerFunction, 1);
    case 'family':
      return blindly(BlindSplit.Families, blindSize());
    case 'size': {
      const bytes = options.sectionBytes ?? (blindSize() * planner.sizes.definitionBytes) / planner.sizes.functionCount;
      return blindly(BlindSplit.Bytes, Math.min(Math.ceil(bytes), 2 ** 31 - 1));
    }
    case 'call-graph':
    case 'profile':
      return { label, plan: planner.planByDemand(label === 'profile' ? calls : [], spare()).binning };
    case 'auto':
      return cheapest(planner, options, calls, spare());
  }
}

/**
 * Plans a split and hands it to `write`. If the package then passes the size limit, it plans for less and tries again.
 * @internal
 */
export function splitWithinLimit<T extends { readonly size: number }>(
  planner: Planner,
  strategy: StrategyName,
  options: SplitOptions,
  calls: Calls,
  write: (split: Split) => T,
): T {
  const isSized = options.sectionSize !== undefined || options.sectionBytes !== undefined;
  if (isSized || strategy === 'sequential' || strategy === 'per-function')
    return write(splitBy(planner, strategy, options, calls));
  const limit = (options.sizeLimit ?? DEFAULT_SIZE_LIMIT) * planner.library.inputBytes;
  let spareBytes = spareBytesOf(planner, options);
  for (let correction = 0; ; correction++) {
    const written = write({ ...splitBy(planner, strategy, options, calls, spareBytes), spareBytes });
    if (written.size <= limit || spareBytes <= 0 || correction === MOST_CORRECTIONS) return written;
    spareBytes = correction + 1 === MOST_CORRECTIONS ? 0 : (spareBytes - (written.size - limit)) * PLANNED_SHARE;
  }
}

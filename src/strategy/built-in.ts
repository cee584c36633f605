import { BlindSplit } from '../abi/load-cost.js';
import { View } from '../abi/symbols.js';
import type { Binning, Calls, Planner, Usage } from '../core/planner.js';
import { meanMsOf } from './load-cost.js';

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
  /** Only if a size limit decided the split. */
  readonly budget?: Budget;
  /** Whether more bytes would not have bought a quicker split. Only `auto` says. */
  readonly isUnhindered?: boolean;
}

/** @internal */
export interface Budget {
  /** What sections and copies may add to the package. */
  readonly spareBytes: number;
  /** Less than that, for each strategy whose package turned out too large. */
  readonly corrected: Readonly<Record<string, number | undefined>>;
  /** The strategies that keep no limit of their own, and that `auto` may choose since they seem to fit. */
  readonly fitting: readonly StrategyName[];
}

const IGC_SECTION_SIZE = 1000;
/** @internal */
export const DEFAULT_SIZE_LIMIT = 1.5;
/** Of the bytes that the limit leaves, this share is planned for: the rest absorbs the error of the prediction. */
const PLANNED_SHARE = 0.9;
/** The strategies that are blind to who calls whom gain little from sections smaller than this. */
const SMALLEST_BLIND_SECTION = 12;
const PROGRAMS_TO_CHOOSE_BY = 16;
/** A closer race on those is decided on all programs. */
const CLEAR_LEAD = 1.25;
const SYMBOLS_TO_CHOOSE_BY = 100_000;
const PROBES = 2;
/** The last correction gives up every section that can be given up. */
const MOST_CORRECTIONS = 3;
/** With less room than this share of the predicted size, the prediction's error would decide the split. */
const PREDICTION_ERROR = 0.15;
/** No split shrinks a package by this much. */
const OUT_OF_REACH = 1.1;
/** A package that cannot keep its limit anyway grows by this share, rather than load as one section. */
const LEAST_SHARE = 0.02;
/** A section of one function may add as little as this share of what is predicted for one of several. */
const LEAN_SECTION = 0.5;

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

function cheapest(planner: Planner, options: SplitOptions, usage: Usage, budget: Budget): Split {
  const hasWorkload = usage.calls.length > 0;
  const label = hasWorkload ? 'profile' : 'call-graph';
  const { binning, samples, isUnhindered } = planner.planByDemand(
    usage,
    budget.corrected[label] ?? budget.spareBytes,
    hasWorkload ? 0 : PROGRAMS_TO_CHOOSE_BY,
  );
  const byDemand = { label, plan: binning };
  const chosen = (split: Split) => ({ ...split, label: `auto: ${split.label}`, isUnhindered });
  // Splits by name or size have a chance only where bytes are short.
  const rivals = [...(isUnhindered ? [] : (['family', 'size'] as const)), ...budget.fitting];
  if (rivals.length === 0) return chosen(byDemand);
  const splits = [byDemand, ...rivals.map((rival) => splitBy(planner, rival, options, usage, budget))];
  const weightOf = new Map(usage.calls.map((program, at) => [program, usage.weights[at]]));
  const costsOn = (programs: Calls) => {
    const calls = affordable(planner, programs, SYMBOLS_TO_CHOOSE_BY, View.Wide);
    const weights = calls.map((program) => weightOf.get(program) ?? 1);
    return splits.map(({ plan }) => meanMsOf(planner.loads(plan, calls, View.Wide), weights));
  };
  const few = hasWorkload ? everyNth(usage.calls, usage.calls.length / PROGRAMS_TO_CHOOSE_BY) : samples;
  const [own, ...others] = costsOn(few);
  if (own * CLEAR_LEAD < Math.min(...others) && new Set(usage.weights).size <= 1) return chosen(byDemand);
  // A sample calls into every part of the library, where a real program may call only one builtin.
  const alone = samples.flatMap((sample) => Array.from(sample, (call) => [call]));
  const costs = costsOn(hasWorkload ? usage.calls : [...samples, ...alone]);
  return chosen(splits[costs.indexOf(Math.min(...costs))]);
}

/** @internal */
export function splitBy(
  planner: Planner,
  label: StrategyName,
  options: SplitOptions,
  usage: Usage,
  budget?: Budget,
): Split {
  const spare = () => budget?.corrected[label] ?? budget?.spareBytes ?? spareBytesOf(planner, options);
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
      return { label, plan: planner.planByDemand({ calls: [], weights: [] }, spare()).binning };
    case 'profile':
      return { label, plan: planner.planByDemand(usage, spare()).binning };
    case 'auto':
      return cheapest(planner, options, usage, budget ?? { spareBytes: spare(), corrected: {}, fitting: [] });
  }
}

/** What `sequential` came to. A comparison has many limits for one library, and always writes in the same way. */
const measuredBytes = new WeakMap<Planner, number>();

/**
 * Plans a split and hands it to `write`. If the package then exceeds the size limit, it plans for less and tries again.
 * Only the last result of `write` is used.
 * @internal
 */
export function splitWithinLimit<T extends { readonly size: number }>(
  planner: Planner,
  strategy: StrategyName,
  options: SplitOptions,
  usage: Usage,
  write: (split: Split) => T,
): T {
  const isSized = options.sectionSize !== undefined || options.sectionBytes !== undefined;
  if (isSized || strategy === 'sequential' || strategy === 'per-function')
    return write(splitBy(planner, strategy, options, usage));
  const { baseBytes, sectionBytes, functionCount } = planner.sizes;
  const limit = (options.sizeLimit ?? DEFAULT_SIZE_LIMIT) * planner.library.inputBytes;
  let sequentialBytes: number | undefined;
  /** The size as one section, from a package that is really written. */
  const measureBase = () => {
    sequentialBytes = measuredBytes.get(planner) ?? write(splitBy(planner, 'sequential', options, usage)).size;
    measuredBytes.set(planner, sequentialBytes);
    return sequentialBytes - Math.floor(functionCount / IGC_SECTION_SIZE) * sectionBytes;
  };
  const fitsSequential = () => strategy === 'auto' && (sequentialBytes ?? Infinity) <= limit;
  const writeWith = (budget: Budget) => {
    const split = splitBy(planner, strategy, options, usage, budget);
    return { written: write({ ...split, budget }), tried: split.label.replace('auto: ', '') };
  };

  const error = baseBytes * PREDICTION_ERROR;
  const base = limit - baseBytes < error && error > sectionBytes ? measureBase() : baseBytes;
  const least = { spareBytes: base * LEAST_SHARE, corrected: {}, fitting: [] };
  if (base > limit * OUT_OF_REACH) return writeWith(least).written;
  const spareBytes = (limit - base) * PLANNED_SHARE;
  const mayFitPerFunction = baseBytes + functionCount * sectionBytes * LEAN_SECTION <= limit;
  // Each of `auto`'s choices is corrected as it would be on its own.
  const corrected: Record<string, number> = {};
  for (const failed: string[] = []; ;) {
    const fitting: StrategyName[] = mayFitPerFunction && !failed.includes('per-function') ? ['per-function'] : [];
    if (fitsSequential()) fitting.push('sequential');
    const { written, tried } = writeWith({ spareBytes, corrected, fitting });
    if (written.size <= limit) return written;
    failed.push(tried);
    if (tried === 'per-function') continue;
    const spent = corrected[tried] ?? spareBytes;
    // Its numbers are shorter than those of one large section, so it can be the only split that fits.
    if (spent < sectionBytes && fitsSequential())
      return write({ ...splitBy(planner, 'sequential', options, usage), label: 'auto: sequential' });
    if (spent <= 0) return least.spareBytes > sectionBytes ? writeWith(least).written : written;
    const isLast = failed.filter((label) => label === tried).length === MOST_CORRECTIONS;
    corrected[tried] = isLast ? 0 : (spent - (written.size - limit)) * PLANNED_SHARE;
    if (corrected[tried] < error && strategy === 'auto' && functionCount > IGC_SECTION_SIZE) measureBase();
  }
}

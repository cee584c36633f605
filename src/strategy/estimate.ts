import type { View } from '../abi/symbols.js';
import { BifpackError } from '../base/diagnostics.js';
import type { Binning, Planner, Usage } from '../core/planner.js';
import { affordable } from './built-in.js';
import { meanMsOf } from './load-cost.js';

/** What a plan would cost, worked out without writing its package. */
export interface PlanEstimate {
  /** The mean time of a program's import, by the programs' weights. */
  readonly estimatedMs: number;
  readonly sections: number;
  /** A prediction from a few trial sections. It serves to compare plans, and may be some way off. */
  readonly packageBytes: number;
}

const MOST_SCORED_SYMBOLS = 10_000_000;

/** What stands for a workload where there is none: each builtin of a view as a program of its own. @internal */
export function eachBuiltinAlone(planner: Planner, view: View): Usage {
  const { symbols } = planner.library;
  const all = symbols.all(view).flatMap((symbol) => (symbols.isBuiltin(symbol) ? [[symbol]] : []));
  if (all.length === 0)
    throw new BifpackError('no-builtins', 'the library defines no builtin, so there is nothing to compare');
  const calls = affordable(planner, all, MOST_SCORED_SYMBOLS, view);
  return { calls, weights: calls.map(() => 1) };
}

/** @internal */
export function estimateOf(planner: Planner, plan: Binning, workload: Usage & { readonly view: View }): PlanEstimate {
  const { calls, weights } = workload.calls.length > 0 ? workload : eachBuiltinAlone(planner, workload.view);
  const estimatedMs = meanMsOf(planner.loads(plan, calls, workload.view), weights);
  const { sectionCount, copiedBytes } = planner.outlineOf(plan);
  const { baseBytes, sectionBytes } = planner.sizes;
  planner.forgetPlans();
  const packageBytes = Math.round(baseBytes + sectionCount * sectionBytes + copiedBytes);
  return { estimatedMs, sections: sectionCount, packageBytes };
}

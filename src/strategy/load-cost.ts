import { Nanoseconds } from '../abi/load-cost.js';
import type { LoadCounts } from '../core/planner.js';

/** In the order of `Count`. */
export const WEIGHTS = {
  Section: Nanoseconds.Section,
  Global: Nanoseconds.Global,
  AttributeByte: Nanoseconds.AttributeByte,
  ListedGroup: Nanoseconds.ListedGroup,
  VariableByte: Nanoseconds.VariableByte,
  VariableConstant: Nanoseconds.VariableConstant,
  Body: Nanoseconds.Body,
  Instruction: Nanoseconds.Instruction,
} as const;
const NANOSECONDS = Object.values(WEIGHTS);

export function estimatedMsOf({ counts }: Pick<LoadCounts, 'counts'>): number {
  return counts.reduce((sum, count, at) => sum + count * NANOSECONDS[at], 0) / 1e6;
}

/** What a split is scored by. */
export function meanMsOf(loads: readonly LoadCounts[], weights: readonly number[]): number {
  const total = loads.reduce((sum, load, at) => sum + estimatedMsOf(load) * weights[at], 0);
  return total / weights.reduce((sum, weight) => sum + weight, 0);
}

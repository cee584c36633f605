import { Nanoseconds } from '../abi/load-cost.js';
import type { LoadCounts } from '../core/planner.js';

/** In the order of `Count`. */
export const WEIGHTS = {
  Section: Nanoseconds.Section,
  Global: Nanoseconds.Global,
  Type: Nanoseconds.Type,
  AttributeByte: Nanoseconds.AttributeByte,
  VariableByte: Nanoseconds.VariableByte,
  Body: Nanoseconds.Body,
  Instruction: Nanoseconds.Instruction,
  BodyByte: Nanoseconds.BodyByte,
} as const;
const NANOSECONDS = Object.values(WEIGHTS);

export function estimatedMsOf({ counts }: LoadCounts): number {
  return counts.reduce((sum, count, at) => sum + count * NANOSECONDS[at], 0) / 1e6;
}

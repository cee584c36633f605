import { Nanoseconds } from '../abi/load-cost.js';
import type { LoadCounts } from '../core/planner.js';

/** In the order of `Count`. */
const NANOSECONDS = [
  Nanoseconds.Section,
  Nanoseconds.Global,
  Nanoseconds.Type,
  Nanoseconds.AttributeByte,
  Nanoseconds.VariableByte,
  Nanoseconds.Body,
  Nanoseconds.Instruction,
  Nanoseconds.BodyByte,
];

export function estimatedMsOf({ counts }: LoadCounts): number {
  return counts.reduce((sum, count, at) => sum + count * NANOSECONDS[at], 0) / 1e6;
}

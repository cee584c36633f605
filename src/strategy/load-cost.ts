import { Count, LoadTable, Nanoseconds } from '../abi/load-cost.js';
import type { Core } from '../core/core.js';
import type { Loads } from '../core/exports.js';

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

/** What one program makes a compiler load. */
export interface Load {
  readonly counts: Int32Array;
  /** Empty for the floor. */
  readonly sections: Int32Array;
  readonly definitions: number;
  readonly neededBytes: number;
  readonly estimatedMs: number;
}

export function readLoads(core: Core, loads: Loads): Load[] {
  const table = (id: LoadTable) => core.ints(core.wasm.loadTable(loads, id));
  const [allCounts, offsets, sections] = [LoadTable.Counts, LoadTable.SectionOffsets, LoadTable.Sections].map(table);
  const neededBytes = table(LoadTable.NeededBytes);
  return Array.from(table(LoadTable.Definitions), (definitions, program) => {
    const counts = allCounts.subarray(program * Count.Length, (program + 1) * Count.Length);
    return {
      counts,
      sections: sections.subarray(offsets[program], offsets[program + 1]),
      definitions,
      neededBytes: neededBytes[program],
      estimatedMs: counts.reduce((sum, count, at) => sum + count * NANOSECONDS[at], 0) / 1e6,
    };
  });
}

import type { WrittenPackage } from '../pack/write-package.js';
import type { LoadCounts } from '../core/planner.js';
import type { CostlySection, LoadFigures, Spread } from './report.js';

const COSTLIEST_SECTIONS = 8;
const LARGEST_DEFINITIONS = 5;

/** One program's load, with what only written sections or a real LLVM can say. */
export interface Score extends LoadCounts {
  readonly estimatedMs: number;
  readonly bytes: number;
  readonly measuredMs?: number | undefined;
}

function percentile(sorted: Float64Array, percent: number): number {
  return sorted[Math.max(0, Math.ceil((percent / 100) * sorted.length) - 1)];
}

function spreadOf(values: readonly number[]): Spread {
  const sorted = Float64Array.from(values).sort();
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return { mean, median: percentile(sorted, 50), p95: percentile(sorted, 95) };
}

export function figuresOf(scores: readonly Score[]): LoadFigures {
  const estimates = scores.map(({ estimatedMs }) => estimatedMs);
  const sorted = Float64Array.from(estimates).sort();
  const measured = scores.flatMap(({ measuredMs }) => measuredMs ?? []);
  return {
    sections: spreadOf(scores.map(({ sections }) => Math.max(1, sections.length))),
    symbols: spreadOf(scores.map(({ definitions }) => definitions)),
    bytes: spreadOf(scores.map(({ bytes }) => bytes)),
    estimatedMs: spreadOf(estimates),
    ...(measured.length > 0 && { measuredMs: spreadOf(measured) }),
    percentilesMs: Array.from({ length: 21 }, (_, step) => percentile(sorted, step * 5)),
  };
}

export function costliestSections({ catalog, extents }: WrittenPackage, loads: readonly LoadCounts[]): CostlySection[] {
  const counts = new Int32Array(extents.length);
  for (const { sections } of loads) for (const id of sections) counts[id]++;
  const costOf = (id: number) => counts[id] * extents[id].size;
  const ids = Array.from(counts.keys()).filter((id) => counts[id] > 0);
  return ids
    .sort((a, b) => costOf(b) - costOf(a))
    .slice(0, COSTLIEST_SECTIONS)
    .map((id) => {
      const defined = Array.from(catalog.definitionsIn(id));
      const largest = defined.sort((a, b) => catalog.bytes(b) - catalog.bytes(a)).slice(0, LARGEST_DEFINITIONS);
      return {
        id,
        bytes: extents[id].size,
        definitions: defined.length,
        loadedBy: counts[id] / loads.length,
        largest: largest.map((symbol) => ({ name: catalog.name(symbol), bytes: catalog.bytes(symbol) })),
      };
    });
}

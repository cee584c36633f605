import type { Catalog } from '../core/catalog.js';
import type { LoadCounts } from '../core/planner.js';
import type { CostlySection, LoadFigures, Spread, StrategyResult } from './report.js';
import { intervalOf, meanOf, ratioOf } from './statistics.js';
import type { Series, TimedImport } from './timing.js';

const COSTLIEST_SECTIONS = 8;
const LARGEST_DEFINITIONS = 5;

/** One program's load. */
export interface Score extends LoadCounts {
  readonly estimatedMs: number;
  readonly bytes: number;
  /** Only for a program that will be timed. */
  readonly timed?: TimedImport | undefined;
}

function percentilesOf(values: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  return Array.from({ length: 21 }, (_, step) => sorted[Math.max(0, Math.ceil((step * sorted.length) / 20) - 1)]);
}

function spreadOf(values: readonly number[]): Spread {
  const percentiles = percentilesOf(values);
  return { mean: meanOf(values), median: percentiles[10], p95: percentiles[19] };
}

export function figuresOf(scores: readonly Score[]): LoadFigures {
  const estimates = scores.map(({ estimatedMs }) => estimatedMs);
  return {
    sections: spreadOf(scores.map(({ sections }) => Math.max(1, sections.length))),
    symbols: spreadOf(scores.map(({ definitions }) => definitions)),
    bytes: spreadOf(scores.map(({ bytes }) => bytes)),
    estimatedMs: spreadOf(estimates),
    percentilesMs: percentilesOf(estimates),
  };
}

export function withMeasurements(load: LoadFigures, { rounds, programMs }: Series, floor: Series): LoadFigures {
  return {
    ...load,
    measuredMs: { ...spreadOf(programMs), ...intervalOf(rounds) },
    measuredOverFloor: ratioOf(rounds, floor.rounds),
    measuredPercentilesMs: percentilesOf(programMs),
  };
}

/** The mean time: measured if it was, and otherwise estimated. */
export function costOf({ measuredMs, estimatedMs }: LoadFigures): number {
  return (measuredMs ?? estimatedMs).mean;
}

type Trade = Pick<StrategyResult, 'label' | 'packageBytes' | 'load' | 'tiedWith'>;

export function isOnFrontier(one: Trade, all: readonly Trade[]): boolean {
  return !all.some(({ label, packageBytes, load }) => {
    const [bytes, time] = [one.packageBytes - packageBytes, costOf(one.load) - costOf(load)];
    return bytes >= 0 && time >= 0 && (bytes > 0 || (time > 0 && !one.tiedWith?.includes(label)));
  });
}

export function costliestSections(
  catalog: Catalog,
  sizeOf: (section: number) => number,
  loads: readonly LoadCounts[],
): CostlySection[] {
  const counts = new Int32Array(catalog.sectionCount);
  for (const { sections } of loads) for (const id of sections) counts[id]++;
  return Array.from(counts.keys())
    .flatMap((id) => (counts[id] > 0 ? { id, bytes: sizeOf(id), loadedBy: counts[id] / loads.length } : []))
    .sort((a, b) => b.loadedBy * b.bytes - a.loadedBy * a.bytes)
    .slice(0, COSTLIEST_SECTIONS)
    .map((section) => {
      const defined = Array.from(catalog.definitionsIn(section.id));
      const largest = defined.sort((a, b) => catalog.bytes(b) - catalog.bytes(a)).slice(0, LARGEST_DEFINITIONS);
      return {
        ...section,
        definitions: defined.length,
        largest: largest.map((symbol) => ({ name: catalog.name(symbol), bytes: catalog.bytes(symbol) })),
      };
    });
}

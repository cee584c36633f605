import type { LoadCounts } from '../core/planner.js';
import type { LoadFigures, Spread, StrategyResult } from './report.js';
import { intervalOf, ratioOf, sumOf, weightedMeanOf } from './statistics.js';
import type { Series, TimedImport } from './timing.js';

/** One program's load. */
export interface Score extends LoadCounts {
  readonly weight: number;
  readonly estimatedMs: number;
  readonly bytes: number;
  /** Only for a program that will be timed. */
  readonly timed?: TimedImport | undefined;
}

const PERCENTILE_STEPS = 20;
/** Sums of weights are rounded. */
const SLACK = 1 - 1e-12;

function percentilesOf(values: readonly number[], weights: readonly number[]): number[] {
  const totals = new Map<number, number>();
  values.forEach((value, at) => totals.set(value, (totals.get(value) ?? 0) + weights[at]));
  const [sorted, total] = [Float64Array.from(totals.keys()).sort(), sumOf(weights)];
  let [taken, reached] = [0, 0];
  return Array.from({ length: PERCENTILE_STEPS + 1 }, (_, step) => {
    const wanted = (step / PERCENTILE_STEPS) * total * SLACK;
    while (taken < sorted.length && reached < wanted) reached += totals.get(sorted[taken++]) ?? 0;
    return sorted[Math.max(0, taken - 1)];
  });
}

function spreadOf(values: readonly number[], weights: readonly number[]): Spread {
  const percentiles = percentilesOf(values, weights);
  return { mean: weightedMeanOf(values, weights), median: percentiles[10], p95: percentiles[19] };
}

export function figuresOf(scores: readonly Score[]): LoadFigures {
  const [estimates, weights] = [scores.map(({ estimatedMs }) => estimatedMs), scores.map(({ weight }) => weight)];
  const spreadIn = (valueOf: (score: Score) => number) => spreadOf(scores.map(valueOf), weights);
  return {
    sections: spreadIn(({ sections }) => Math.max(1, sections.length)),
    symbols: spreadIn(({ definitions }) => definitions),
    bytes: spreadIn(({ bytes }) => bytes),
    estimatedMs: spreadOf(estimates, weights),
    percentilesMs: percentilesOf(estimates, weights),
  };
}

export function withMeasurements(load: LoadFigures, { rounds, times }: Series, floor: Series): LoadFigures {
  const [programMs, weights] = [times.map(({ ms }) => ms), times.map(({ weight }) => weight)];
  return {
    ...load,
    measuredMs: { ...spreadOf(programMs, weights), ...intervalOf(rounds) },
    measuredOverFloor: ratioOf(rounds, floor.rounds),
    measuredPercentilesMs: percentilesOf(programMs, weights),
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

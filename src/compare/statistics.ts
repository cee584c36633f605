// What rounds of timing can and cannot show. A machine's noise multiplies times, so all of it works on logarithms.
import type { Interval } from './report.js';

/** The normal distribution's bounds for 95% and for 99%. */
const [REPORTED, DECISIVE] = [1.959964, 2.575829];
/** Where code and data happen to lie moves a time by about this much, in every round of one process alike. */
const LEAST_DIFFERENCE = 1.02;

export const sumOf = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);
export const meanOf = (values: readonly number[]) => sumOf(values) / values.length;

export const weightedMeanOf = (values: readonly number[], weights: readonly number[]) =>
  sumOf(values.map((value, at) => value * weights[at])) / sumOf(weights);

/** Student's bound from the normal one, by Fisher's series. From four degrees on it is right to 0.3%. */
function studentBound(z: number, degrees: number): number {
  const terms = [
    z,
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
    (79 * z ** 9 + 776 * z ** 7 + 1482 * z ** 5 - 1920 * z ** 3 - 945 * z) / 92160,
  ];
  return sumOf(terms.map((term, power) => term / degrees ** power));
}

/** The geometric mean of a figure's rounds. */
export function intervalOf(rounds: readonly number[], z = REPORTED): Interval {
  const logs = rounds.map(Math.log);
  const [mean, degrees] = [meanOf(logs), logs.length - 1];
  const variance = sumOf(logs.map((log) => (log - mean) ** 2)) / degrees;
  const reach = studentBound(z, degrees) * Math.sqrt(variance / logs.length);
  return { mean: Math.exp(mean), low: Math.exp(mean - reach), high: Math.exp(mean + reach) };
}

/** Round by round, so that what slowed both cancels out. */
export function ratioOf(first: readonly number[], second: readonly number[], z = REPORTED): Interval {
  return intervalOf(
    first.map((time, round) => time / second[round]),
    z,
  );
}

export function areTied(first: readonly number[], second: readonly number[]): boolean {
  const { low, high } = ratioOf(first, second, DECISIVE);
  return low < LEAST_DIFFERENCE && high > 1 / LEAST_DIFFERENCE;
}

/** How far the interval reaches above its mean, as a share of that. */
export const widthOf = ({ mean, high }: Interval) => high / mean - 1;

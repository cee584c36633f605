// Where values lie along an axis, between two coordinates.

export interface Scale {
  readonly at: (value: number) => number;
  readonly ticks: readonly number[];
  /** Where the axis is broken. Beyond that, each tick is one far value, and the distances mean nothing. */
  readonly breakAt?: number;
}

export type Spacing = 'linear' | 'logarithmic';

/** Keeps a time of zero on a logarithmic axis. */
const SMALLEST = 1e-3;
const TICK_DISTANCE = 44;
const FAR_GAP = 1.25;
const ROUND_STEPS = [[1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8], [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]];

/** Spans the values, from one round number to another. */
export function logScale(values: readonly number[], start: number, end: number): Scale {
  const least = Math.max(SMALLEST, Math.min(...values));
  const most = Math.max(least, ...values);
  const firstPower = Math.floor(Math.log10(least));
  const powers = Array.from({ length: Math.floor(Math.log10(most)) - firstPower + 2 }, (_, at) => firstPower + at);
  const choices = ROUND_STEPS.map((steps) => {
    const all = powers.flatMap((power) => steps.map((step) => Number(`${step}e${power}`)));
    return all.filter((_, at) => (all[at + 1] ?? Infinity) > least && (all[at - 1] ?? 0) <= most);
  });
  const ticks = choices.find(({ length }) => length - 1 <= Math.abs(end - start) / TICK_DISTANCE) ?? choices[4];
  const [low, high] = [ticks[0], ticks[ticks.length - 1]].map(Math.log10);
  return {
    ticks,
    at: (value) => start + ((Math.log10(Math.max(value, ticks[0])) - low) / (high - low)) * (end - start),
  };
}

/** For values that lie close together. It need not start at zero, and has no value on an edge. */
function linearScale(values: readonly number[], start: number, end: number): Scale {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const steps = Math.max(1, Math.min(8, Math.abs(end - start) / TICK_DISTANCE - 2));
  // No step is finer than the three digits that a tick shows.
  const finest = Math.max((most - least) / steps, most / 50);
  const power = 10 ** Math.floor(Math.log10(finest));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= finest) ?? 10);
  const [first, last] = [Math.ceil(least / step) - 1, Math.floor(most / step) + 1];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, tick) => (first + tick) * step),
    at: (value) => start + ((value / step - first) / (last - first)) * (end - start),
  };
}

/**
 * Sets the few highest values apart behind a break, if the gap before them would take more room than all the others.
 * @param rangeOf the values that must fit around one, such as its confidence interval
 */
export function scaleOf(
  spacing: Spacing,
  values: readonly number[],
  [start, end]: readonly [number, number],
  rangeOf: (value: number) => number[] = () => [],
): Scale {
  const [make, place] = spacing === 'linear' ? [linearScale, Number] : [logScale, Math.log];
  const plain = (own: readonly number[], to: number) => make([...own, ...own.flatMap(rangeOf)], start, to);
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const slot = Math.sign(end - start) * TICK_DISTANCE;
  const mostFar = Math.min(Math.floor((end - start) / slot / 3), 4, sorted.length - 3, sorted.length >> 1);
  for (let count = mostFar; count > 0; count--) {
    const [near, far] = [sorted.slice(0, -count), sorted.slice(-count)];
    const last = near[near.length - 1];
    if (place(far[0]) - place(last) < FAR_GAP * (place(last) - place(near[0]))) continue;
    const nearEnd = end - slot * count;
    const scale = plain(near, nearEnd);
    const lastTick = scale.ticks[scale.ticks.length - 1];
    if (far[0] <= lastTick * FAR_GAP) continue;
    const at = (value: number) => {
      if (value <= lastTick) return scale.at(value);
      const distances = far.map((it) => Math.abs(place(it) - place(value)));
      const own = distances.indexOf(Math.min(...distances));
      const offset = (scale.at(value) - scale.at(far[own])) / slot;
      return nearEnd + slot * (own + 1 + Math.max(-0.3, Math.min(0.3, offset)));
    };
    return { ticks: [...scale.ticks, ...far], at, breakAt: nearEnd + slot / 2 };
  }
  return plain(sorted, end);
}

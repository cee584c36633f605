// The sentences that the table and the page share.
import type { Params } from '../strategy/custom.js';
import type { Comparison, Interval, StrategyResult } from './report.js';
import { widthOf } from './statistics.js';

/** Such as `±1.2%`. */
export const marginText = (interval: Interval) => `±${(100 * widthOf(interval)).toFixed(1)}%`;

/** Everything that has a package. */
export const resultsOf = ({ strategies, sizeMatched, unsplit }: Comparison) => [...strategies, ...sizeMatched, unsplit];

export const autoAtSizeOf = (report: Comparison, { autoAtSize }: StrategyResult) =>
  resultsOf(report).find(({ label }) => label === autoAtSize);

export const paramsText = (params: Params) =>
  Object.entries(params)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');

export function programsText({ programs, workload, testWorkload }: Comparison): string {
  const learnt = testWorkload !== null && workload !== null ? `, after learning from ${workload}` : '';
  return `${programs} ${programs === 1 ? 'program' : 'programs'} of ${testWorkload ?? workload ?? 'one builtin each'}${learnt}`;
}

export function bestText({ strategies, sizeMatched, best }: Comparison): string {
  const isAskedFor = (other: string) => !sizeMatched.some(({ label }) => label === other);
  const tied = strategies.find(({ label }) => label === best)?.tiedWith?.filter(isAskedFor) ?? [];
  return tied.length > 0 ? `a tie between ${[best, ...tied].join(', ')}` : best;
}

export function notesOn({ strategies, sizeMatched, unsplit, measurement }: Comparison): string[] {
  const results = [...strategies, unsplit];
  const ties = results.flatMap(({ label, tiedWith = [] }, at) => {
    const later = tiedWith.filter((other) => results.findIndex((result) => result.label === other) > at);
    return later.length > 0 ? `tie: ${label} cannot be told from ${later.join(', ')}` : [];
  });
  return [
    ...(sizeMatched.length > 0
      ? ['a row "auto at N" is the default strategy with a candidate\'s size as its limit']
      : []),
    ...([...strategies, ...sizeMatched].some((result) => result.isCrossValidated)
      ? ['* scored on programs that it did not learn from']
      : []),
    measurement
      ? `measured in LLVM ${measurement.llvm} on ${measurement.programs} programs, in ${measurement.rounds} rounds; ± is the 95% confidence interval`
      : 'times are estimates; --measure times them in LLVM',
    ...ties,
  ];
}

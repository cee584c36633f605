// The sentences that the table and the page share.
import type { Comparison, Interval } from './report.js';
import { widthOf } from './statistics.js';

/** Such as `±1.2%`. */
export const marginText = (interval: Interval) => `±${(100 * widthOf(interval)).toFixed(1)}%`;

export function programsText({ programs, workload, testWorkload }: Comparison): string {
  const learnt = testWorkload !== null && workload !== null ? `, after learning from ${workload}` : '';
  return `${programs} programs of ${testWorkload ?? workload ?? 'one builtin each'}${learnt}`;
}

export function bestText({ strategies, best }: Comparison): string {
  const tied = strategies.find(({ label }) => label === best)?.tiedWith ?? [];
  return tied.length > 0 ? `a tie between ${[best, ...tied].join(', ')}` : best;
}

export function notesOn({ strategies, unsplit, measurement }: Comparison): string[] {
  const results = [...strategies, unsplit];
  const ties = results.flatMap(({ label, tiedWith = [] }, at) => {
    const later = tiedWith.filter((other) => results.findIndex((result) => result.label === other) > at);
    return later.length > 0 ? `tie: ${label} cannot be told from ${later.join(', ')}` : [];
  });
  return [
    ...(strategies.some((result) => result.isCrossValidated)
      ? ['* scored on programs that it did not learn from']
      : []),
    measurement
      ? `measured in LLVM ${measurement.llvm} on ${measurement.programs} programs, in ${measurement.rounds} rounds; ± is the 95% confidence interval`
      : 'times are estimates; --measure times them in LLVM',
    ...ties,
  ];
}

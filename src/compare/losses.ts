import { STRATEGIES } from '../strategy/built-in.js';
import { costOf } from './figures.js';
import type { Comparison, StrategyResult } from './report.js';
import { autoAtSizeOf } from './verdict.js';

/** Less than this is not worth explaining. */
const LEAST_LOSS = 1.02;

/** The user's own strategies, each at its best setting, and plans and packages, that lose: each with what beats it. */
export function lossesIn(report: Comparison): [loser: StrategyResult, winner: StrategyResult][] {
  const byCost = report.strategies.toSorted((a, b) => costOf(a.load) - costOf(b.load));
  const isOwn = ({ kind, strategy }: StrategyResult) =>
    kind !== 'strategy' || !STRATEGIES.some((it) => it === strategy);
  return byCost
    .filter((result) => isOwn(result) && result === byCost.find(({ strategy }) => strategy === result.strategy))
    .flatMap((loser) => {
      const beats = (rival: StrategyResult | undefined) =>
        rival && costOf(loser.load) > costOf(rival.load) * LEAST_LOSS && !loser.tiedWith?.includes(rival.label);
      const winner = autoAtSizeOf(report, loser) ?? byCost[0];
      return beats(winner) ? [[loser, winner] as [StrategyResult, StrategyResult]] : [];
    });
}

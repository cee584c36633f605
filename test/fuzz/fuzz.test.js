import t from 'tap';
import { campaign, SEEDS_PER_TURN } from './campaign.js';

t.test('a damaged input ends in a result or a BifpackError', async (t) => {
  const outcomes = [];
  // Half of them meet the core that ships, and half the one with assertions.
  for await (const outcome of campaign(SEEDS_PER_TURN / 2, SEEDS_PER_TURN)) outcomes.push(outcome);
  t.strictSame(
    outcomes.filter(({ problem }) => problem),
    [],
  );
  // Damage that is always refused at the door, or never noticed, would prove little.
  for (const kind of ['bitcode', 'archive', 'package']) {
    const fates = new Set(outcomes.filter((outcome) => outcome.kind === kind).map(({ isAccepted }) => isAccepted));
    t.strictSame([...fates].sort(), [false, true], `some of each ${kind} are accepted, and some refused`);
  }
});

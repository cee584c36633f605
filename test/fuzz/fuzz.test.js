import t from 'tap';
import { campaign } from './campaign.js';

t.test('a damaged input ends in a result or a BifpackError', async (t) => {
  const outcomes = [];
  for await (const outcome of campaign(500, 1000)) outcomes.push(outcome);
  t.equal(new Set(outcomes.map(({ seed }) => seed)).size, 1000);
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

// The statistics of `--measure`, on a simulated machine whose true times are known.
import t from 'tap';
import { areTied, intervalOf } from '#internal/compare/statistics.js';
import { Series, timeByTurns } from '#internal/compare/timing.js';

const PROGRAMS = 20;

function randomOf(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** @param slowdownAt the machine's state at its nth import */
function race(times, slowdownAt, seconds = 0) {
  const importsOf = (time) => Array.from({ length: PROGRAMS }, () => ({ weight: 1, estimatedMs: time, time }));
  const [floor, ...others] = [1, ...times].map((time) => new Series(importsOf(time)));
  let count = 0;
  const measurer = { measure: ({ time }) => time * slowdownAt(count++) };
  return {
    isTight: timeByTurns(measurer, floor, others, PROGRAMS, seconds),
    rounds: others.map(({ rounds }) => rounds),
  };
}

t.test("an interval is Student's", async (t) => {
  const { mean, high } = intervalOf([-2, -1, 0, 1, 2].map(Math.exp));
  t.equal(mean, 1);
  t.ok(Math.abs(Math.log(high) / (2.776 * Math.sqrt(0.5)) - 1) < 0.004);
});

t.test('a quiet machine stops early, and tells 5% apart', async (t) => {
  const random = randomOf(7);
  const { isTight, rounds } = race([2, 2.1, 2, 100], () => 1 + random() / 50, 60);
  t.strictSame([isTight, rounds[0].length], [true, 10]);
  t.strictSame([areTied(rounds[0], rounds[1]), areTied(rounds[0], rounds[2])], [false, true]);
  t.ok(Math.abs(intervalOf(rounds[3]).mean / 101 - 1) < 0.01, 'a slow candidate is sampled');
});

t.test('spells of other work never reverse an order, and are reported', async (t) => {
  let [noisy, told] = [0, 0];
  for (let seed = 1; seed <= 200; seed++) {
    const random = randomOf(seed * 7919);
    let slowdown = 1;
    const { isTight, rounds } = race([2, 2.02, 3], () => (random() < 0.02 ? (slowdown = 2.6 - slowdown) : slowdown));
    const [first, second] = rounds.map((times) => intervalOf(times).mean);
    if (!areTied(rounds[0], rounds[1]) && first > second) t.fail(`seed ${seed}`);
    noisy += !isTight;
    told += !areTied(rounds[0], rounds[2]);
  }
  t.ok(noisy > 150 && told > 190, `${noisy} were called noisy, and ${told} told 2 from 3`);
});

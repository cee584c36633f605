import { parseArgs } from 'node:util';

/** A long run's `--first SEED` and `--count N`. */
export function seedRange(usualCount) {
  const options = { first: { type: 'string', default: '0' }, count: { type: 'string', default: String(usualCount) } };
  const [first, count] = ['first', 'count'].map((name) => Number(parseArgs({ options }).values[name]));
  if (![first, count].every(Number.isInteger) || count < 1) throw new Error('--first and --count take whole numbers');
  return { first, count };
}

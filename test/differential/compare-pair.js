import { judgeCase, linkInCore, prepareCase } from '../support/link-cases.js';
import { generatePair } from './pairs.js';

const SPLITS = [undefined, { strategy: 'per-function' }, { strategy: 'per-function', headerFormat: 'c' }, {}];

/** One generated pair, linked from the module or from a package, against llvm-link. */
export function comparePair(seed) {
  const { modules, random } = generatePair(seed);
  const prepared = prepareCase({ modules });
  const problems = judgeCase(prepared, () => linkInCore(prepared, random.pick(SPLITS)));
  return { modules, isRefused: prepared.expected === undefined, problems };
}

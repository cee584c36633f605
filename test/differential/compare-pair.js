import { judgeCase, linkInCore, prepareCase } from '../support/link-cases.js';
import { generatePair } from './pairs.js';

const SPLITS = [undefined, { strategy: 'per-function' }, { strategy: 'per-function', headerFormat: 'c' }, {}];

/** Two differences in docs/linking.md: llvm-link finds a local member of a library's comdat by its name, and we do not. */
const BY_LOCAL_NAME =
  /^(?:llvm-link only: available_externally|ours only: external) .*?@(\w+)|^linked, but .* COMDATs named '(\w+)'/;

function isKnown(problem, [, library]) {
  const name = BY_LOCAL_NAME.exec(problem)?.slice(1).join('');
  return name !== undefined && new RegExp(`^@${name} = (private|internal) .*comdat`, 'm').test(library.text);
}

/** One generated pair, linked from the module or from a package, against llvm-link. */
export function comparePair(seed) {
  const { modules, random } = generatePair(seed);
  const prepared = prepareCase({ modules });
  const problems = judgeCase(prepared, () => linkInCore(prepared, random.pick(SPLITS)));
  return {
    modules,
    isRefused: prepared.expected === undefined,
    problems: problems.filter((problem) => !isKnown(problem, modules)),
  };
}

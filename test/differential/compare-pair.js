import { coreLinker, judgeCase, prepareCase } from '../support/link-cases.js';
import { NEWEST_RELEASE } from '../support/llvm.js';
import { generatePair } from './pairs.js';

const SPLITS = [undefined, { strategy: 'per-function' }, { strategy: 'per-function', headerFormat: 'c' }, {}];

const isLocalInComdat = (name, { text }) =>
  new RegExp(`^(@${name} = (private|internal) |define (private|internal) .* @${name}\\().*comdat`, 'm').test(text);
const defines = (name, { text }) => new RegExp(`^(@${name} = (?!extern)|define .* @${name}\\()`, 'm').test(text);

/** The differences in docs/linking.md that only the inputs can tell from a fault: a problem's form, and a test of the name in it. */
const KNOWN = {
  "a library's local is not found by its name": [
    /^(?:llvm-link only: available_externally|ours only: extern(?:al|_weak)) .*?@(\w+)|^linked, but .* COMDATs named '(\w+)'/,
    (name, [, library]) => isLocalInComdat(name, library),
  ],
  "llvm-link breaks a kernel's local whose comdat loses": [
    /^linked, but [^]*doesn't have external or weak linkage!\n.*@(\w+)/,
    (name, [kernel]) => isLocalInComdat(name, kernel),
  ],
  'named metadata leaves out an entry of a definition that lost': [
    /^llvm-link only: !\w+ !\{.* @(\w+)/,
    (name, modules) => modules.every((module) => defines(name, module)),
  ],
};

export function excuseFor(problem, modules) {
  return Object.keys(KNOWN).find((excuse) => {
    const [form, applies] = KNOWN[excuse];
    const name = form.exec(problem)?.slice(1).join('');
    return name !== undefined && applies(name, modules);
  });
}

/** One generated pair, linked from the module or from a package, against llvm-link. */
export function comparePair(seed) {
  const pair = generatePair(seed, NEWEST_RELEASE);
  const prepared = prepareCase(pair);
  const forgiven = new Set();
  const found = judgeCase(prepared, coreLinker(prepared, pair.random.pick(SPLITS)), (what) => forgiven.add(what));
  const problems = found.filter((problem) => {
    const excuse = excuseFor(problem, pair.modules);
    return !(excuse && forgiven.add(excuse));
  });
  return { ...pair, isLinked: prepared.expected !== undefined, problems, forgiven: [...forgiven] };
}

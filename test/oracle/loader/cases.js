// The core's table of cases and its generated pairs, through the loader. LOADER_PAIRS sets how many pairs.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { excuseFor } from '../../differential/compare-pair.js';
import { generatePair } from '../../differential/pairs.js';
import { judgeCase, linkCases, prepareCase } from '../../support/link-cases.js';
import { savePackage, tryLoad } from './harness.js';

const REFUSALS = {
  'call-without-location': /without a !dbg location/,
  'calling-convention-mismatch': /with calling convention/,
  'type-mismatch': / calls .*, but .* defines it /,
  'static-optimized-away': /was optimized away/,
};

function loaderOf({ llvm, options }, packages) {
  return (kernel) => {
    const flags = options.internalize ? ['--internalize'] : [];
    const { status, stderr, output } = tryLoad(llvm, kernel, [...flags, ...packages]);
    if (status === 0) return readFileSync(output);
    const code = Object.keys(REFUSALS).find((kind) => REFUSALS[kind].test(stderr)) ?? 'refused';
    throw Object.assign(new Error(stderr), { code: status === 1 ? code : undefined });
  };
}

/** The loader is held against the llvm-link of its own release: the older one that can read the case. */
function problemsOf(linkCase, strategy) {
  const prepared = prepareCase(linkCase, linkCase.modules.every(({ release }) => release <= 14) ? 14 : 22);
  const packages = prepared.libraries.map((library) => savePackage(library, { strategy }));
  return judgeCase(prepared, loaderOf(prepared, packages));
}

for (const linkCase of linkCases()) {
  t.test(linkCase.name, async (t) => t.strictSame(problemsOf(linkCase, 'per-function'), []));
}

t.test('generated pairs', async (t) => {
  for (let seed = 0; seed < Number(process.env.LOADER_PAIRS ?? 40); seed++) {
    const pair = generatePair(seed);
    const problems = problemsOf(pair, pair.random.pick(['per-function', 'auto']));
    t.strictSame(
      problems.filter((problem) => !excuseFor(problem, pair.modules)),
      [],
      `seed ${seed}`,
    );
  }
});

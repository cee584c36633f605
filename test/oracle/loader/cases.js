// The core's table of cases and its generated pairs, through the loader. LOADER_PAIRS sets how many pairs.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { generatePair } from '../../differential/pairs.js';
import { judgeCase, linkCases, prepareCase } from '../../support/link-cases.js';
import { savePackage, tryLoad } from './harness.js';

/** The loader is held against the llvm-link of its own release: the older one that can read the case. */
function problemsOf(modules, strategy) {
  const llvm = modules.every(({ release }) => release <= 14) ? 14 : 22;
  const prepared = prepareCase({ modules }, llvm);
  return judgeCase(prepared, () => {
    const packages = prepared.libraries.map((library) => savePackage(library, { strategy }));
    const { status, stderr, output } = tryLoad(llvm, prepared.kernel, packages);
    if (status !== 0) throw Object.assign(new Error(stderr), { code: status === 1 ? 'refused' : undefined });
    return readFileSync(output);
  });
}

for (const { name, modules } of linkCases()) {
  t.test(name, async (t) => t.strictSame(problemsOf(modules, 'per-function'), []));
}

t.test('generated pairs', async (t) => {
  for (let seed = 0; seed < Number(process.env.LOADER_PAIRS ?? 40); seed++) {
    const { modules, random } = generatePair(seed);
    t.strictSame(problemsOf(modules, random.pick(['per-function', 'auto'])), [], `seed ${seed}`);
  }
});

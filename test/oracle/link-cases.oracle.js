// The table of cases and a sample of generated pairs, through the core. test/oracle/loader runs the same through C++.
import t from 'tap';
import { link, pack } from '../../dist/index.js';
import { comparePair } from '../differential/compare-pair.js';
import { judgeCase, linkCases, linkInCore, prepareCase } from '../support/link-cases.js';

for (const { name, modules } of linkCases()) {
  t.test(name, async (t) => {
    const prepared = prepareCase({ modules });
    t.strictSame(
      judgeCase(prepared, () => linkInCore(prepared)),
      [],
      'from modules',
    );
    t.strictSame(
      judgeCase(prepared, () => linkInCore(prepared, { strategy: 'per-function' })),
      [],
      'from packages',
    );
    if (!prepared.expected) return;
    const libraries = prepared.libraries.map((library) => pack(library).package);
    const { bitcode } = link(prepared.kernel, { libraries });
    t.strictSame(link(bitcode, { libraries }).bitcode, bitcode, 'linking again changes nothing');
  });
}

t.test('generated pairs', async (t) => {
  for (let seed = 0; seed < 100; seed++) t.strictSame(comparePair(seed).problems, [], `seed ${seed}`);
});

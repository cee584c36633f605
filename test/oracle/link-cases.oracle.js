// The table of cases and a sample of generated pairs, through the core. test/oracle/loader runs the same through C++.
import t from 'tap';
import { link, pack } from '../../dist/index.js';
import { comparePair } from '../differential/compare-pair.js';
import { coreLinker, judgeCase, linkCases, prepareCase } from '../support/link-cases.js';

for (const linkCase of linkCases()) {
  t.test(linkCase.name, async (t) => {
    const prepared = prepareCase(linkCase);
    const { kernel, libraries, options, has } = prepared;
    t.strictSame(judgeCase(prepared, coreLinker(prepared)), [], 'from modules');
    t.strictSame(judgeCase(prepared, coreLinker(prepared, { strategy: 'per-function' })), [], 'from packages');
    if (has.length > 0 && libraries.length > 1) {
      const together = coreLinker({ libraries: [libraries], options }, {});
      t.strictSame(judgeCase(prepared, together), [], 'from one package');
    }
    if (!prepared.expected) return;
    const settings = { ...options, libraries: libraries.map((library) => pack(library).package) };
    const { bitcode } = link(kernel, settings);
    t.strictSame(link(bitcode, settings).bitcode, bitcode, 'linking again changes nothing');
  });
}

t.test('generated pairs', async (t) => {
  for (let seed = 0; seed < 100; seed++) t.strictSame(comparePair(seed).problems, [], `seed ${seed}`);
});

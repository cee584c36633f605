import t from 'tap';
import { compareWithLlvm } from '../differential/compare.js';
import { ROUND } from '../differential/generate.js';

t.test('generated libraries print the same after pack, extract and link', async (t) => {
  for (let seed = 0; seed < ROUND; seed++) {
    const { producer, release, flags, definitions, problems } = compareWithLlvm(seed);
    t.strictSame(problems, [], `seed ${seed}: ${producer} ${flags.join(' ')}, LLVM ${release}`);
    t.ok(definitions > 2);
  }
});

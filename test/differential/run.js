// npm run differential [-- --count N --first SEED]: the long run. A failing case is saved under build/differential.
import { mkdirSync, writeFileSync } from 'node:fs';
import { compareWithLlvm } from './compare.js';
import { seedRange } from '../support/seed-range.js';

const { first, count } = seedRange(1000);
const table = {};
let [compared, failures] = [0, 0];

for (let seed = first; seed < first + count; seed++) {
  const { producer, release, flags, definitions, problems, library, kernel } = compareWithLlvm(seed);
  table[producer] = { ...table[producer], [release]: (table[producer]?.[release] ?? 0) + 1 };
  compared += definitions;
  if (problems.length === 0) continue;
  failures++;
  mkdirSync('build/differential', { recursive: true });
  writeFileSync(`build/differential/${seed}.library.bc`, library);
  writeFileSync(`build/differential/${seed}.kernel.bc`, kernel);
  console.log(`seed ${seed}, ${producer} ${flags.join(' ')}, LLVM ${release}:\n${problems.slice(0, 3).join('\n')}`);
}
console.table(table);
console.log(`${failures} of ${count} libraries differ; ${compared} definitions were compared`);
process.exitCode = failures > 0 ? 1 : 0;

// npm run pairs [-- --count N --first SEED]: the long run of links. A failing case is saved under build/pairs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { seedRange } from '../support/seed-range.js';
import { comparePair } from './compare-pair.js';

const { first, count } = seedRange(5000);
let [refused, failures] = [0, 0];

for (let seed = first; seed < first + count; seed++) {
  const { modules, isRefused, problems } = comparePair(seed);
  refused += isRefused;
  if (problems.length === 0) continue;
  failures++;
  mkdirSync('build/pairs', { recursive: true });
  const text = modules.map(({ release, text }) => `;--- ${release}\n${text}`).join('');
  writeFileSync(`build/pairs/${seed}.ll`, `;=== seed-${seed}\n${text}`);
  console.log(`seed ${seed}, LLVM ${modules.map(({ release }) => release)}:\n${problems.slice(0, 3).join('\n')}\n`);
}
console.log(`${failures} of ${count} pairs differ; llvm-link refused ${refused}`);
process.exitCode = failures > 0 ? 1 : 0;

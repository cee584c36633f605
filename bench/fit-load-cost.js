// node bench/fit-load-cost.js [--write]: fits the weights of src/abi/load-cost.ts to imports timed in LLVM 14, and shows
// their error on libraries and programs that they were not fitted on. `--write` puts them in that file.
import { readFileSync, writeFileSync } from 'node:fs';
import { WEIGHTS } from '#internal/strategy/load-cost.js';
import { fitWeights, reportErrors, timeImports } from './strategies/estimate.js';
import { repository } from './support.js';

const samples = timeImports();
reportErrors(samples);
const fitted = fitWeights(samples);
const lines = Object.keys(WEIGHTS).map((name, at) => `  ${name} = ${Math.round(fitted[at].toPrecision(3))},\n`);
console.log(`\nFitted on everything:\n${lines.join('')}`);
if (process.argv.includes('--write')) {
  const path = repository('src/abi/load-cost.ts');
  writeFileSync(path, readFileSync(path, 'utf8').replace(/(?<=enum Nanoseconds \{\n)[^}]*/, lines.join('')));
}

// npm run fuzz [-- --count N --first SEED]: the long run. Each finding's input is saved under build/fuzz.
import { mkdirSync, writeFileSync } from 'node:fs';
import { seedRange } from '../support/seed-range.js';
import { campaign } from './campaign.js';
import { fuzzCase } from './exercise.js';

const { first, count } = seedRange(100_000);
const totals = {};
let findings = 0;

for await (const { seed, kind, isAccepted, problem } of campaign(first, count)) {
  if (problem) {
    const { kind, from, bytes } = fuzzCase(seed);
    mkdirSync('build/fuzz', { recursive: true });
    writeFileSync(`build/fuzz/${seed}.${kind}`, bytes);
    console.log(`seed ${seed}, ${kind} from ${from}: ${problem}`);
    findings++;
  } else (totals[kind] ??= { accepted: 0, refused: 0 })[isAccepted ? 'accepted' : 'refused']++;
}
console.table(totals);
console.log(`${findings} findings in ${count} inputs`);
process.exitCode = findings > 0 ? 1 : 0;

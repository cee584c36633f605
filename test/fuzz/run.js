// npm run fuzz [-- --count N --first SEED]: the long run. Each finding's input is saved under build/fuzz.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { seedRange } from '../support/seed-range.js';
import { campaign, coreOf } from './campaign.js';
import { fuzzCase } from './exercise.js';

const { first, count } = seedRange(100_000);
const totals = {};
let findings = 0;

function record({ seed, kind, isAccepted, problem }) {
  if (problem) {
    const { kind, from, bytes } = fuzzCase(seed);
    mkdirSync('build/fuzz', { recursive: true });
    writeFileSync(`build/fuzz/${seed}.${kind}`, bytes);
    console.log(`seed ${seed}, ${kind} from ${from}, on the ${coreOf(seed)} core: ${problem}`);
    findings++;
  } else (totals[kind] ??= { accepted: 0, refused: 0 })[isAccepted ? 'accepted' : 'refused']++;
}

const share = Math.ceil(count / availableParallelism());
const starts = Array.from({ length: Math.ceil(count / share) }, (_, lane) => lane * share);
await Promise.all(
  starts.map(async (start) => {
    for await (const outcome of campaign(first + start, Math.min(share, count - start))) record(outcome);
  }),
);
console.table(totals);
console.log(`${findings} findings in ${count} inputs, in ${process.uptime().toFixed(0)} s`);
process.exitCode = findings > 0 ? 1 : 0;

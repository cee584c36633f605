// npm run pairs [-- --count N --first SEED]: the long run of links, on every core. A failing case is saved under
// build/pairs, in the form of test/fixtures/link/cases.ll.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { seedRange } from '../support/seed-range.js';
import { comparePair } from './compare-pair.js';

/** Two refusals agree easily, so a generator that drifts towards them would test nothing. */
const LEAST_LINKED = 0.8;

function runSeeds(first, count) {
  for (let seed = first; seed < first + count; seed++) {
    const { modules, options, isLinked, problems, forgiven } = comparePair(seed);
    const tallies = [
      isLinked ? 'linked' : 'refused by llvm-link',
      ...(isLinked && options.internalize ? ['linked and internalized'] : []),
      ...forgiven.map((what) => `forgiven: ${what}`),
      ...(problems.length > 0 ? ['differ'] : []),
    ];
    process.send(tallies);
    if (problems.length === 0) continue;
    mkdirSync('build/pairs', { recursive: true });
    const text = modules.map(({ release, text }) => `;--- ${release}\n${text}`).join('');
    writeFileSync(
      `build/pairs/${seed}.ll`,
      `;=== seed-${seed}\n${options.internalize ? ';;; internalize\n' : ''}${text}`,
    );
    console.log(`seed ${seed}, LLVM ${modules.map(({ release }) => release)}:\n${problems.slice(0, 3).join('\n')}\n`);
  }
}

async function runAll(first, count) {
  const totals = { differ: 0, linked: 0 };
  const share = Math.ceil(count / availableParallelism());
  const endings = [];
  for (let start = 0; start < count; start += share) {
    const range = [`--first=${first + start}`, `--count=${Math.min(share, count - start)}`];
    const child = fork(fileURLToPath(import.meta.url), range);
    child.on('message', (tallies) => tallies.forEach((tally) => (totals[tally] = (totals[tally] ?? 0) + 1)));
    endings.push(once(child, 'close'));
  }
  const hasCrashed = (await Promise.all(endings)).some(([status]) => status !== 0);
  for (const [tally, total] of Object.entries(totals).sort()) console.log(`${total} of ${count} ${tally}`);
  const linksTooFew = totals.linked < LEAST_LINKED * count;
  if (linksTooFew) console.log(`at least ${LEAST_LINKED * 100}% must link`);
  process.exitCode = hasCrashed || linksTooFew || totals.differ > 0 ? 1 : 0;
}

const { first, count } = seedRange(5000);
await (process.send ? runSeeds : runAll)(first, count);

// node bench/fit-load-cost.js: fits the coefficients of src/abi/load-cost.ts to imports timed in LLVM 14.
// It minimises the relative error of each program's time, with no coefficient below zero.
import { readFileSync } from 'node:fs';
import { openLibraryFiles } from '../dist/jobs/pack.js';
import { Files } from '../dist/files/files.js';
import { Trial } from '../dist/compare/trial.js';
import { Planner } from '../dist/core/planner.js';
import { loadMeasurer } from '../dist/measure/measurer.js';
import { ScannedLibrary } from '../dist/core/scanned-library.js';
import { resolveWorkload } from '../dist/strategy/choice.js';
import { splitBy } from '../dist/strategy/built-in.js';
import { parseWorkload } from '../dist/formats/workload.js';
import { workloadLibraries } from './support.js';

const NAMES = ['Section', 'Global', 'Type', 'AttributeByte', 'VariableByte', 'Body', 'Instruction', 'BodyByte'];
const SPLITS = [
  ['per-function'],
  ['call-graph'],
  ['profile'],
  ['family'],
  ['size', 40],
  ['sequential', 150],
  ['sequential'],
];
const SWEEPS = 5000;

const measurer = loadMeasurer({ llvmConfig: 'llvm-config-14' });
const groups = workloadLibraries().flatMap(({ name, mains, sizes, workload }) => {
  const planner = new Planner(new ScannedLibrary(openLibraryFiles(new Files(), mains, sizes), false), true, false);
  const { calls } = resolveWorkload(planner.library, {
    name,
    programs: parseWorkload(readFileSync(workload, 'utf8'), name),
  });
  const trial = new Trial(planner, calls, 64, measurer);
  return SPLITS.map(([strategy, sectionSize]) => {
    const split = splitBy(planner, strategy, { sectionSize }, calls);
    // The coarsest split is slow to time, and a few programs say as much about it.
    const programs = trial.all.filter((program) => program % (sectionSize || strategy !== 'sequential' ? 1 : 5) === 0);
    return {
      label: `${name} ${strategy} ${sectionSize ?? ''}`,
      scores: trial.score(split, programs, trial.loadsOf(split, programs)),
    };
  });
});

const rows = groups.flatMap(({ scores }) =>
  scores.map(({ counts, measuredMs }) => Array.from(counts, (count) => count / (measuredMs * 1e6))),
);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const gram = NAMES.map((_, a) => NAMES.map((_, b) => sum(rows.map((row) => row[a] * row[b]))));
const totals = NAMES.map((_, a) => sum(rows.map((row) => row[a])));
const fitted = NAMES.map(() => 0);
for (let sweep = 0; sweep < SWEEPS; sweep++) {
  for (let a = 0; a < NAMES.length; a++) {
    fitted[a] = Math.max(0, fitted[a] + (totals[a] - sum(fitted.map((value, b) => value * gram[a][b]))) / gram[a][a]);
  }
}

console.log(NAMES.map((name, at) => `  ${name} = ${Number(fitted[at].toPrecision(2))},`).join('\n'));
for (const { label, scores } of groups) {
  const mean = (valueOf) => (sum(scores.map(valueOf)) / scores.length).toFixed(3);
  const refitted = mean(({ counts }) => sum(fitted.map((value, at) => value * counts[at])) / 1e6);
  console.log(
    `${label}: measured ${mean((score) => score.measuredMs)} ms, as built ${mean((score) => score.estimatedMs)}, refitted ${refitted}`,
  );
}

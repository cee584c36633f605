// Fits the estimate's weights to measurements, and judges them on others.
import { writeFileSync } from 'node:fs';
import { meanOf, sumOf } from '#internal/compare/statistics.js';
import { WEIGHTS } from '#internal/strategy/load-cost.js';
import * as bench from '../support.js';
import { Subject, timeAll } from './programs.js';

/** Each with the share of the programs that it is timed on: a coarse split is slow, and varies little. */
const SPLITS = [
  ['per-function', {}, 2],
  ['call-graph', {}, 2],
  ['profile', {}, 2],
  ['family', {}, 2],
  ['size', {}, 2],
  ['sequential', { sectionSize: 150 }, 4],
  ['sequential', {}, 8],
];
const TABLES = 24;
const ROUNDS = 10;
const SWEEPS = 20_000;
/** Counts that rise together in one library, as instructions and their bytes do, then share the time evenly. */
const RIDGE = 0.01;

/** Its bitcode is too new for LLVM 14, so it is only ever judged. */
const UNFITTED = 'ROCm';

function librariesByFamily() {
  const [igc, libclc] = bench.workloadLibraries();
  const other = (name, ...files) => ({ ...libclc, name, mains: files.map((file) => bench.corpus(`${file}.bc`)) });
  return {
    IGC: [igc],
    libclc: [libclc, other('amdgcn', 'libclc-14/amdgcn--amdhsa'), other('r600', 'libclc-14/cypress-r600--')],
    [UNFITTED]: [{ ...other('ROCm', 'rocm/opencl', 'rocm/ocml', 'rocm/ockl'), llvm: 15 }],
  };
}

function samplesOf(library, family) {
  const subject = new Subject(library);
  return SPLITS.flatMap(([strategy, split, stride]) => {
    const name = `${library.name}, ${strategy} ${split.sectionSize ?? ''}`.trim();
    const imports = subject.importsFrom({ strategy, split }, undefined, stride);
    return imports.map((one) => ({ ...one, family, name, half: Math.floor(one.place / SPLITS.at(-1)[2]) % 2 }));
  });
}

/** In the real libraries a variable's bytes rise with its constants. Plain tables tell the two apart. */
function tableSamples() {
  const names = Array.from({ length: TABLES }, (_, at) => `look_up_${at}`);
  const definitions = names.map((name, at) => {
    const items = Array.from({ length: 1000 * (at + 1) }, (_, item) => `i32 ${Math.imul(item + 1, 0x9e3779b1)}`);
    const type = `[${items.length} x i32]`;
    return `@${name}.table = internal constant ${type} [${items}]\ndefine ${type}* @${name}() { ret ${type}* @${name}.table }`;
  });
  const [library, workload] = ['tables.bc', 'tables.jsonl'].map(bench.scratch);
  bench.run(['llvm-as-14', '-o', library], { input: definitions.join('\n') });
  writeFileSync(workload, names.map((name) => JSON.stringify({ name, calls: [name] })).join('\n'));
  return new Subject({ mains: [library], sizes: {}, workload }).importsFrom({ strategy: 'per-function', split: {} });
}

/** The estimate is of LLVM 14's time, so a time in LLVM 15 is divided by what the same imports from IGC take in each. */
export function timeImports() {
  const samples = Object.entries(librariesByFamily()).flatMap(([family, libraries]) =>
    libraries.flatMap((library) => samplesOf(library, family)),
  );
  samples.push(...tableSamples());
  const [in14, in15] = [14, 15].map((llvm) =>
    new Subject({ ...bench.workloadLibraries()[0], llvm }).importsFrom({ strategy: 'family', split: {} }, undefined, 2),
  );
  // Neighbours in time are then of any library and split.
  const keys = new Map([...samples, ...in14, ...in15].map((sample, at) => [sample, (at * 0.618034) % 1]));
  timeAll(
    [...keys.keys()].sort((a, b) => keys.get(a) - keys.get(b)),
    ROUNDS,
  );
  const slowdown = sumOf(in15.map(({ ms }) => ms)) / sumOf(in14.map(({ ms }) => ms));
  bench.note(`LLVM 15 against LLVM 14, by which ${UNFITTED}'s times are divided`, slowdown.toFixed(3));
  return samples.map((sample) => (sample.family === UNFITTED ? { ...sample, ms: sample.ms / slowdown } : sample));
}

/** Ridge regression on each import's relative error, with no weight below zero, by coordinate descent. In nanoseconds. */
export function fitWeights(samples) {
  const fitted = samples.filter(({ family }) => family !== UNFITTED);
  const rows = fitted.map(({ counts, ms }) => counts.map((count) => count / (ms * 1e6)));
  const weights = rows[0].map(() => 0);
  const gram = weights.map((_, a) => weights.map((_, b) => sumOf(rows.map((row) => row[a] * row[b]))));
  gram.forEach((row, a) => (row[a] *= 1 + RIDGE));
  const totals = weights.map((_, a) => sumOf(rows.map((row) => row[a])));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    gram.forEach((row, a) => {
      weights[a] = Math.max(0, weights[a] + (totals[a] - sumOf(weights.map((value, b) => value * row[b]))) / row[a]);
    });
  }
  return weights;
}

/** For each library and split, the error of the mean, which is what `compare` reports. */
function errorsOf(weights, samples) {
  const estimateOf = ({ counts }) => sumOf(counts.map((count, at) => count * weights[at])) / 1e6;
  const errors = [...new Set(samples.map(({ name }) => name))].map((name) => {
    const own = samples.filter((sample) => sample.name === name);
    return { name, error: meanOf(own.map(estimateOf)) / meanOf(own.map(({ ms }) => ms)) - 1 };
  });
  const worst = errors.reduce((most, next) => (Math.abs(next.error) > Math.abs(most.error) ? next : most));
  const single = samples.map((sample) => Math.abs(estimateOf(sample) / sample.ms - 1)).sort((a, b) => a - b);
  const median = `${(100 * single[single.length >> 1]).toFixed(1)}%`;
  const direction = worst.error > 0 ? 'high' : 'low';
  return [Math.abs(worst.error), `too ${direction} for ${worst.name}; one program's median error is ${median}`];
}

export function reportErrors(samples) {
  const real = samples.filter(({ family }) => family !== undefined);
  for (const family of new Set(real.map((sample) => sample.family))) {
    const results = [0, 1].map((half) => {
      const learnt = samples.filter((sample) => sample.family !== family && sample.half !== half);
      const unseen = samples.filter((sample) => sample.family === family && sample.half === half);
      return errorsOf(fitWeights(learnt), unseen);
    });
    const [error, detail] = results.sort(([a], [b]) => b - a)[0];
    bench.target(
      `the estimate's largest error on ${family}, fitted on other libraries and programs`,
      error,
      { atMost: 0.2 },
      detail,
    );
  }
  const [error, detail] = errorsOf(
    Object.values(WEIGHTS),
    real.filter(({ family }) => family !== UNFITTED),
  );
  bench.note('that of the weights as built, which also depends on the machine', `${error.toPrecision(2)}, ${detail}`);
}

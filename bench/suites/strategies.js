// How good the splits are. Times against the floor are by load-cost.cpp, a yardstick that shares no code with bifpack.
import { writeFileSync } from 'node:fs';
import { openPackage, pack } from '../../dist/index.js';
import { meanOf } from '#internal/compare/statistics.js';
import { programsIn, Subject, timeAll } from '../strategies/programs.js';
import * as bench from '../support.js';

const HEADER_DICTIONARY = bench.repository('tools/header-dictionary');
const FOLDS = 2;
const ROUNDS = 3;
const APPLICATION_ROUNDS = 5;

function loadCost({ package: bytes, header, summary }, programs, rounds = ROUNDS) {
  const [file, headerFile, dictionary, workload] = ['s.bifbc', 's.h', 's.tsv', 's.jsonl'].map(bench.scratch);
  writeFileSync(file, bytes);
  writeFileSync(headerFile, header);
  writeFileSync(workload, programs.map((program) => JSON.stringify(program)).join('\n'));
  const input = [...new Set(programs.flatMap(({ calls }) => calls))].join('\n');
  writeFileSync(dictionary, bench.run([HEADER_DICTIONARY, headerFile, '64'], { input }));
  const runs = Array.from({ length: rounds }, () =>
    JSON.parse(bench.run([bench.scratch('load-cost'), file, dictionary, workload])),
  );
  return { ...runs.sort((a, b) => a.meanMs - b.meanMs)[0], size: summary.packageBytes / summary.inputBytes };
}

function heldOutCost(packBy, programs) {
  const costs = Array.from({ length: FOLDS }, (_, fold) => {
    const [unseen, learnt] = [true, false].map((isHeld) =>
      programs.filter((_, at) => (at % FOLDS === fold) === isHeld),
    );
    return loadCost(packBy({ workload: learnt }), unseen);
  });
  const mean = (key) => costs.reduce((sum, cost) => sum + cost[key], 0) / FOLDS;
  return Object.fromEntries(Object.keys(costs[0]).map((key) => [key, mean(key)]));
}

function describe({ meanMs, floorMs, meanSections, size }) {
  const times = `${bench.ms(meanMs)}, ${(meanMs / floorMs).toFixed(2)} times the floor`;
  return `${times}, ${meanSections.toFixed(1)} sections, a package of ${size.toFixed(2)} times the inputs`;
}

function againstTheFloor({ name, mains, sizes, workload }) {
  const programs = programsIn(workload);
  const packBy = (options) => pack(mains, { ...sizes, ...options });
  for (const strategy of ['sequential', 'size', 'family', 'per-function'])
    bench.note(`${name}, ${strategy}`, describe(loadCost(packBy({ strategy }), programs, 1)));
  const cases = [
    ['auto', loadCost(packBy({}), programs), 1.5],
    ['auto with a workload, on other programs', heldOutCost(packBy, programs), 1.35],
  ];
  for (const [what, cost, atMost] of cases) {
    // Each floor is timed in the same process as its package. The targets are IGC's.
    if (name === 'IGC') bench.target(`${name}, ${what}`, cost.meanMs / cost.floorMs, { atMost }, describe(cost));
    else bench.note(`${name}, ${what}`, describe(cost));
  }
  const largest = Math.max(...cases.map(([, { size }]) => size));
  bench.target(`${name}, package against its inputs`, largest, { atMost: 1.5 });
}

/** A program's name starts with the application that it comes from. */
function onOtherApplications(library) {
  const subject = new Subject(library);
  const applications = subject.programs.map(({ name }) => name.split('/')[0]);
  const blind = subject.importsFrom({ strategy: 'call-graph', split: {} });
  const trained = [...new Set(applications)].map((application) => {
    const learnt = subject.programs.filter((_, place) => applications[place] === application);
    const imports = subject.importsFrom({ strategy: 'profile', split: {} }, learnt);
    return { application, imports: imports.filter(({ place }) => applications[place] !== application) };
  });
  const all = [...blind, ...trained.flatMap(({ imports }) => imports)];
  timeAll(
    all.sort((a, b) => a.place - b.place),
    APPLICATION_ROUNDS,
  );
  for (const { application, imports } of trained) {
    const ratio = meanOf(imports.map(({ ms }) => ms)) / meanOf(imports.map(({ place }) => blind[place].ms));
    const what = `${library.name}, profile from ${application} against call-graph, on the other applications`;
    bench.target(what, ratio, { atMost: 1.03 });
  }
}

function wideRows() {
  const library = bench.corpus('libclc-14/nvptx64--nvidiacl.bc');
  const names = openPackage(library)
    .symbols()
    .flatMap(({ name }) => (name.startsWith('_Z') ? name : []));
  const packWith = (width) => {
    const callsOf = (row) =>
      Array.from({ length: width }, (_, at) => names[(at * 7919 * (row + 1) + row) % names.length]);
    const workload = Array.from({ length: 30 }, (_, row) => ({ name: `k${row}`, calls: callsOf(row) }));
    return () => pack(library, { workload });
  };
  const [narrow, wide] = bench.bestTimes(3, packWith(500), packWith(4000));
  bench.target('pack with rows of 4000 calls, against 500', wide / narrow, { atMost: 8 }, bench.ms(wide));
}

export default function () {
  bench.buildAgainstLlvm('load-cost');
  bench.workloadLibraries().forEach(againstTheFloor);
  bench.workloadLibraries().forEach(onOtherApplications);
  wideRows();
}

// Import times by load-cost.cpp, a yardstick that shares no code with bifpack.
import { readFileSync, writeFileSync } from 'node:fs';
import { compare, pack } from '../../dist/index.js';
import * as bench from '../support.js';

const tool = (name) => bench.repository(`../shared/tools/${name}`);
const FOLDS = 2;
const ROUNDS = 2;
/** Times closer than this are a tie, in any order. */
const TIE = 1.1;

function buildYardstick() {
  const flags = bench.run(['llvm-config-14', '--cppflags', '--ldflags', '--libs']).trim().split(/\s+/);
  bench.run(['c++', '-O2', '-std=c++17', tool('load-cost.cpp'), '-o', bench.scratch('load-cost'), ...flags]);
}

function loadCost({ package: bytes, header, summary }, programs) {
  const [file, headerFile, dictionary, workload] = ['s.bifbc', 's.h', 's.tsv', 's.jsonl'].map(bench.scratch);
  writeFileSync(file, bytes);
  writeFileSync(headerFile, header);
  writeFileSync(workload, programs.map((program) => JSON.stringify(program)).join('\n'));
  const input = [...new Set(programs.flatMap(({ calls }) => calls))].join('\n');
  writeFileSync(dictionary, bench.run([tool('header-dictionary'), headerFile, '64'], { input }));
  const rounds = summary.strategy === 'sequential' ? 1 : ROUNDS;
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

function measure({ name, mains, sizes, workload }) {
  const programs = readFileSync(workload, 'utf8').trim().split('\n').map(JSON.parse);
  const packBy = (options) => pack(mains, { ...sizes, ...options });
  const names = ['sequential', 'size', 'family', 'per-function', 'call-graph', 'profile'];
  const { strategies } = compare(mains, { ...sizes, workload, strategy: names });
  const rows = strategies.map(({ strategy, load }) => {
    const cost = strategy === 'profile' ? heldOutCost(packBy, programs) : loadCost(packBy({ strategy }), programs);
    const times = `${bench.ms(cost.meanMs)} (estimate ${bench.ms(load.estimatedMs.mean)}), floor ${bench.ms(cost.floorMs)}`;
    bench.note(
      `${name}, ${strategy}`,
      `${times}, ${cost.meanSections.toFixed(1)} sections, ${cost.size.toFixed(2)} times the inputs`,
    );
    return { ...cost, estimate: load.estimatedMs.mean };
  });
  const [automatic, learnt] = [loadCost(packBy({}), programs), rows.at(-1)];
  const errors = rows.map(({ estimate, meanMs }) => Math.abs(estimate / meanMs - 1));
  // Each floor is timed in the same process as its package, so this ratio does not drift with the machine.
  const overFloor = ({ meanMs, floorMs }) => meanMs / floorMs;
  const misranked = rows.flatMap((a) =>
    rows.filter((b) => overFloor(a) * TIE < overFloor(b) && a.estimate > b.estimate),
  );
  // The targets are IGC's; other libraries are only reported.
  const report = name === 'IGC' ? bench.target : (what, value) => bench.note(what, value.toPrecision(3));
  report(
    `${name}, auto against the floor`,
    automatic.meanMs / automatic.floorMs,
    { atMost: 2.5 },
    bench.ms(automatic.meanMs),
  );
  report(
    `${name}, auto with a workload, on other programs`,
    learnt.meanMs / learnt.floorMs,
    { atMost: 2 },
    bench.ms(learnt.meanMs),
  );
  report(`${name}, package against its inputs`, Math.max(automatic.size, learnt.size), { atMost: 1.5 });
  report(`${name}, the estimate's largest error`, Math.max(...errors), { atMost: 0.2 });
  report(`${name}, pairs that the estimate ranks wrongly`, misranked.length, { atMost: 0 });
}

export default function () {
  buildYardstick();
  bench.workloadLibraries().forEach(measure);
  const [time] = bench.bestTimes(
    2,
    bench.bifpack('compare', ...bench.igcArguments(), '--workload', bench.workloadLibraries()[0].workload),
  );
  bench.target(
    'compare, every strategy, against llvm-split',
    time / bench.baselineTime(),
    { atMost: 1 },
    bench.ms(time),
  );
}

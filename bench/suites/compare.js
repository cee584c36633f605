// Whether `compare` can be trusted: its measurements from run to run, and its estimate on what it was not fitted on.
import { spawn } from 'node:child_process';
import { reportErrors, timeImports } from '../strategies/estimate.js';
import * as bench from '../support.js';

const RUNS = 5;

/** Each is "quicker < slower". */
function claimsOf({ strategies, unsplit }) {
  const results = [...strategies, unsplit];
  const isQuicker = (a, b) => a.load.measuredMs.mean < b.load.measuredMs.mean && !a.tiedWith.includes(b.label);
  return results.flatMap((a) => results.filter((b) => isQuicker(a, b)).map((b) => `${a.label} < ${b.label}`));
}

function repeatMeasuring() {
  const { mains, workload } = bench.workloadLibraries()[1];
  const flags = ['--measure', '--measure-time', '5', '--llvm-config', 'llvm-config-14', '--json'];
  const claims = Array.from({ length: RUNS }, (_, run) => {
    const rival = run === 0 ? spawn(process.execPath, ['-e', 'for (;;) Buffer.alloc(1 << 24, 1)']) : undefined;
    try {
      const report = JSON.parse(bench.run(bench.bifpack('compare', ...mains, '--workload', workload, ...flags)));
      const { rounds, isNoisy } = report.measurement;
      const text = `${claimsOf(report).length} pairs ordered in ${rounds} rounds${isNoisy ? ', called too noisy' : ''}`;
      bench.note(`run ${run + 1}${rival ? ', with the other core busy' : ''}`, text);
      return claimsOf(report);
    } finally {
      rival?.kill();
    }
  });
  const all = new Set(claims.flat());
  const opposed = [...all].filter((claim) => all.has(claim.split(' < ').reverse().join(' < ')));
  bench.target('pairs that two runs order in opposite ways', opposed.length / 2, { atMost: 0 }, opposed.join(', '));
}

export default function () {
  repeatMeasuring();
  reportErrors(timeImports());
  const { workload } = bench.workloadLibraries()[0];
  const comparing = bench.bifpack('compare', ...bench.igcArguments(), '--workload', workload);
  const [time, split] = bench.bestTimes(2, comparing, bench.llvmSplit());
  bench.target('compare, every strategy, against llvm-split', time / split, { atMost: 1 }, bench.ms(time));
}

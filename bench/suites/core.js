// The core's phases in one warm process, on IGC's main module.
import Benchmark from 'benchmark';
import { readFileSync } from 'node:fs';
import { BlindSplit } from '#internal/abi/load-cost.js';
import { View } from '#internal/abi/symbols.js';
import { sourceOfBytes } from '#internal/base/byte-source.js';
import { Planner } from '#internal/core/planner.js';
import { ScannedLibrary } from '#internal/core/scanned-library.js';
import * as bench from '../support.js';

export default function () {
  const main = sourceOfBytes('main.bc', readFileSync(bench.corpus('igc/main.bc')));
  const library = new ScannedLibrary({ mains: [main] }, false);
  const { core } = library;
  const planner = new Planner(library, false, false);
  const [coarse, fine] = [1000, 10].map((size) => planner.planBlindly(BlindSplit.Sequential, size));
  const phases = {
    'scan, with the symbol graph': () => core.call.graphOf([core.scan(main)], [View.Both]),
    'copy into sections of 1000, with their closure': () => planner.write(coarse, () => {}),
    'the same into sections of 10': () => planner.write(fine, () => {}),
  };
  for (const [name, phase] of Object.entries(phases)) {
    const fn = () => {
      core.collect();
      phase();
    };
    const { stats, error } = new Benchmark({ fn, maxTime: 2 }).run();
    if (error) throw error;
    bench.note(
      name,
      `${bench.ms(stats.mean * 1000)} ±${stats.rme.toFixed(0)}%, ${(main.size / 1e6 / stats.mean).toFixed(0)} MB/s`,
    );
  }
}

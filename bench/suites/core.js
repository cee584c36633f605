// The core's phases in one warm process, on IGC's main module.
import Benchmark from 'benchmark';
import { readFileSync } from 'node:fs';
import { View } from '../../dist/abi/symbols.js';
import { Core } from '../../dist/core/core.js';
import { sourceOfBytes } from '../../dist/base/byte-source.js';
import { graphOf, ScannedLibrary } from '../../dist/core/scanned-library.js';
import * as bench from '../support.js';

export default function () {
  const main = sourceOfBytes('main.bc', readFileSync(bench.corpus('igc/main.bc')));
  const core = new Core();
  const { wasm } = core;
  const { graph, constraints } = new ScannedLibrary(core, { mains: [main] }, false);
  const placement = core.keep(wasm.place(graph, constraints, wasm.planSequential(graph, constraints, 1000)));
  const fine = core.keep(wasm.place(graph, constraints, wasm.planSequential(graph, constraints, 10)));
  const packer = core.keep(wasm.newPacker(placement, true));
  const phases = {
    'scan, with the symbol graph': () => graphOf(core, [{ source: core.scan(main), views: View.Both }]),
    'closure of both views over sections of 10, with the index': () => wasm.newPacker(fine, true),
    'copy into sections of 1000': () => {
      for (let id = 0; id < wasm.sectionCountOf(placement); id++) wasm.sizeOfSection(packer, id);
    },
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

import { statSync } from 'node:fs';
import * as bench from '../support.js';

export default function () {
  const [packed, page] = ['igc.bifbc', 'map.html'].map(bench.scratch);
  const packing = bench.bifpack('pack', ...bench.igcArguments(), '-o', packed);
  const mapping = bench.bifpack('inspect', packed, '--html', page, '--workload', bench.workloadLibraries()[0].workload);
  const [pack, map] = bench.bestTimes(5, packing, mapping);
  bench.target("IGC's map with its workload, against a pack", map / pack, { atMost: 2 }, bench.ms(map));
  bench.target('megabytes of that page', statSync(page).size / 1e6, { atMost: 10 });
}

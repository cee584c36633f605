import { writeFileSync } from 'node:fs';
import * as bench from '../support.js';

export default function () {
  const [output, header] = [bench.scratch('igc.bifbc'), bench.scratch('igc.h')];
  const manager = bench.bifManager(...bench.igcModules(), output, header);
  const sequential = (size) =>
    bench.bifpack(
      'pack',
      ...bench.igcArguments(),
      '-o',
      output,
      '--header',
      header,
      '--strategy',
      'sequential',
      '--section-size',
      size,
    );
  const copyBytes = `fs.writeFileSync(process.argv[1], Buffer.concat(process.argv.slice(2).map((path) => fs.readFileSync(path))))`;
  const floor = [process.execPath, '-e', copyBytes, bench.scratch('copy'), ...bench.igcModules()];
  const [baseline, floorTime, coarse, fine, automatic] = bench.bestTimes(
    7,
    bench.llvmSplit(),
    floor,
    sequential('1000'),
    sequential('10'),
    manager,
  );

  bench.note('llvm-split-14 -j 24', bench.ms(baseline));
  bench.note("floor: Node's start, reading and writing the bytes", bench.ms(floorTime));
  bench.target('sequential, times faster than llvm-split', baseline / coarse, { atLeast: 18 }, bench.ms(coarse));
  bench.target(
    'bif-manager (auto), times faster than llvm-split',
    baseline / automatic,
    { atLeast: 12 },
    bench.ms(automatic),
  );
  bench.target('sections of 10 against sections of 1000', fine / coarse, { atMost: 2 }, bench.ms(fine));
  bench.target('bif-manager, peak MB', bench.peakMegabytes(manager), { atMost: 200 });

  const user = bench.scratch('user.cpp');
  writeFileSync(
    user,
    '#include "igc.h"\nint first(std::string &name) { return GetDepList32(name)[0] + GetDepList64(name)[0]; }\n',
  );
  const [compile] = bench.bestTimes(3, ['c++', '-O2', '-c', user, '-o', bench.scratch('user.o')]);
  bench.target('c++ -O2 on the igc header, seconds', compile / 1000, { atMost: 1 });
}

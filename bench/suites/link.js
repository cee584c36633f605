import { readFileSync } from 'node:fs';
import { openPackage } from '../../dist/index.js';
import * as bench from '../support.js';

export default function () {
  const [library, output] = [bench.scratch('link.bifbc'), bench.scratch('linked.bc')];
  const [main, , size64] = bench.igcModules();
  bench.run(bench.bifpack('pack', ...bench.igcArguments(), '-o', library));
  const [peer, floor, cold] = bench.bestTimes(
    15,
    ['llvm-link-14', '--only-needed', bench.MEDIAN_KERNEL, main, size64, '-o', output],
    [process.execPath, '-e', 'fs.copyFileSync(...process.argv.slice(1))', bench.MEDIAN_KERNEL, output],
    bench.bifpack('link', bench.MEDIAN_KERNEL, '--library', library, '-o', output),
  );
  const [opened, kernel] = [openPackage(library), readFileSync(bench.MEDIAN_KERNEL)];
  const warm = bench.meanTime(() => opened.link(kernel));
  opened.close();

  bench.note('llvm-link-14 --only-needed', bench.ms(peer));
  bench.note("floor: Node's start, reading and writing the kernel", bench.ms(floor));
  bench.target('the link process against llvm-link', cold / peer, { atMost: 3 / 4 }, bench.ms(cold));
  bench.target('a warm link against llvm-link', warm / peer, { atMost: 1 / 100 }, bench.ms(warm));
}

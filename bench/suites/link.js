// Cold is a process against a process. Warm is a call against a call, with the files already in memory.
import { readFileSync } from 'node:fs';
import { openPackage } from '../../dist/index.js';
import * as bench from '../support.js';

function timeLinks(timer, kernel, packArguments, modules) {
  const [plain, compressed, output] = ['link.bifbc', 'small.bifbc', 'linked.bc'].map(bench.scratch);
  bench.run(bench.bifpack('pack', ...packArguments, '-o', plain));
  bench.run(bench.bifpack('pack', ...packArguments, '-o', compressed, '--compress'));
  const [opened, bytes] = [openPackage(plain), readFileSync(kernel)];
  const [warm, peer, floor, cold, coldCompressed] = bench.bestTimes(
    25,
    bench.warm(() => opened.link(bytes)),
    ['llvm-link-14', '--only-needed', kernel, ...modules, '-o', output],
    [process.execPath, '-e', 'fs.copyFileSync(...process.argv.slice(1))', kernel, output],
    ...[plain, compressed].map((library) => bench.bifpack('link', kernel, '--library', library, '-o', output)),
  );
  opened.close();
  return { peer, floor, cold, coldCompressed, warm, lazy: Number(bench.run([timer, kernel, ...modules])) };
}

function against(ours, peer) {
  return `${(ours / peer).toPrecision(2)}; ${bench.ms(ours)} and ${bench.ms(peer)}`;
}

export default function () {
  const timer = bench.buildAgainstLlvm('time-lazy-link');
  const [main, , size64] = bench.igcModules();
  const igc = timeLinks(timer, bench.MEDIAN_KERNEL, bench.igcArguments(), [main, size64]);
  const kernel = bench.scratch('nvptx.bc');
  const source = bench.repository('test/fixtures/kernels/waves.cl');
  bench.run(['clang-14', '-target', 'nvptx64--nvidiacl', '-O2', '-c', '-emit-llvm', source, '-o', kernel]);
  const modules = [bench.corpus('libclc-14/nvptx64--nvidiacl.bc')];
  const libclc = timeLinks(timer, kernel, modules, modules);

  bench.note("floor: Node's start, reading and writing the kernel", bench.ms(igc.floor));
  const times = `${bench.ms(igc.cold)} and ${bench.ms(igc.peer)}`;
  bench.target('IGC: a cold link against llvm-link-14 --only-needed', igc.cold / igc.peer, { atMost: 0.55 }, times);
  bench.note('libclc 14: the same', against(libclc.cold, libclc.peer));
  for (const [name, { peer, coldCompressed, warm, lazy }] of Object.entries({ IGC: igc, 'libclc 14': libclc })) {
    bench.note(`${name}: the same from a compressed package`, against(coldCompressed, peer));
    bench.note(`${name}: a warm link against LLVM's lazy link in a process`, against(warm, lazy));
  }
  bench.target('IGC: a warm link against the llvm-link process', igc.warm / igc.peer, { atMost: 1 / 100 });
}

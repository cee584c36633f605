// A library of ten copies of IGC's main module, with the names of nine changed, as one module.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { openPackage } from '../../dist/index.js';
import * as bench from '../support.js';

const COPIES = 10;

/** Changes the end of every defined name in place, in the string table, so no offset moves. */
function renamedCopy(main, names, copy) {
  const bytes = Buffer.from(main);
  let at = bytes.indexOf(names[0]);
  names.forEach((name, number) => {
    at = bytes.indexOf(name, at);
    const tag = `${copy}${number.toString(36).padStart(3, '0')}`;
    bytes.write(tag, at + name.length - tag.length, 'latin1');
    at += name.length;
  });
  return bytes;
}

function generate(path) {
  const main = readFileSync(bench.corpus('igc/main.bc'));
  const names = openPackage(main)
    .symbols()
    .filter(({ section, linkage }) => section !== null && linkage === 'external');
  const copies = Array.from({ length: COPIES }, (_, copy) => bench.scratch(`copy${copy}.bc`));
  copies.forEach((file, copy) =>
    writeFileSync(
      file,
      copy === 0
        ? main
        : renamedCopy(
            main,
            names.map(({ name }) => name),
            copy,
          ),
    ),
  );
  bench.run(['llvm-link-14', ...copies, '-o', path]);
}

export default function () {
  const [large, smallPackage, largePackage] = ['large.bc', 'small.bifbc', 'large.bifbc'].map(bench.scratch);
  generate(large);
  const [main, ...sizes] = bench.igcArguments();
  const packing = (input, output) => bench.bifpack('pack', input, ...sizes, '-o', output, '--header', `${output}.h`);
  const [smallTime, largeTime] = bench.bestTimes(2, packing(main, smallPackage), packing(large, largePackage));
  const megabytes = statSync(large).size / 1e6;
  const peak = bench.peakMegabytes(packing(large, largePackage));
  const kernel = readFileSync(bench.MEDIAN_KERNEL);
  const opened = [smallPackage, largePackage].map((path) => openPackage(path));
  const [smallLink, largeLink] = bench.bestTimes(9, ...opened.map((library) => bench.warm(() => library.link(kernel))));
  const { builtins } = opened[1].inspect();
  for (const library of opened) library.close();

  bench.target('the library, in MB', megabytes, { atLeast: 150 });
  bench.target('its builtins', builtins, { atLeast: 230000 });
  bench.target("pack against IGC's", largeTime / smallTime, { atMost: 12 }, bench.ms(largeTime));
  bench.target('peak memory against the input', peak / megabytes, { atMost: 4 }, `${peak.toFixed(0)} MB`);
  bench.target("a warm link against IGC's", largeLink / smallLink, { atMost: 2 }, bench.ms(largeLink));
}

import { readFileSync, writeFileSync } from 'node:fs';
import { vendor } from '../../test/support/llvm.js';
import { inRelease } from '../release.js';
import * as bench from '../support.js';

const [output, header] = [bench.scratch('igc.bifbc'), bench.scratch('igc.h')];
const withEnv = (setting, words) => ['env', setting, ...words];

function checkSameBytes(words) {
  const [first, ...others] = ['BIFPACK_CORE=wasm', 'BIFPACK_THREADS=1', 'BIFPACK_THREADS=5'].map((setting) => {
    bench.run(withEnv(setting, words));
    return readFileSync(output);
  });
  if (!others.every((bytes) => bytes.equals(first))) throw new Error(`${words.join(' ')}: the packages differ`);
}

function timePacks(name, [main, size32, size64]) {
  const manager = bench.bifManager(main, size32, size64, output, header);
  const compress = bench.bifpack('pack', main, '--size32', size32, '--size64', size64, '-o', output, '--compress');
  const copyBytes = `fs.writeFileSync(process.argv[1], Buffer.concat(process.argv.slice(2).map((path) => fs.readFileSync(path))))`;
  [manager, compress].forEach(checkSameBytes);
  const [peer, floor, release, ours, alone, wasm, releaseCompressed, compressed] = bench.bestTimes(
    7,
    bench.llvmSplit(main),
    [process.execPath, '-e', copyBytes, bench.scratch('copy'), main, size32, size64],
    inRelease(manager),
    withEnv('BIFPACK_CORE=native', manager),
    withEnv('BIFPACK_THREADS=1', manager),
    withEnv('BIFPACK_CORE=wasm', manager),
    inRelease(compress),
    compress,
  );
  const faster = (what, time, peerName, peerTime, atLeast) => {
    const times = `${bench.ms(time)} and ${bench.ms(peerTime)}`;
    bench.target(`${name}: ${what}, times faster than ${peerName}`, peerTime / time, { atLeast }, times);
  };
  bench.note(`${name}: floor, which is Node's start, reading and writing the bytes`, bench.ms(floor));
  faster('bif-manager', ours, 'the release', release, 1.9);
  faster('bif-manager', ours, 'llvm-split-14 -j 24', peer, 18);
  bench.note(`${name}: the same on one thread`, bench.ms(alone));
  faster('the same with the WASM core', wasm, 'the release', release, 1);
  faster('pack --compress', compressed, 'the release', releaseCompressed, 1.5);
  return { manager, compress };
}

/** pocl's library is one module, without size modules. */
function timePocl() {
  const library = vendor('pocl/kernel-x86_64-conda-linux-gnu-avx2.bc');
  const words = bench.bifpack('pack', library, '-o', output);
  const again = bench.bifpack('pack', output, '-o', bench.scratch('again.bifbc'));
  checkSameBytes(words);
  const [release, ours, repacked] = bench.bestTimes(7, inRelease(words), words, again);
  const times = `${bench.ms(ours)} and ${bench.ms(release)}`;
  bench.target("vendors' pocl: pack, times faster than the release", release / ours, { atLeast: 1 }, times);
  bench.note("vendors' pocl: pack with that package as the input", bench.ms(repacked));
}

export default function () {
  timePocl();
  const vendored = ['main', 'size32', 'size64'].map((name) => vendor(`igc/${name}.bc`));
  timePacks("vendors' IGC", vendored);
  const { manager, compress } = timePacks('IGC', bench.igcModules());
  for (const [what, words] of Object.entries({ 'bif-manager': manager, 'pack --compress': compress })) {
    bench.target(`IGC: ${what}, peak MB`, bench.peakMegabytes(words), { atMost: 250 });
    const crowded = bench.peakMegabytes(withEnv('BIFPACK_THREADS=64', words));
    bench.target('IGC: the same where 64 threads are allowed', crowded, { atMost: 250 });
  }

  const sequential = (size) =>
    bench.bifpack('pack', ...bench.igcArguments(), '-o', output, '--header', header, '--section-size', size);
  const [coarse, fine] = bench.bestTimes(7, sequential('1000'), sequential('10'));
  const times = `${bench.ms(fine)} and ${bench.ms(coarse)}`;
  bench.target('IGC: sections of 10 against sections of 1000', fine / coarse, { atMost: 2 }, times);

  const user = bench.scratch('user.cpp');
  bench.run(manager);
  writeFileSync(
    user,
    '#include "igc.h"\nint first(std::string &name) { return GetDepList32(name)[0] + GetDepList64(name)[0]; }\n',
  );
  const [compile] = bench.bestTimes(3, ['c++', '-O2', '-c', user, '-o', bench.scratch('user.o')]);
  bench.target('c++ -O2 on the igc header, seconds', compile / 1000, { atMost: 1 });
}

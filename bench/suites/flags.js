import * as bench from '../support.js';

export default function () {
  const main = bench.corpus('igc/main.bc');
  const [opt, flags] = bench.bestTimes(
    5,
    ['opt-14', main, '-o', bench.scratch('opt.bc')],
    bench.bifpack('flags', main, '-o', bench.scratch('flags.bc')),
  );
  bench.note("opt-14 reading and writing IGC's main module", bench.ms(opt));
  bench.target('bifpack flags on it, against opt', flags / opt, { atMost: 1 / 5 }, bench.ms(flags));
}

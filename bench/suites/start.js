import * as bench from '../support.js';

export default function () {
  const importApi = [process.execPath, '--input-type=module', '-e', `import '${bench.repository('dist/index.js')}'`];
  const [floor, version, api] = bench.bestTimes(
    40,
    [process.execPath, '-e', '0'],
    bench.bifpack('--version'),
    importApi,
  );
  bench.note('node -e 0', bench.ms(floor));
  bench.target('bifpack --version against node -e 0', version / floor, { atMost: 2 }, bench.ms(version));
  bench.target('importing the API against node -e 0', api / floor, { atMost: 2 }, bench.ms(api));
}

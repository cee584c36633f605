import t from 'tap';
import { compare, openPackage, pack } from '../../dist/index.js';
import { STRATEGIES } from '#internal/strategy/built-in.js';
import { fixture } from '../support/fixtures.js';
import { packArguments, randomLibrary } from '../support/graph-model.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const series = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const homesIn = (bytes) =>
  Object.fromEntries(
    openPackage(bytes)
      .symbols()
      .map(({ name, section }) => [name, section]),
  );
const wrapper = (at) => `builtin${at}`;
const helper = (at) => `__helper${at}`;
/** Each builtin calls a helper of its own, which lies far from it in the input. */
const WRAPPERS = tinyModule([
  ...series(400, (at) => ({ name: wrapper(at), calls: [helper(at)] })),
  ...series(400, (at) => ({ name: helper(at), calls: series(80, () => 'hardware') })),
]);

t.test('every strategy keeps every definition, with a sound dictionary, the same way each time', async (t) => {
  const workload = [
    { name: 'a', calls: ['f0', 'apply'] },
    { name: 'b', calls: ['f0', 'f1', 'apply', 'square_area'] },
  ];
  const libraries = [
    ...series(6, (seed) => packArguments(randomLibrary(seed))),
    ...['programs/library.14.bc', 'programs/classes.22.bc'].map((name) => [fixture(name), {}]),
  ];
  for (const [mains, sizes] of libraries) {
    const whole = openPackage(pack(mains, { ...sizes, strategy: 'sequential' }).package);
    for (const [at, strategy] of STRATEGIES.entries()) {
      const options = {
        ...sizes,
        strategy,
        workload,
        sizeLimit: 20,
        headerFormat: at % 2 ? 'igc' : 'igc-graph',
        emitPlan: true,
      };
      const { package: bytes, plan } = pack(mains, options);
      const opened = openPackage(bytes);
      t.strictSame(opened.verify().problems, [], strategy);
      for (const pointerSize of [32, 64]) {
        const { added, removed, changed } = whole.diff(opened, { pointerSize });
        t.strictSame([added, removed, changed], [[], [], []]);
      }
      t.ok(pack(mains, options).package.equals(bytes));
      t.ok(
        pack(mains, { ...options, strategy: undefined, plan }).package.equals(bytes),
        'its plan gives the same package',
      );
    }
  }
});

t.test('family keeps overloads together, mangled or not', async (t) => {
  const names = ['_Z3sinf', '_Z3cosf', 'exp_f32', '_Z3sind', 'exp_v4f64', '_Z3cosd'];
  const homes = homesIn(
    pack(tinyModule(names.map((name) => ({ name }))), { strategy: 'family', sectionSize: 3 }).package,
  );
  t.strictSame(
    names.map((name) => homes[name]),
    [0, 1, 2, 0, 2, 1],
  );
});

t.test('size balances bytes', async (t) => {
  const { sections } = openPackage(pack(WRAPPERS, { strategy: 'size', sectionBytes: 4000 }).package).inspect();
  const counts = sections.filter(({ role }) => role === 'main').map(({ definitions }) => definitions);
  t.ok(counts[0] > 3 * counts.at(-2), 'small functions fill a section with more');
});

t.test('call-graph puts a helper with its only user, within the size limit', async (t) => {
  for (const sizeLimit of [1.6, 2.5]) {
    const { package: bytes, summary } = pack(WRAPPERS, { strategy: 'call-graph', sizeLimit });
    const homes = homesIn(bytes);
    t.ok(series(400, (at) => homes[wrapper(at)] === homes[helper(at)]).every(Boolean));
    t.ok(
      summary.packageBytes <= sizeLimit * summary.inputBytes && summary.sections > 20,
      `${summary.sections} sections`,
    );
  }
});

t.test('profile joins what programs use together, and only that', async (t) => {
  const workload = series(40, (at) => ({ name: `p${at}`, calls: [7, 300, at + 100].map(wrapper) }));
  const homes = homesIn(pack(WRAPPERS, { strategy: 'profile', workload, sizeLimit: 3 }).package);
  t.equal(homes.builtin7, homes.builtin300);
  t.not(homes.builtin7, homes.builtin100);
  t.match(pack(WRAPPERS, { workload, sizeLimit: 3 }).summary, { strategy: 'auto: profile' });
  t.throws(() => pack(WRAPPERS, { strategy: 'profile' }), { code: 'usage', message: /--workload/ });
});

t.test('profile costs programs unlike its workload no more than call-graph does', async (t) => {
  // The workload's programs always call forty builtins together.
  const workload = series(300, (at) => ({ name: `ours${at}`, calls: series(40, wrapper) }));
  const testWorkload = series(360, (at) => ({ name: `theirs${at}`, calls: [wrapper(at + 40)] }));
  const costOn = (programs) => {
    const options = { workload, testWorkload: programs, strategy: ['profile', 'call-graph'], sizeLimit: 3 };
    const [profile, blind] = compare(WRAPPERS, options).strategies.map(({ load }) => load.estimatedMs.mean);
    return profile / blind;
  };
  t.ok(costOn(testWorkload) <= 1.03, 'on what it does not show');
  t.ok(costOn([{ name: 'alike', calls: series(40, wrapper) }]) < 0.9, 'and it still gains on what it does');
});

t.test("the size module's builtin that nearly every kernel calls is in the entry section", async (t) => {
  const size64 = tinyModule(['_Z13get_global_idj', ...series(50, helper)].map((name) => ({ name })));
  const opened = openPackage(pack(tinyModule([{ name: 'f' }]), { size64, sizeLimit: 20 }).package);
  const homes = Object.fromEntries(opened.symbols().map(({ name, section }) => [name, section]));
  const entry = opened.inspect().sections.findIndex(({ role }) => role === 'size64');
  t.equal(homes._Z13get_global_idj, entry);
  t.not(homes[helper(0)], entry);
});

t.test('rows of thousands of calls are planned too', async (t) => {
  const library = tinyModule(series(8000, (at) => ({ name: wrapper(at) })));
  const workload = series(30, (row) => ({ name: `p${row}`, calls: series(4000, (at) => wrapper(2 * at + (row % 2))) }));
  const { strategies } = compare(library, {
    workload,
    strategy: ['profile', 'call-graph'],
    sizeLimit: 10,
    noSizeMatch: true,
  });
  const [profile, blind] = strategies.map(({ load }) => load.estimatedMs.mean);
  t.ok(profile < blind);
});

t.test('a chain a million deep, and one cycle through everything', async (t) => {
  for (const [count, last, options] of [
    [1e6, 'hardware', {}],
    [1e5, 'f0', { sectionSize: 50 }],
  ]) {
    const chain = tinyModule(
      series(count, (at) => ({ name: `f${at}`, calls: [at + 1 < count ? `f${at + 1}` : last] })),
    );
    const opened = openPackage(pack(chain, options).package);
    t.equal(opened.why('f0', `f${count - 1}`).length, count);
  }
});

t.test('compare', async (t) => {
  const workload = series(8, (at) => ({ name: `p${at}`, calls: [wrapper(at), wrapper(at + 200), 'printf'] }));
  const report = compare(WRAPPERS, {
    workload,
    strategy: ['sequential', 'per-function', 'profile'],
    sectionSize: [2, 100],
  });
  const byLabel = Object.fromEntries(report.strategies.map((result) => [result.label, result]));
  t.strictSame(Object.keys(byLabel), ['sequential 2', 'sequential 100', 'per-function', 'profile 2', 'profile 100']);
  t.match(byLabel['sequential 100'], {
    sections: 10,
    isCrossValidated: false,
    load: { sections: { mean: 5 }, symbols: { mean: 400 } },
  });
  t.equal(byLabel['sequential 100'].packageBytes, pack(WRAPPERS, { sectionSize: 100 }).package.length);
  t.match(byLabel['profile 2'], { isCrossValidated: true, load: { sections: { mean: 3 } } });
  t.match(report, {
    programs: 8,
    best: 'profile 2',
    floor: { symbols: { mean: 4 } },
    warnings: [{ code: 'unknown-builtin' }],
  });
  const mean = ({ load }) => load.estimatedMs.mean;
  t.ok(
    report.strategies.every(
      (result) => mean({ load: report.floor }) < mean(result) && mean(result) < mean(report.unsplit),
    ),
  );
  t.match(compare(WRAPPERS, { strategy: 'size' }), { workload: null, programs: 800 });
});

t.test('compare scores a learning strategy on programs that it has not seen', async (t) => {
  const memorise = ({ symbols, workload }) => {
    const seen = workload.map(({ calls }) => calls);
    return [...seen, ...symbols.flatMap(({ name }) => (seen.flat().includes(name) ? [] : [[name]]))];
  };
  const workload = series(8, (at) => ({ name: `p${at}`, calls: [helper(at), helper(at + 200)] }));
  t.equal(compare(WRAPPERS, { workload, strategy: memorise }).strategies[0].load.sections.mean, 3);
});

t.test('the igc-graph loader is scored by its closure over sections', async (t) => {
  const library = tinyModule([{ name: 'a' }, { name: 'b', calls: ['c'] }, { name: 'c' }]);
  const options = { workload: [{ name: 'p', calls: ['a'] }], strategy: 'sequential', sectionSize: 2 };
  const sectionsWith = (headerFormat) =>
    compare(library, { ...options, headerFormat }).strategies[0].load.sections.mean;
  t.strictSame(['igc', 'igc-graph'].map(sectionsWith), [2, 3]);
});

t.test('auto is no worse than another strategy that fits, however tight the limit', async (t) => {
  const library = tinyModule(series(3000, (at) => ({ name: `f${at}` })));
  const sizeOf = (options) => pack(library, options).package.length / library.length;
  const workload = series(60, (at) => ({ name: `p${at}`, calls: [`f${at * 47}`] }));
  const sequential = sizeOf({ strategy: 'sequential' });
  for (const sizeLimit of [1.0001 * sequential, 1.1 * sequential, 1.2 * sizeOf({ strategy: 'per-function' })]) {
    for (const learnt of [{}, { workload }]) {
      const [auto, ...others] = compare(library, {
        ...learnt,
        testWorkload: workload,
        sizeLimit,
        noSizeMatch: true,
      }).strategies;
      const fitting = others.filter(({ packageBytes }) => packageBytes <= sizeLimit * library.length);
      const least = Math.min(...fitting.map(({ load }) => load.estimatedMs.mean));
      t.ok(auto.packageBytes <= sizeLimit * library.length, `${auto.label} keeps ${sizeLimit}`);
      t.ok(auto.load.estimatedMs.mean <= least * 1.01, `${auto.load.estimatedMs.mean} ms against ${least}`);
    }
  }
  const { summary, warnings } = pack(library, { sizeLimit: 1 });
  t.ok(
    summary.sections > 6 && summary.packageBytes < 1.03 * sequential * library.length,
    'out of reach, it still splits',
  );
  t.match(warnings, [{ code: 'over-size-limit' }]);
});

t.test('nor where plans turn out too large, and are corrected', async (t) => {
  const library = tinyModule(
    series(600, (at) => ({ name: `f${at}`, calls: series(12, (call) => `f${(at * 31 + call * 79) % (at || 1)}`) })),
  );
  for (const sizeLimit of [2.2, 2.5, 3]) {
    const [auto, ...others] = compare(library, { sizeLimit, noSizeMatch: true }).strategies;
    const fitting = others.filter(({ packageBytes }) => packageBytes <= sizeLimit * library.length);
    t.ok(fitting.length > 0 && auto.packageBytes <= sizeLimit * library.length, `${auto.label} keeps ${sizeLimit}`);
    t.ok(fitting.every(({ load }) => auto.load.estimatedMs.mean <= load.estimatedMs.mean * 1.01));
  }
});

t.test("a program's weight counts in planning, whatever its scale", async (t) => {
  const pairAt = (at) => [wrapper(7), wrapper(at)];
  const packFor = (weights) => {
    const workload = [100, 300].map((at, row) => ({ name: `p${at}`, calls: pairAt(at), weight: weights[row] }));
    const others = series(60, (at) => ({ name: `o${at}`, calls: [wrapper(at + 20)], weight: weights[2] }));
    return pack(WRAPPERS, { strategy: 'profile', workload: [...workload, ...others], sizeLimit: 3 }).package;
  };
  const [first, second] = [packFor([500, 1, 1]), packFor([1, 500, 1])].map(homesIn);
  t.strictSame([first.builtin100 === first.builtin7, first.builtin300 === first.builtin7], [true, false]);
  t.strictSame([second.builtin100 === second.builtin7, second.builtin300 === second.builtin7], [false, true]);
  t.ok(packFor([5, 0.01, 0.01]).equals(packFor([500, 1, 1])));
});

t.test('an unknown key in a plan is an error', async (t) => {
  const plan = { sections: [['f']], copeid: ['f'] };
  for (const options of [{ plan }, { strategy: () => plan }])
    t.throws(() => pack(tinyModule([{ name: 'f' }]), options), { code: 'bad-plan', message: /the key "copeid"/ });
});

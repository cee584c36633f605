// How `compare` accounts for its scores, and what it gives to a strategy of one's own.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import * as api from '../../dist/index.js';
import { bifpack, ROOT, scratch } from '../support/cli.js';
import { fixture, fixturePath } from '../support/fixtures.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const { compare, openPackage, pack } = api;
const series = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const LIBRARY = tinyModule(
  series(200, (at) => ({ name: `f${at}`, calls: series(60, () => (at % 2 ? `f${at - 1}` : 'x')) })),
);
const workload = series(8, (at) => ({ name: `p${at}`, calls: [`f${at * 20 + 1}`, 'f198'] }));
const isNear = (a, b) => Math.abs(a / b - 1) < 1e-9;

function inRuns({ symbols, params }) {
  return series(Math.ceil(symbols.length / params.run), (at) =>
    symbols.slice(at * params.run, (at + 1) * params.run).map(({ name }) => name),
  );
}

t.test("each program's row is what deps finds in the package", async (t) => {
  const { package: bytes } = pack(LIBRARY, { sectionSize: 7 });
  const report = compare(LIBRARY, { workload, strategy: 'sequential', sectionSize: 7, package: bytes });
  for (const { perProgram, load } of report.strategies) {
    t.ok(isNear(perProgram.reduce((sum, row) => sum + row.estimatedMs, 0) / 8, load.estimatedMs.mean));
    perProgram.forEach((row, at) => {
      const { sections, sectionBytes } = openPackage(bytes).deps({ for: tinyModule([{ name: 'k', ...workload[at] }]) });
      t.match(row, { program: `p${at}`, sections: sections.length, bytes: sectionBytes });
      for (const { id, bytes, definitions, neededDefinitions } of row.costliest)
        t.match(
          sections.find((section) => section.id === id),
          { bytes, definitions, neededDefinitions },
        );
    });
  }
});

t.test('the sections that explain a score are those of the packages that were scored', async (t) => {
  // What it has seen gets a section of its own, so only a program that it has not seen loads the large one.
  const memorise = ({ symbols, workload }) => {
    const seen = [...new Set(workload.flatMap(({ calls }) => calls))];
    return [symbols.map(({ name }) => name).filter((name) => !seen.includes(name)), ...seen.map((name) => [name])];
  };
  const programs = series(8, (at) => ({ name: `p${at}`, calls: [`f${at * 2}`] }));
  const [{ costliestSections, perProgram, load }] = compare(LIBRARY, {
    workload: programs,
    strategy: memorise,
  }).strategies;
  t.ok(
    isNear(
      costliestSections.reduce((sum, { bytes, loadedBy }) => sum + bytes * loadedBy, 0),
      load.bytes.mean,
    ),
  );
  t.match(costliestSections[0], { definitions: 194, loadedBy: 0.25 });
  t.match(perProgram[5].costliest[0], { fold: 2, definitions: 194, neededDefinitions: 1, loadedFor: 'f10' });
});

t.test('a weight counts as so many copies of the program', async (t) => {
  const loadOn = (programs) => compare(LIBRARY, { workload: programs, strategy: 'sequential', sectionSize: 7 }).floor;
  const [light, heavy] = [{ name: 'a', calls: ['f0'] }, workload[0]];
  const [weighted, copied] = [loadOn([light, { ...heavy, weight: 3 }]), loadOn([light, heavy, heavy, heavy])];
  t.strictSame(weighted.percentilesMs, copied.percentilesMs);
  t.ok(isNear(weighted.estimatedMs.mean, copied.estimatedMs.mean) && isNear(weighted.bytes.mean, copied.bytes.mean));
});

t.test('a sweep gives a candidate for each value, and auto at the size of each', async (t) => {
  const report = compare(LIBRARY, { workload, strategy: inRuns, param: 'run=2,5,10' });
  t.match(
    report.strategies,
    [2, 5, 10].map((run) => ({ label: `inRuns run=${run}`, params: { run } })),
  );
  for (const { autoAtSize, packageBytes } of report.strategies) {
    const auto = report.sizeMatched.find(({ label }) => label === autoAtSize);
    t.ok(auto.strategy === 'auto' && auto.packageBytes <= packageBytes + 32, autoAtSize);
  }
  t.equal(report.best, 'inRuns run=2');
  t.equal(api.comparisonPlots(report)['time-against-size.svg'].match(/<polyline/g).length, 3, 'with auto and unsplit');
  t.equal(pack(LIBRARY, { strategy: inRuns, param: { run: 5 } }).package.length, report.strategies[1].packageBytes);
  const seen = [];
  const spy = ({ symbols, params }) => (seen.push({ ...params }), [symbols.map(({ name }) => name)]);
  compare(LIBRARY, { strategy: spy, param: ['a=-1.5e3, 0x10', 'b=true'], noSizeMatch: true });
  t.strictSame(seen, [
    { a: -1500, b: true },
    { a: '0x10', b: true },
  ]);
});

t.test('a setting that no candidate takes is an error', async (t) => {
  for (const [run, options, message] of [
    [compare, { param: 'run=2' }, /no candidate takes --param run/],
    [compare, { strategy: inRuns, param: ['run=2', 'rnu=3'] }, /--param rnu/],
    [compare, { strategy: inRuns, param: 'run=2', sectionSize: 3 }, /no candidate takes --section-size/],
    [compare, { strategy: 'family', sectionBytes: 300 }, /--section-bytes/],
    [compare, { strategy: inRuns, param: 'run' }, /NAME=VALUE/],
    [compare, { strategy: inRuns, param: 'run=2,' }, /needs values/],
    [pack, { param: 'run=2' }, /--param run/],
    [pack, { strategy: inRuns, param: { run: 2, rnu: 3 } }, /--param rnu/],
    [pack, { strategy: inRuns, param: 'run=2,3' }, /one value/],
  ])
    t.throws(() => run(LIBRARY, options), { code: 'usage', message });
});

t.test('a strategy can estimate what it will be scored', async (t) => {
  const weighted = workload.map((program, at) => ({ ...program, weight: at + 1 }));
  for (const programs of [{}, { workload: weighted, testWorkload: weighted }]) {
    let estimate;
    const strategy = (library) => {
      const plans = [1, 2, 50].map((run) => inRuns({ ...library, params: { run } }));
      const [best] = plans.sort((a, b) => library.estimate(a).estimatedMs - library.estimate(b).estimatedMs);
      estimate = library.estimate(best);
      return best;
    };
    const [{ load, sections, packageBytes }] = compare(LIBRARY, {
      ...programs,
      strategy,
      noSizeMatch: true,
    }).strategies;
    t.ok(isNear(estimate.estimatedMs, load.estimatedMs.mean));
    t.strictSame([estimate.sections, sections], [102, 102]);
    t.ok(
      Math.abs(estimate.packageBytes / packageBytes - 1) < 0.2,
      `${estimate.packageBytes} for ${packageBytes} bytes`,
    );
  }
});

t.test('the API makes what the command writes', async (t) => {
  const rows = 'program,builtin,weight\n=a,f1,2\n=a,f4,2\n/home/me/b,f9,1\n';
  const cwd = scratch(t, { 'l.bc': LIBRARY, w: rows });
  const outputs = '--html r.html --csv c.csv --program-csv p.csv --svg plots --json';
  const report = JSON.parse(bifpack(`compare l.bc --workload w --strategy size ${outputs}`.split(' '), { cwd }).stdout);
  const read = (...path) => readFileSync(join(cwd, ...path), 'utf8');
  t.strictSame(api.readWorkload(join(cwd, 'w'))[0], { name: '=a', calls: ['f1', 'f4'], weight: 2 });
  t.equal(api.comparisonPage(report), read('r.html'));
  t.equal(api.comparisonCsv(report), read('c.csv'));
  t.equal(api.comparisonCsv(report, { perProgram: true }), read('p.csv'));
  t.match(read('p.csv').split('\n'), [/^program,strategy,weight,/, /^'=a,size,2,/, /^b,size,1,/, /^'=a,auto at /]);
  const plots = readdirSync(join(cwd, 'plots')).map((name) => [name, read('plots', name)]);
  t.strictSame(api.comparisonPlots(report), Object.fromEntries(plots));
  t.throws(() => api.comparisonPage({}), { code: 'usage' });
});

t.test('a baseline that b1d4078 wrote is still a gate', async (t) => {
  const old = JSON.parse(fixture('stored/b1d4078/report.json').bytes);
  const against = (baseline) =>
    compare(join(ROOT, 'examples/sample/builtins.14.bc'), {
      workload: fixturePath('stored/fc6bb8f/workload.jsonl'),
      strategy: ['auto', 'sequential', 'family'],
      baseline,
      maxRegression: 5,
    });
  const { regressions, warnings } = against(fixturePath('stored/b1d4078/report.json'));
  t.strictSame([regressions, warnings.filter(({ code }) => code === 'no-namesake')], [[], []]);
  for (const result of old.strategies) result.packageBytes /= 2;
  t.equal(against(old).regressions.length, 3);
});

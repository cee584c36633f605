// What `compare` scores, on which programs, and what it records.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { compare, pack } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const series = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const LIBRARY = tinyModule(series(200, (at) => ({ name: `f${at}`, calls: at % 2 ? [`f${at - 1}`] : [] })));
const programsOf = (...rows) => rows.map((calls, at) => ({ name: `p${at}`, calls: calls.map((id) => `f${id}`) }));
const workload = programsOf([1, 101], [3, 150], [7]);
const labelsOf = ({ strategies }) => strategies.map(({ label }) => label);

t.test('a test workload is scored, and is not learnt from', async (t) => {
  const seen = [];
  const memorise = ({ symbols, workload }) => {
    seen.push(...workload.map(({ calls }) => calls.join()));
    const rest = symbols.flatMap(({ name }) => (workload[0].calls.includes(name) ? [] : [[name]]));
    return [workload[0].calls, ...rest];
  };
  const options = { strategy: memorise, workload: programsOf([0, 2, 4]) };
  const apart = compare(LIBRARY, { ...options, testWorkload: programsOf([6, 8, 10], [12]) });
  t.strictSame([seen, apart.warnings], [['f0,f2,f4'], []]);
  t.match(apart, { programs: 2, strategies: [{ isCrossValidated: false, load: { sections: { mean: 3 } } }] });
  t.match(compare(LIBRARY, { ...options, testWorkload: options.workload }), {
    strategies: [{ load: { sections: { mean: 2 } } }],
    warnings: [{ code: 'test-overlaps' }],
  });
});

t.test('a plan and a package score as the strategy that made them', async (t) => {
  for (const headerFormat of ['igc', 'igc-graph']) {
    const split = { strategy: 'sequential', sectionSize: 3, headerFormat };
    const { package: bytes, plan } = pack(LIBRARY, { ...split, emitPlan: true });
    const report = compare(LIBRARY, { ...split, workload, plan, package: { name: 'given', bytes } });
    const [own, planned, given] = report.strategies;
    t.match([planned, given], [{ kind: 'plan' }, { kind: 'package', packageBytes: bytes.length }]);
    t.strictSame(planned.load, own.load);
    for (const figure of ['sections', 'symbols', 'bytes']) t.strictSame(given.load[figure], own.load[figure]);
    t.ok(Math.abs(given.load.estimatedMs.mean / own.load.estimatedMs.mean - 1) < 0.05);
    const alone = compare([], { workload, headerFormat, package: bytes });
    t.strictSame(alone.strategies[0].load, given.load, 'without the modules too');
  }
});

t.test('each numeric parameter takes several values, and a file may follow them', async (t) => {
  const line = 'compare --strategy size call-graph --section-bytes 100 900 --size-limit 2 9 l.bc --json';
  const report = JSON.parse(bifpack(line.split(' '), { cwd: scratch(t, { 'l.bc': LIBRARY }) }).stdout);
  t.strictSame(labelsOf(report), [
    ...['size 100 bytes', 'size 900 bytes', 'size limit 2', 'size limit 9'],
    ...['call-graph limit 2', 'call-graph limit 9'],
  ]);
  const sections = report.strategies.map(({ sections }) => sections);
  t.ok(sections[0] > sections[1] && sections[4] < sections[5]);
});

t.test('the frontier holds what nothing beats in both size and time', async (t) => {
  const { strategies, unsplit } = compare(LIBRARY, {
    workload,
    strategy: 'sequential',
    sectionSize: [1, 2, 50],
    noSizeMatch: true,
  });
  t.strictSame(
    [...strategies, unsplit].map(({ isOnFrontier }) => isOnFrontier),
    [false, true, true, true],
  );
});

t.test('a candidate that fails is one row', async (t) => {
  const cwd = scratch(t, {
    'chain.bc': tinyModule(series(6000, (at) => ({ name: `f${at}`, calls: [`f${at + 1}`] }))),
    'l.bc': LIBRARY,
    'other.bifbc': pack(tinyModule([{ name: 'g' }])).package,
    'throws.mjs': 'export default () => { throw new Error("no luck"); };',
    w: 'f0',
  });
  const run = (line) => bifpack(line.split(' '), { cwd });
  t.match(run('compare chain.bc --workload w --no-size-match'), {
    status: 0,
    stdout: /\nper-function +failed\n[^]*\nbest: /,
    stderr: /warning: per-function: /,
  });
  const { status, stdout } = run('compare l.bc --strategy throws.mjs size --package other.bifbc --package l.bc --json');
  t.equal(status, 1);
  t.match(JSON.parse(stdout), {
    best: 'size',
    failures: [{ label: 'throws.mjs', message: /no luck/ }, { code: 'unknown-builtin' }, { code: 'not-a-package' }],
  });
  t.match(run('compare l.bc --strategy throws.mjs'), { status: 1, stdout: /^$/, stderr: /no luck/ });
});

t.test('a report says how it was made, and not where', async (t) => {
  const folder = scratch(t, { 'a/l.bc': LIBRARY, 'b/l.bc': tinyModule([{ name: 'g' }]), w: 'f1 printf' });
  const [a, b, w, page] = ['a/l.bc', 'b/l.bc', 'w', 'r.html'].map((name) => join(folder, name));
  const { stdout } = bifpack(['compare', a, b, `--workload=${w}`, '--html', page, '--json']);
  const { command, inputs } = JSON.parse(stdout).provenance;
  t.equal(command.join(' '), 'bifpack compare a/l.bc b/l.bc --workload=w --html r.html --json');
  const sha256 = createHash('sha256').update(LIBRARY).digest('hex');
  t.strictSame(inputs.map(({ name }) => name).sort(), ['a/l.bc', 'b/l.bc', 'w']);
  for (const text of [stdout, readFileSync(page, 'utf8')]) {
    t.ok(text.includes(sha256));
    t.notOk(text.includes(folder));
  }
});

t.test('a baseline is a gate', async (t) => {
  const options = { workload, strategy: ['auto', 'sequential'] };
  const report = compare(LIBRARY, options);
  const scaled = (bytes, time) => {
    const old = structuredClone(report);
    old.strategies[0].label = 'auto: another';
    old.strategies[0].packageBytes /= bytes;
    old.strategies[1].load.estimatedMs.mean /= time;
    return old;
  };
  const figures = (baseline, maxRegression) =>
    compare(LIBRARY, { ...options, baseline, maxRegression }).regressions.map(({ figure }) => figure);
  t.strictSame(figures(report), []);
  t.strictSame(figures(scaled(1.04, 1.06), 5), ['estimatedMs']);
  t.strictSame(figures(scaled(1.06, 0.5), 5), ['packageBytes']);

  const cwd = scratch(t, { 'l.bc': LIBRARY, w: JSON.stringify(workload), old: JSON.stringify(scaled(1.1, 1)) });
  const run = (flags) => bifpack(`compare l.bc --workload w ${flags}`.split(' '), { cwd });
  t.match(run('--baseline old --max-regression 5'), { status: 1, stderr: /regression: auto.* size rose by 10.0%/ });
  t.match(run('--baseline old --max-regression 11'), { status: 0, stderr: /nothing to check these by: size/ });
  t.match(run('--baseline old --strategy size'), { status: 1, stderr: /none of these candidates/ });
  t.match(run('--baseline w'), { status: 1, stderr: /not a report/ });
  t.match(run('--max-regression 5'), { status: 2, stderr: /needs --baseline/ });
});

t.test('folds are planned within the limit that the package needed', async (t) => {
  // Sections of a dense graph are mostly declarations, so the first plan is too large.
  const width = 600;
  const callsOf = (at) =>
    Array.from({ length: 16 }, (_, call) => `f${at - (at % width) + width + ((at * 31 + call * 79) % width)}`);
  const library = tinyModule(
    Array.from({ length: 8 * width }, (_, at) => ({ name: `f${at}`, calls: at < 7 * width ? callsOf(at) : [] })),
  );
  const workload = Array.from({ length: 8 }, (_, at) => ({ name: `k${at}`, calls: [`f${at * 97}`] }));
  const [{ sections, load }] = compare(library, {
    strategy: 'profile',
    workload,
    sizeLimit: 2.5,
    noSizeMatch: true,
  }).strategies;
  t.ok(load.sections.mean < 2 * sections, `a program loads ${load.sections.mean} of ${sections} sections`);
});

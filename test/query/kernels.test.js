// What `deps`, `why`, `inspect` and `link` say of a kernel's calls.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { MAIN, namesOf, openSmall, packSmall } from '../support/small-library.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const kernelOf = (calls, ...others) => tinyModule([{ name: 'kernel', calls }, ...others]);
const MISSING = {
  _Z3sind: 'the nearest overload is _Z3sinf, sin(float)',
  _Z3sinDv8_f: 'the nearest overload is _Z3sinDv4_f, sin(float vector[4])',
  cos: 'the nearest overload is _Z3cosf, cos(float)',
  _Z6reducef: 'the nearest overload is reduce',
  helper: 'the library has it as internal',
  narrow: 'the library has it only for 32-bit pointers',
  printf: undefined,
};
const hintsIn = (names) => Object.fromEntries(names.map(({ name, hint }) => [name, hint]));

t.test('dropping a call saves what deps says', async (t) => {
  const calls = ['_Z3sinDv4_f', '_Z3cosf', 'reduce'];
  for (const sectionSize of [1, 2]) {
    const small = openSmall(MAIN, { sectionSize });
    const all = small.deps({ for: kernelOf(calls) });
    t.strictSame(namesOf(all.calls).sort(), calls.toSorted());
    for (const { name, callers, savedBytes, savedSectionBytes } of all.calls) {
      const rest = small.deps({ for: kernelOf(calls.filter((call) => call !== name)) });
      const saved = [all.symbolBytes - rest.symbolBytes, all.sectionBytes - rest.sectionBytes];
      t.strictSame([callers, savedBytes, savedSectionBytes], [['kernel'], ...saved], name);
    }
    t.equal(all.calls.at(-1).savedBytes, 0, 'the others need reduce too');
    const neededBytes = all.sections.reduce((sum, section) => sum + section.neededBytes, 0);
    t.equal(neededBytes, all.symbolBytes);
    t.match(
      all.symbols.find(({ name }) => name === '_Z3sinf'),
      { call: '_Z3sinDv4_f', loadedFrom: 0 },
    );
  }
  t.match(openSmall(MAIN, { sectionSize: 2 }).deps({ for: kernelOf(['_Z3sinf']) }).sections[0], {
    definitions: 2,
    neededDefinitions: 1,
  });
});

t.test('deps lists what a link imports', async (t) => {
  const cases = [
    [packSmall().package, kernelOf(['_Z3cosf'], { name: 'reduce' })],
    ...['library.14.bc', 'classes.14.bc'].map((name) => [
      pack(fixture(`programs/${name}`)).package,
      kernelOf(['apply']),
    ]),
  ];
  for (const [bytes, kernel] of cases) {
    const { imported } = link(kernel, { libraries: [bytes], allowMismatch: true });
    const { symbols } = openPackage(bytes).deps({ for: kernel });
    t.strictSame(namesOf(symbols.filter(({ linkage }) => linkage !== 'appending')).sort(), imported.toSorted());
  }
});

t.test('a name that misses is listed with a hint', async (t) => {
  const [small, kernel] = [openSmall(), kernelOf(['_Z3sinf', ...Object.keys(MISSING)])];
  t.strictSame(hintsIn(small.deps({ for: kernel }).missing), MISSING);
  t.strictSame(hintsIn(small.link(kernel).undefined), { ...MISSING, __hardware: undefined });
  t.strictSame(hintsIn(small.link(kernelOf(['helper']), { allowUndefined: ['h*'] }).undefined), { helper: undefined });
  t.throws(() => small.link(kernelOf(['helper']), { noUndefined: true }), { message: /has it as internal/ });
  t.throws(() => small.link(kernelOf([]), { require: ['_Z3sind'] }), { message: /nearest overload is _Z3sinf/ });
  t.throws(() => small.deps('sin(double)'), { message: /nearest overload is _Z3sinf/ });
});

t.test('inspect shows one section, and sorts and groups', async (t) => {
  const names = ['_Z3sinf', '_Z3sind', 'log2_f32', 'log2_v4f32_p1i8', 'log10_f32', '_ZN1a3sinEi'];
  const library = tinyModule(names.map((name, at) => ({ name, calls: Array(4 * at).fill('x') })));
  const opened = openPackage(pack(library, { sectionSize: 4 }).package);
  t.strictSame(namesOf(opened.symbols('', { section: 1 })), names.slice(4));
  t.strictSame(namesOf(opened.symbols('log', { sort: 'bytes' })), names.slice(2, 5).reverse());
  t.match(opened.groups('family', '', { sort: 'name' }), [
    { name: 'log10', definitions: 1 },
    { name: 'log2', definitions: 2, sections: 1 },
    { name: 'sin', definitions: 3, sections: 2 },
  ]);
  t.strictSame(
    opened
      .inspect()
      .largestClosures.map(({ overloads }) => overloads)
      .sort(),
    [1, 2, 3],
  );
  t.throws(() => opened.symbols('', { section: 9 }), { code: 'unknown-section' });
});

t.test('diff gives sizes and reasons, largest first', async (t) => {
  const grown = { _Z3sinf: 3, _Z3cosf: 30, helper: 9 };
  const globals = MAIN.map((it) => (it.name in grown ? { ...it, calls: Array(grown[it.name]).fill('x') } : it));
  const [older, newer] = [openSmall(), openSmall([...globals, { name: 'extra' }])];
  const { changed, added, totals } = older.diff(newer);
  t.match(changed, [
    { name: '_Z3cosf', reasons: ['body'], oldBytes: older.symbols('_Z3cosf')[0].bytes },
    { name: '_Z3sinf', reasons: ['body'] },
    { name: 'reduce', reasons: ['local'], local: 'helper' },
  ]);
  const sizeOf = (opened) => opened.symbols().reduce((sum, { bytes }) => sum + bytes, 0);
  t.strictSame(totals.definitions, { oldBytes: sizeOf(older), bytes: sizeOf(newer) });
  t.strictSame(totals.added, { oldBytes: 0, bytes: added[0].bytes });
});

t.test('the commands', async (t) => {
  const cwd = scratch(t, {
    'p.bifbc': packSmall().package,
    'q.bifbc': packSmall(MAIN.map((it) => (it.name === 'helper' ? { ...it, calls: [] } : it))).package,
    'k.bc': kernelOf(['_Z3cosf', '_Z3sind']),
    'l.bc': kernelOf(['_Z3sinf']),
    w: 'sin',
  });
  const run = (line) => bifpack(line.split(' '), { cwd });
  t.match(run('deps p.bifbc --for k.bc'), {
    status: 0,
    stdout: /cos\(float\) +kernel\n[^]*lacks:\n.*nearest overload/,
  });
  t.match(run('why p.bifbc --for k.bc table'), { status: 0, stdout: /^kernel\n-> _Z3cosf[^]*-> table.*\ndropping/ });
  t.match(run('why p.bifbc --for l.bc 7'), { status: 0, stdout: /entry section/ });
  t.match(run('why p.bifbc --for k.bc _Z3sinf'), { status: 1, stdout: /k.bc does not need/ });
  t.match(run('link k.bc -l p.bifbc -o out.bc'), { status: 0, stderr: /_Z3sind .*nearest overload/ });
  t.match(
    run('diff p.bifbc q.bifbc').stdout,
    /^changed +reduce +\d+ B -> \d+ B: local helper\n[^]*1 changed, 4 unchanged\n$/,
  );
  t.match(run('inspect p.bifbc --section 4 --group linkage').stdout, / 2 +1 +internal\n$/);
  t.equal(run('inspect --html m.html --for k.bc l.bc p.bifbc --workload w').status, 0);
  t.match(readFileSync(join(cwd, 'm.html'), 'utf8'), /"name":"k.bc".*"name":"l.bc".*"name":"list"/);
  for (const line of ['deps p.bifbc', 'deps p.bifbc sin --for k.bc', 'why p.bifbc sin', 'inspect p.bifbc --for k.bc'])
    t.equal(run(line).status, 2, line);
  t.match(run('inspect p.bifbc --for k.bc --html k.bc'), { status: 1, stderr: /also an input/ });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { COMMANDS } from '#internal/commands/index.js';
import { PACK_OPTIONS } from '#internal/commands/shared/pack-options.js';
import { parseWords } from '#internal/options/parse.js';
import { expandWildcards } from '#internal/options/wildcards.js';
import { openPackage, pack } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { bifpack, ROOT, scratch } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const TABLES = {};
for (const [name, load] of Object.entries(COMMANDS)) TABLES[name] = (await load()).default.options;

function parse(line) {
  const [name, ...words] = line.split(' ');
  return parseWords(TABLES[name], words);
}

t.test('pack, batch, a config file and compare take the same options', async (t) => {
  const ONE_JOB = ['inputs', 'output', 'header', 'depfile', 'depfileFormat', 'emitPlan'];
  const shared = Object.keys(TABLES.pack).filter((name) => ![...ONE_JOB, 'json'].includes(name));
  const kindsIn = (table) => shared.map((name) => [name, table[name]?.kind]);
  t.same(shared, Object.keys(PACK_OPTIONS));
  t.same(kindsIn(TABLES.batch), kindsIn(TABLES.pack));
  t.same(kindsIn(TABLES.compare), kindsIn(TABLES.pack));
  const { defaults, jobs } = JSON.parse(readFileSync(join(ROOT, 'dist/batch.schema.json'))).properties;
  t.same(Object.keys(defaults.properties), shared);
  t.same(Object.keys(jobs.items.else.properties), [...ONE_JOB, ...shared]);
});

t.test('and the options give the same package in each', async (t) => {
  const plan = JSON.stringify({
    sections: [
      ['f0', 'wide'],
      ['f1', 'f2'],
    ],
  });
  const cwd = scratch(t, { 'l.bc': library(3), 'w.bc': tinyModule([{ name: 'wide' }]), 'plan.json': plan });
  for (const flags of ['--plan plan.json --size64 w.bc', '--compress --strategy per-function --header-prefix own']) {
    const run = (line) => JSON.parse(bifpack(`${line} ${flags} --json`.split(' '), { cwd }).stdout);
    const { packageBytes } = run('pack l.bc -o p --header h --header-format c');
    run('batch --each l.bc --out-dir out --header-format c');
    t.same(readFileSync(join(cwd, 'out/l.bifbc')), readFileSync(join(cwd, 'p')), flags);
    const headerBytes = readFileSync(join(cwd, 'h')).length;
    t.match(run('compare l.bc --header-format c').strategies.at(-1), { packageBytes, headerBytes }, flags);
  }
});

t.test('words become options', async (t) => {
  for (const [line, values] of [
    ['link -l a.bc k.bc -lb.bc -o=-', { libraries: ['a.bc', 'b.bc'], kernels: ['k.bc'], output: '-' }],
    ['link a.bc -l p b.bc --internalize=false', { libraries: ['p'], kernels: ['a.bc', 'b.bc'], internalize: false }],
    ['link k.bc --library a.bc b.bc -o x', { libraries: ['a.bc', 'b.bc'], kernels: ['k.bc'], output: 'x' }],
    ['link a.bc --require f g b.bc -l p', { require: ['f', 'g'], kernels: ['a.bc', 'b.bc'], libraries: ['p'] }],
    ['compare --section-size 8 1e3 main --csv', { sectionSize: [8, 1000], inputs: ['main'], csv: '' }],
    ['compare --package a b l.bc --csv out', { package: ['a', 'b'], inputs: ['l.bc'], csv: 'out' }],
    ['extract --func sin 007 p.bifbc -o x', { func: ['sin', '007'], file: 'p.bifbc', output: 'x' }],
    ['batch --each a.bc b.bc --out-dir o -j2', { each: ['a.bc', 'b.bc'], outDir: 'o', jobs: 2 }],
    ['deps p help', { file: 'p', names: ['help'] }],
    ['deps -- -p --json', { file: '-p', names: ['--json'] }],
  ])
    t.strictSame(parse(line), values, line);
});

t.test('a path whose role is in doubt is refused', async (t) => {
  for (const [line, message] of [
    ['pack m.bc --size32 a.bc b.bc -o p', /whether b\.bc belongs to --size32/],
    ['link k.bc --library a.bc b.bc --out-dir o', /whether b\.bc belongs to --library/],
    ['compare a.bc --package p b.bc', /whether b\.bc belongs to --package/],
    ['extract p --for a.bc b.bc -o x', /too many arguments, from b\.bc/],
    ['pack m.bc -o --json', /--output needs a value/],
    ['pack m.bc -o p --compress=yes', /--compress is "yes"/],
  ])
    t.throws(() => parse(line), { code: 'usage', message }, line);
});

t.test('each view takes any number of size modules', async (t) => {
  const files = Object.fromEntries(['m', 'a', 'b', 'c'].map((name) => [name, tinyModule([{ name }])]));
  const cwd = scratch(t, files);
  bifpack('pack m --size32 a --size32 b --size64 c -o p'.split(' '), { cwd });
  const namesIn = (pointerSize) =>
    openPackage(join(cwd, 'p'))
      .symbols('', { pointerSize })
      .map(({ name }) => name)
      .sort();
  t.same([namesIn(32).join(''), namesIn(64).join('')], ['abm', 'cm']);
  t.same(readFileSync(join(cwd, 'p')), pack(files.m, { size32: [files.a, files.b], size64: files.c }).package);
});

t.test('for a shell that expands no wildcards, inputs are expanded and patterns are not', async (t) => {
  const folder = scratch(t, { 'b.bc': '', 'a.bc': '', 'w.json': '' });
  const [all, a, b] = ['*.bc', 'a.bc', 'b.bc'].map((name) => join(folder, name));
  const expanded = async (values) => (await expandWildcards(TABLES.link, values), values);
  t.strictSame(await expanded({ kernels: [all, 'c.bc'], allowUndefined: [all], values: join(folder, '?.json') }), {
    kernels: [a, b, 'c.bc'],
    allowUndefined: [all],
    values: join(folder, 'w.json'),
  });
  await t.rejects(expanded({ values: all }), { code: 'usage', message: /matches 2 files/ });
  await t.rejects(expanded({ kernels: [join(folder, '*.o')] }), { code: 'no-match' });
});

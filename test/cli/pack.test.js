import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { BIF_MANAGER, bifpack, execute, filesIn, scratch } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const FILES = {
  'main.bc': tinyModule([{ name: 'f', calls: ['sized'] }, { name: 'g' }]),
  'narrow.bc': tinyModule([{ name: 'sized' }]),
  'wide.bc': tinyModule([{ name: 'sized', calls: ['g'] }]),
  'other.bc': tinyModule([{ name: 'f' }]),
};

t.test('the result goes to stdout, and warnings to stderr', async (t) => {
  const cwd = scratch(t, FILES);
  const words = ['pack', 'main.bc', 'other.bc', '-o', 'out'];
  t.match(bifpack(words, { cwd }), {
    status: 0,
    stdout: /^out: 3 symbols in \d+ sections/,
    stderr: /^warning: main.bc and other.bc define f differently.*\[duplicate-definition\]\n$/,
  });
  t.match(JSON.parse(bifpack([...words, '--json'], { cwd }).stdout), {
    ...pack([FILES['main.bc'], FILES['other.bc']]).summary,
    warnings: [{ code: 'duplicate-definition', symbol: 'f' }],
  });
});

t.test("bif-manager takes upstream's arguments", async (t) => {
  const cwd = scratch(t, FILES);
  const manage = (...words) => execute(process.execPath, [BIF_MANAGER, ...words], { cwd });
  t.same(manage('main.bc', 'narrow.bc', 'wide.bc', 'out', 'out.h', '--strategy', 'sequential'), {
    status: 0,
    stdout: '',
    stderr: '',
  });
  const expected = pack(FILES['main.bc'], {
    size32: FILES['narrow.bc'],
    size64: FILES['wide.bc'],
    strategy: 'sequential',
  });
  t.same(readFileSync(join(cwd, 'out')), expected.package);
  t.equal(readFileSync(join(cwd, 'out.h'), 'utf8'), expected.header);
  t.match(manage('main.bc', 'narrow.bc', 'wide.bc', 'out'), { status: 2, stderr: /^bif-manager: error: .*\n$/ });
  t.match(manage('absent.bc', 'narrow.bc', 'wide.bc', 'out', 'out.h'), { status: 1, stderr: /absent.bc/ });
});

t.test('wrong usage exits with 2, names the fault and writes nothing', async (t) => {
  const cwd = scratch(t, FILES);
  const before = filesIn(cwd);
  for (const [line, cause] of [
    ['', /command/],
    ['pak main.bc', /pack/],
    ['pack -o out', /<inputs>/],
    ['pack main.bc', /output/],
    ['pack main.bc -o', /output/],
    ['pack main.bc -o out --header', /header/],
    ['pack main.bc -o out -o again', /more than once/],
    ['pack main.bc -o out --frobnicate', /frobnicate/],
    ['pack main.bc -o out --header-format rust', /rust.*igc-graph/],
    ['pack main.bc -o out --strategy sequential --section-size many', /section-size/],
    ['pack main.bc -o out --strategy sequential --section-size', /section-size/],
    ['pack main.bc -o out --strategy sequential --section-size 0', /section-size is 0/],
  ]) {
    const result = bifpack(line.split(' ').filter(Boolean), { cwd });
    t.match(result, { status: 2, stdout: /^$/, stderr: /^bifpack: error: .*\n$/ }, line);
    t.match(result.stderr, cause, line);
  }
  t.same(filesIn(cwd), before);
});

t.test('an error in a list names the list and the line', async (t) => {
  const cwd = scratch(t, { ...FILES, list: '# the modules\r\n\r\nmain.bc\r\nnarrow.bc absent.bc\r\n' });
  t.match(bifpack(['pack', '@list', '-o', 'out'], { cwd }), {
    status: 1,
    stderr: /error: list: line 4: absent\.bc: cannot read it/,
  });
});

t.test('verify takes many packages, and a damaged one stops no other', async (t) => {
  const whole = pack(FILES['main.bc']).package;
  const cwd = scratch(t, { cut: whole.subarray(0, -9), whole });
  const run = (line) => bifpack(line.split(' '), { cwd });
  t.match(run('verify cut whole'), { status: 1, stdout: /^whole: ok /m, stderr: /error: cut: / });
  t.match(JSON.parse(run('verify cut whole --json').stdout), [
    { file: 'cut', ok: false, problems: [{ code: 'damaged-package' }] },
    { file: 'whole', ok: true },
  ]);
  t.equal(run('verify whole whole').status, 0);
  t.equal(run('verify whole cut --header h').status, 2);
});

t.test("a depfile for CMake takes a path that Make's does not", async (t) => {
  const cwd = scratch(t, { '5%.bc': FILES['main.bc'] });
  const run = (...flags) => bifpack(['pack', '5%.bc', '-o', 'p', '--depfile', 'd', ...flags], { cwd }).status;
  t.same([run(), run('--depfile-format', 'cmake')], [1, 0]);
});

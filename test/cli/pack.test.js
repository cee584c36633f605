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

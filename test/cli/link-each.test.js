import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, pack } from '../../dist/index.js';
import { bifpack, filesIn, ROOT, sabotaged, scratch, startBifpack } from '../support/cli.js';
import { fixturePath } from '../support/fixtures.js';

const FILES = {
  'lib.bifbc': pack(join(ROOT, 'examples/sample/builtins.14.bc')).package,
  'a.bc': readFileSync(join(ROOT, 'examples/sample/kernel.14.bc')),
  'deep/b.bc': readFileSync(fixturePath('kernels/reduce.14.bc')),
  'bad.bc': 'no bitcode',
};
const linkAll = (cwd, ...words) => bifpack(['link', ...words, '--library', 'lib.bifbc'], { cwd });

function alone(name, options) {
  const { bitcode } = link(FILES[name], { libraries: [FILES['lib.bifbc']], ...options });
  return Buffer.from(bitcode).toString('latin1');
}

t.test('each kernel comes out as it does alone', async (t) => {
  const cwd = scratch(t, { ...FILES, list: 'deep/b.bc\r\n' });
  const { status, stdout } = linkAll(cwd, 'a.bc', '@list', '--out-dir', 'new/out', '--internalize', '--flags', 'vc');
  t.equal(status, 0);
  t.match(stdout, /^new\/out\/a.bc: [1-9]\d* definitions imported.*\nnew\/out\/b.bc: /);
  const options = { internalize: true, flags: 'vc' };
  t.strictSame(filesIn(join(cwd, 'new/out')), { 'a.bc': alone('a.bc', options), 'b.bc': alone('deep/b.bc', options) });
});

t.test('one that fails stops no other, and loses no earlier output', async (t) => {
  const cwd = scratch(t, { ...FILES, 'out/bad.bc': 'earlier' });
  const { status, stdout, stderr } = linkAll(cwd, 'bad.bc', 'missing.bc', 'a.bc', '--out-dir', 'out', '--json');
  t.equal(status, 1);
  t.match(stderr, /error: bad.bc was not linked: .*\n.*error: missing.bc was not linked: /);
  t.match(JSON.parse(stdout), [
    { kernel: 'bad.bc', error: { code: /./, file: 'bad.bc' } },
    { kernel: 'missing.bc', error: { code: 'cannot-read' } },
    { kernel: 'a.bc', output: 'out/a.bc', imported: [/./] },
  ]);
  t.strictSame(filesIn(join(cwd, 'out')), { 'a.bc': alone('a.bc'), 'bad.bc': 'earlier' });
});

t.test('no output replaces an input', async (t) => {
  const cwd = scratch(t, { ...FILES, 'deep/lib.bifbc': FILES['a.bc'] });
  const { status, stderr } = linkAll(cwd, 'a.bc', 'deep/lib.bifbc', 'deep/b.bc', '--out-dir', '.');
  t.equal(status, 1);
  t.equal(stderr.match(/this output is also an input/g).length, 2);
  for (const name of ['a.bc', 'lib.bifbc']) t.ok(readFileSync(join(cwd, name)).equals(FILES[name]), name);
  t.equal(readFileSync(join(cwd, 'b.bc'), 'latin1'), alone('deep/b.bc'));
});

t.test('nor a later kernel, through a link', async (t) => {
  const cwd = scratch(t, { ...FILES, 'out/a.bc': FILES['deep/b.bc'] });
  symlinkSync('out/a.bc', join(cwd, 'later.bc'));
  t.match(linkAll(cwd, 'a.bc', 'later.bc', '--out-dir', 'out'), { status: 1, stderr: /a\.bc: this output is also/ });
  t.ok(readFileSync(join(cwd, 'later.bc')).equals(FILES['deep/b.bc']));
});

t.test('wrong usage links nothing', async (t) => {
  const cwd = scratch(t, FILES);
  const causes = {
    'a.bc deep/a.bc --out-dir out': /a.bc and deep\/a.bc have one file name/,
    '- --out-dir out': /stdin, which has no file name/,
    'a.bc deep/b.bc -o out': /there are 2 kernels/,
    'a.bc -o out --out-dir out': /not both/,
    'a.bc': /needs --output, or --out-dir/,
  };
  for (const [words, stderr] of Object.entries(causes))
    t.match(linkAll(cwd, ...words.split(' ')), { status: 2, stderr });
  t.match(bifpack(['link', 'a.bc', '-l', 'bad.bc', '--out-dir', 'out'], { cwd }), { status: 1, stderr: /bad.bc/ });
  t.notOk(existsSync(join(cwd, 'out')));
});

t.test('a signal ends the run between two kernels, whenever it comes', async (t) => {
  const names = Array.from({ length: 20 }, (_, at) => `${at}.bc`);
  for (const signal of ['SIGINT', 'SIGINT+1', 'SIGINT+2', 'SIGINT+3']) {
    const cwd = scratch(t, { ...FILES, ...Object.fromEntries(names.map((name) => [name, FILES['a.bc']])) });
    const env = sabotaged('renameSync', 1, signal);
    const child = startBifpack(['link', ...names, '--library', 'lib.bifbc', '--out-dir', 'out'], { cwd, env });
    t.equal((await child.ended).signal, 'SIGINT', signal);
    const written = Object.values(filesIn(join(cwd, 'out')));
    t.ok(written.length < names.length);
    t.strictSame([...new Set(written)], [alone('a.bc')]);
  }
});

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { library, project } from '../support/batch.js';
import { bifpack, PLAIN_ENV, sabotaged, startBifpack } from '../support/cli.js';

const BATCH = ['batch', 'batch.json', '--jobs', '1'];

t.test('plain lines, a summary that names what failed, and exit 1', async (t) => {
  const { cwd } = project(t, undefined, { 'a.bc': 'text' });
  const { status, stdout, stderr } = bifpack(BATCH, { cwd });
  t.same([status, stdout], [1, '2 packed, 1 failed\n']);
  t.match(stderr.split('\n'), [
    /^\[1\/3\] out\/b.bifbc: \d+ sections/,
    /^\[2\/3\] out\/c.bifbc/,
    /^\[3\/3\] out\/a.bifbc: failed$/,
    /^bifpack: error: out\/a.bifbc was not packed: a.bc: this is text/,
  ]);
  t.match(JSON.parse(bifpack([...BATCH, '--json'], { cwd }).stdout), {
    ok: false,
    jobs: [{ output: 'out/a.bifbc', error: { code: 'not-bitcode' } }, { status: 'skipped' }, { status: 'skipped' }],
  });
});

t.test('a terminal gets a bar', async (t) => {
  const { cwd, path } = project(t, undefined, { 'tty.cjs': 'process.stderr.isTTY = true;' });
  const env = { ...PLAIN_ENV, TERM: 'xterm', NODE_OPTIONS: `--require ${JSON.stringify(path('tty.cjs'))}` };
  const { stdout, stderr } = bifpack(BATCH, { cwd, env });
  t.equal(stdout, '3 packed\n');
  t.match(stderr, /█+░+ 1\/3 jobs/);
  t.notMatch(stderr, 'sections');
});

t.test("--each takes pack's flags, and a config file does not", async (t) => {
  const { cwd, path } = project(t, undefined, { '@odd.bc': library(2) });
  const flags = ['--strategy', 'sequential', '--section-size', '1'];
  t.equal(bifpack(['batch', '--each', '*.bc', '--out-dir', 'out', ...flags], { cwd }).stdout, '4 packed\n');
  t.same(readFileSync(path('out/c.bifbc')), pack(library(10), { strategy: 'sequential', sectionSize: 1 }).package);
  for (const words of [[], ['batch.json', ...flags], ['batch.json', '--each', '*.bc'], ['--each', '*.bc']]) {
    t.match(bifpack(['batch', ...words], { cwd }), { status: 2, stderr: /--each/ }, words.join(' '));
  }
});

t.test('after a kill every output is whole or absent, and the next run does the rest', async (t) => {
  // Each job renames its header, its package and its cache entry.
  for (const nth of [4, 5, 6]) {
    const { cwd, path, statuses } = project(t);
    t.equal((await startBifpack(BATCH, { cwd, env: sabotaged('renameSync', nth, 'SIGKILL') }).ended).signal, 'SIGKILL');
    const isWhole = () => readFileSync(path('out/c.bifbc')).equals(pack(library(10)).package);
    t.equal(existsSync(path('out/c.bifbc')) && isWhole(), nth === 6);
    t.equal(await statuses(), 'packed skipped packed');
    t.ok(isWhole());
  }
});

t.test('Ctrl-C lets a write finish, and then ends the run by that signal', async (t) => {
  const { cwd, path, statuses } = project(t);
  const ended = await startBifpack(BATCH, { cwd, env: sabotaged('renameSync', 2, 'SIGINT') }).ended;
  // The worker's news of that job may come before the signal does.
  t.match(ended, { signal: 'SIGINT', stdout: /^$/, stderr: /^(\[1\/3\] .*\n)?$/ });
  t.same(readdirSync(path('out')).sort(), ['b.bifbc', 'b.h']);
  t.match(await statuses(), /^packed \w+ packed$/);
});
t.test('--dry-run, --force and --keep-folders', async (t) => {
  const { cwd, path } = project(t, undefined, { 'in/x/a.bc': library(1) });
  const each = (...more) =>
    bifpack(['batch', '--each', 'in/**/*.bc', '--out-dir', 'out', '--keep-folders', ...more], { cwd });
  t.match(each('--dry-run'), { status: 0, stdout: 'out/x/a.bifbc: the cache has no entry for it\n1 to pack\n' });
  t.notOk(existsSync(path('out')));
  t.same(
    [each(), each('--dry-run'), each('--force')].map(({ stdout }) => stdout),
    ['1 packed\n', '1 up to date\n', '1 packed\n'],
  );
});

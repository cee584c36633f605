import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { execute, ROOT, scratch } from '../support/cli.js';

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
const COMMANDS = join(ROOT, 'dist/commands');
const [LIBRARY, KERNEL] = ['builtins', 'kernel'].map((name) => join(ROOT, `examples/sample/${name}.14.bc`));
const node = (...words) => execute(process.execPath, words, { cwd: ROOT });

t.test('--version', async (t) => {
  for (const program of ['bifpack.js', 'bif-manager.js'])
    t.match(node(join(COMMANDS, program), '--version'), { status: 0, stdout: `${version}\n`, stderr: /^$/ });
});

t.test("a command runs from the build's bytecode, and as well without it", async (t) => {
  const folder = scratch(t, {});
  cpSync(COMMANDS, folder, { recursive: true });
  const link = (name) => {
    const report = 'console.log(require(process.argv[1]).script.cachedDataRejected)';
    const { stdout } = node(
      '-e',
      report,
      join(folder, 'bifpack.js'),
      'link',
      KERNEL,
      '-l',
      LIBRARY,
      '-o',
      join(folder, name),
    );
    return { isRejected: stdout.split('\n')[0], bitcode: readFileSync(join(folder, name)) };
  };
  const cached = link('first.bc');
  t.equal(cached.isRejected, 'false');
  for (const name of readdirSync(folder)) if (name.endsWith('.cache')) writeFileSync(join(folder, name), 'rubbish');
  t.strictSame(link('second.bc'), { ...cached, isRejected: 'true' });
});

t.test("importing the API loads none of Node's slow modules", async (t) => {
  const { stdout } = node(
    '-e',
    "require('bifpack'); const loaded = process.moduleLoadList.join(); console.log(loaded)",
  );
  t.match(stdout, /NativeModule fs\b/);
  t.notMatch(stdout, /NativeModule (zlib|stream|crypto|child_process|worker_threads)(,|\n)/);
});

t.test('an error that nothing catches is shown with a short line of the bundle', async (t) => {
  const { stderr } = node('-e', "require('bifpack').pack('no-such.bc')");
  t.match(stderr, /no-such\.bc/);
  t.ok(stderr.length < 4000);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { bifpack, execute, ROOT, scratch } from '../support/cli.js';
import { CONSUMER_FILES } from '../support/consumer.js';

const STANDALONE = readFileSync(join(ROOT, 'dist/bifpack.mjs'), 'utf8');

t.test('bifpack.mjs alone does what the installed command does', async (t) => {
  const [cwd, twin] = [scratch(t, { ...CONSUMER_FILES, 'bifpack.mjs': STANDALONE }), scratch(t, CONSUMER_FILES)];
  for (const [line, status] of [
    ['--help', 0],
    ['pack lib.bc -o lib.bifbc', 0],
    ['batch --each lib.bc --out-dir out --json', 0],
    ['link kernel.bc --library out/lib.bifbc -o linked.bc', 0],
    ['inspect lib.bifbc', 0],
    ['pack absent.bc -o x', 1],
    ['pack --frobnicate', 2],
  ]) {
    const words = line.split(' ');
    t.same(
      execute(process.execPath, ['bifpack.mjs', ...words], { cwd }),
      { ...bifpack(words, { cwd: twin }), status },
      line,
    );
  }
});

t.test('it carries the licences of what it includes', async (t) => {
  for (const name of ['yargs (MIT)', '@assemblyscript/loader']) t.ok(STANDALONE.includes(`\n${name}`), name);
});

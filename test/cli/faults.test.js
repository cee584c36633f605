// Whatever goes wrong while a pack writes, every output is the old one or the new one.
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { pack, packToFiles } from '../../dist/index.js';
import { bifpack, bifpackUnder, filesIn, sabotaged, scratch, startBifpack } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';

const NOBODY = 65534;
const [OLD, NEW] = ['programs/library.14.bc', 'programs/classes.14.bc'].map((name) => fixture(name).bytes);
const [OLD_PACK, NEW_PACK] = [pack(OLD), pack(NEW)];
const FILES = { 'old.bc': OLD, 'new.bc': NEW, out: OLD_PACK.package, 'out.h': OLD_PACK.header };
const packWords = (input = 'new.bc') => ['pack', input, '-o', 'out', '--header', 'out.h'];

/** Both outputs are whole, and `verify` objects exactly if they are from different runs. */
function assertWhole(t, cwd) {
  const packs = [OLD_PACK, NEW_PACK];
  const packageAge = packs.findIndex((packed) => readFileSync(join(cwd, 'out')).equals(packed.package));
  const headerAge = packs.findIndex((packed) => readFileSync(join(cwd, 'out.h'), 'utf8') === packed.header);
  t.ok(packageAge >= 0 && headerAge >= 0);
  t.equal(bifpack(['verify', 'out', '--header', 'out.h'], { cwd }).status, packageAge === headerAge ? 0 : 1);
}

t.test('a full disk', async (t) => {
  const cwd = scratch(t, FILES);
  const before = filesIn(cwd);
  for (const nth of [1, 2]) {
    const result = bifpack(packWords(), { cwd, env: sabotaged('writeFileSync', nth, 'ENOSPC') });
    t.match(result, { status: 1, stderr: /^bifpack: error: out(\.h)?: cannot write it: no space left on device\n$/ });
  }
  t.match(bifpackUnder('-f 16', packWords(), { cwd }), { status: 1, stderr: /cannot write it: file too large/ });
  t.same(filesIn(cwd), before);
});

t.test('an output that cannot be a file', async (t) => {
  const cwd = scratch(t, FILES);
  const before = filesIn(cwd);
  for (const header of ['absent/out.h', 'old.bc/out.h', '.', 'absent/']) {
    const result = bifpack(['pack', 'new.bc', '-o', 'out', '--header', header], { cwd });
    t.match(result, { status: 1, stderr: `${header}: cannot write it` });
  }
  t.same(filesIn(cwd), before);
});

t.test('an unwritable folder', async (t) => {
  const folder = scratch(t, FILES);
  const before = filesIn(folder);
  // Nothing is unwritable to root.
  const isRoot = process.geteuid() === 0;
  chmodSync(folder, 0o555);
  if (isRoot) process.seteuid(NOBODY);
  try {
    const job = { inputs: [join(folder, 'new.bc')], output: join(folder, 'out') };
    t.throws(() => packToFiles(job), { code: 'cannot-write', message: /permission denied/ });
  } finally {
    if (isRoot) process.seteuid(0);
    chmodSync(folder, 0o700);
  }
  t.same(filesIn(folder), before);
});

t.test('a kill at each step of writing', async (t) => {
  for (const call of ['writeFileSync', 'renameSync']) {
    for (const nth of [1, 2]) {
      const cwd = scratch(t, FILES);
      t.equal((await startBifpack(packWords(), { cwd, env: sabotaged(call, nth, 'SIGKILL') }).ended).signal, 'SIGKILL');
      assertWhole(t, cwd);
      t.same(readFileSync(join(cwd, 'out')), OLD_PACK.package, 'a build still sees the package as stale');
    }
  }
});

t.test('an output that is an input, under any name', async (t) => {
  const cwd = scratch(t, { ...FILES, list: 'new.bc' });
  symlinkSync('new.bc', join(cwd, 'soft'));
  linkSync(join(cwd, 'new.bc'), join(cwd, 'hard'));
  const before = filesIn(cwd);
  for (const output of ['new.bc', './new.bc', 'soft', 'hard', 'list', 'old.bc']) {
    const result = bifpack(['pack', '@list', '--size32', 'old.bc', '-o', output], { cwd });
    t.match(result, { status: 1, stderr: /also an input/ }, output);
  }
  t.match(bifpack(['pack', 'new.bc', '-o', 'x', '--header', './x'], { cwd }), { status: 1, stderr: /two outputs/ });
  t.same(filesIn(cwd), before);
});

t.test('an output that is a link is written through', async (t) => {
  const cwd = scratch(t, FILES);
  symlinkSync('out', join(cwd, 'soft'));
  t.equal(bifpack(['pack', 'new.bc', '-o', 'soft'], { cwd }).status, 0);
  t.ok(lstatSync(join(cwd, 'soft')).isSymbolicLink());
  t.same(readFileSync(join(cwd, 'out')), NEW_PACK.package);
});

t.test('several runs on one output', async (t) => {
  const cwd = scratch(t, FILES);
  const runs = ['new.bc', 'old.bc', 'new.bc', 'old.bc'].map((input) => startBifpack(packWords(input), { cwd }).ended);
  for (const { status } of await Promise.all(runs)) t.equal(status, 0);
  assertWhole(t, cwd);
  t.same(readdirSync(cwd).sort(), Object.keys(FILES).sort());
});

t.test('a closed pipe', async (t) => {
  const cwd = scratch(t, FILES);
  const child = startBifpack([...packWords(), '--json', '--header-format', 'igc'], { cwd });
  child.stdout.destroy();
  const { status, stderr } = await child.ended;
  t.equal(status, 0);
  t.notMatch(stderr, /error/i);
  t.same(readFileSync(join(cwd, 'out')), NEW_PACK.package);
});

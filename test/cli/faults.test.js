// Whatever goes wrong while a pack writes, every output is the old one or the new one.
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { withFiles } from '#internal/files/files.js';
import { read } from '#internal/base/byte-source.js';
import { pack, packToFiles } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { bifpack, bifpackUnder, execute, filesIn, ROOT, sabotaged, scratch, startBifpack } from '../support/cli.js';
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
  symlinkSync('further', join(cwd, 'dangling'));
  symlinkSync('unmade', join(cwd, 'further'));
  t.equal(bifpack(['pack', 'new.bc', '-o', 'dangling'], { cwd }).status, 0);
  t.same(readFileSync(join(cwd, 'unmade')), NEW_PACK.package, 'even to a file that is not there yet');
});

t.test('a signal that can be caught leaves new outputs that agree, and no temporary file', async (t) => {
  const calling = (name) =>
    `import('${ROOT}dist/index.js').then((api) => api.${name}({ inputs: ['new.bc'], output: 'out', header: 'out.h' }))`;
  const expected = { ...FILES, out: NEW_PACK.package, 'out.h': NEW_PACK.header };
  const assertNew = (cwd, what) => t.same(filesIn(cwd), filesIn(scratch(t, expected)), what);
  for (const [call, nth, signal] of [
    ['writeFileSync', 1, 'SIGINT'],
    ['renameSync', 1, 'SIGHUP'],
    ['renameSync', 2, 'SIGTERM'],
  ]) {
    const cwd = scratch(t, FILES);
    t.equal((await startBifpack(packWords(), { cwd, env: sabotaged(call, nth, signal) }).ended).signal, signal);
    assertNew(cwd, signal);
  }
  for (const name of ['packToFiles', 'packToFilesAsync']) {
    const cwd = scratch(t, FILES);
    const env = sabotaged('renameSync', 2, 'SIGTERM');
    const { status } = execute(process.execPath, ['-e', calling(name)], { cwd, env });
    t.equal(status, name === 'packToFiles' ? 0 : null, 'only the event loop can pass the signal on');
    assertNew(cwd, name);
  }
});

t.test("a second run between a run's renames leaves outputs that agree", async (t) => {
  const cwd = scratch(t, FILES);
  const env = sabotaged('renameSync', 2, `RUN ${packWords('old.bc').join(' ')} --strategy per-function`);
  const { status, stderr } = bifpack(packWords(), { cwd, env });
  t.equal(status, 0, stderr);
  t.equal(bifpack(['verify', 'out', '--header', 'out.h'], { cwd }).status, 0);
  t.same(readdirSync(cwd).sort(), Object.keys(FILES).sort());
});

t.test('an input that is replaced is read as it was, and one that is written to is refused', async (t) => {
  const large = library(20_000);
  const cwd = scratch(t, { first: large, second: large, other: OLD });
  const [first, second] = ['first', 'second'].map((name) => join(cwd, name));
  utimesSync(second, 1, 1);
  withFiles((files) => {
    const opened = [first, second].map((path) => files.open(path, path));
    renameSync(join(cwd, 'other'), first);
    writeFileSync(second, Buffer.alloc(large.length));
    t.ok(read(opened[0]).equals(large));
    t.throws(() => read(opened[1]), { code: 'changed' });
  });
});

t.test('no command overwrites a file that it reads, and text replaces no library', async (t) => {
  const texts = {
    list: 'new.bc',
    's.mjs': 'export default () => [];',
    'v.json': '{}',
    calls: 'main',
    'text.ll': '; IR',
  };
  const cwd = scratch(t, { ...FILES, ...texts });
  const before = filesIn(cwd);
  for (const line of [
    'compare --csv old.bc new.bc',
    'compare --csv text.ll new.bc',
    'compare new.bc --html out',
    'compare @list --csv list',
    'compare new.bc --strategy s.mjs --html s.mjs',
    'compare new.bc --workload calls --csv calls',
    'workload -o old.bc new.bc',
    'workload @list -o list',
    'pack new.bc -o x --header old.bc',
    'pack new.bc -o x --emit-plan out',
    'link old.bc -l @list -o list',
    'extract new.bc --for old.bc -o old.bc',
    'flags new.bc --values v.json -o v.json',
    'accuracy new.bc --table v.json -o v.json',
  ]) {
    t.match(bifpack(line.split(' '), { cwd }), { status: 1, stderr: /also an input/ }, line);
  }
  t.same(filesIn(cwd), before);
});

t.test("unpack removes an earlier package's further sections, and nothing else", async (t) => {
  const packed = (strategy) => pack(library(10), { strategy }).package;
  const cwd = scratch(t, { many: packed('per-function'), few: packed('sequential'), 'd/99.bc': OLD, 'd/notes': '' });
  t.match(bifpack(['unpack', 'many', '-o', 'd'], { cwd }), { stdout: 'd: 12 sections\n', stderr: /^$/ });
  t.match(bifpack(['unpack', 'few', '-o', 'd'], { cwd }), { status: 0, stderr: /removed 9 further sections/ });
  t.same(readdirSync(join(cwd, 'd')).sort(), ['0.bc', '1.bc', '2.bc', '99.bc', 'notes']);
});

t.test('several runs on one output', async (t) => {
  const cwd = scratch(t, FILES);
  const runs = ['new.bc', 'old.bc', 'new.bc', 'old.bc'].map((input) => startBifpack(packWords(input), { cwd }).ended);
  for (const { status } of await Promise.all(runs)) t.equal(status, 0);
  t.equal(bifpack(['verify', 'out', '--header', 'out.h'], { cwd }).status, 0);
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

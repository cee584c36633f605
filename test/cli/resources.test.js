// What a run holds on to, and what it puts back.
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { read } from '#internal/base/byte-source.js';
import { withFiles } from '#internal/files/files.js';
import { bifpack, bifpackUnder, filesIn, sabotaged, scratch } from '../support/cli.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const LARGE = 300_000;

t.test('many large inputs need few descriptors', async (t) => {
  const names = Array.from({ length: 80 }, (_, at) => `m${at}.bc`);
  const cwd = scratch(
    t,
    Object.fromEntries(names.map((name) => [name, tinyModule([{ name: name.padEnd(LARGE, 'x') }])])),
  );
  t.ok(readFileSync(join(cwd, names[0])).length >= LARGE);
  t.match(bifpackUnder('-n 64', ['pack', ...names, '-o', 'p'], { cwd }), { status: 0, stdout: /80 symbols/ });
});

t.test('an input without a descriptor is never read from the file that replaced it', async (t) => {
  const cwd = scratch(t, { input: Buffer.alloc(LARGE, 1) });
  withFiles((files) => {
    const sources = Array.from({ length: 20 }, () => files.bytes(join(cwd, 'input'), ''));
    t.equal(read(sources.at(-1))[LARGE - 1], 1);
    writeFileSync(join(cwd, 'other'), Buffer.alloc(LARGE, 2));
    renameSync(join(cwd, 'other'), join(cwd, 'input'));
    t.equal(read(sources[0])[0], 1);
    t.throws(() => read(sources.at(-1)), { code: 'changed', message: /was replaced/ });
  });
});

t.test('when a later output cannot be renamed, the earlier ones are put back', async (t) => {
  const cwd = scratch(t, { 'in.bc': tinyModule([{ name: 'f' }]), p: 'old package', 'p.h': 'old header' });
  const before = filesIn(cwd);
  for (const nth of [1, 2, 3]) {
    const words = ['pack', 'in.bc', '-o', 'p', '--header', 'p.h', '--depfile', 'p.d'];
    t.match(bifpack(words, { cwd, env: sabotaged('renameSync', nth, 'EPERM') }), { status: 1, stderr: /cannot write/ });
    t.strictSame(filesIn(cwd), before, `rename ${nth}`);
  }
});

t.test('outputs that differ only in case are refused', async (t) => {
  const cwd = scratch(t, { 'in.bc': tinyModule([{ name: 'f' }]) });
  t.match(bifpack(['pack', 'in.bc', '-o', 'Out', '--header', 'out'], { cwd }), {
    status: 1,
    stderr: /on some systems this output is the same file as/,
  });
  t.same(readdirSync(cwd), ['in.bc']);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { bifpack, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';

const { bytes } = fixture('records/types.14.bc');

t.test('a depfile lists every input and list once, escaped', async (t) => {
  const cwd = scratch(t, { 'a b.bc': bytes, '#$:.bc': bytes, 's.bc': bytes, list: '#$:.bc\na b.bc\n' });
  const words = ['a b.bc', '@list', '--size32', 's.bc', '--size64', 's.bc', '-o', 'o ut', '--depfile', 'out.d'];
  t.equal(bifpack(['pack', ...words], { cwd }).status, 0);
  t.equal(
    readFileSync(join(cwd, 'out.d'), 'utf8'),
    'o\\ ut: \\\n  list \\\n  a\\ b.bc \\\n  \\#$$\\:.bc \\\n  s.bc\nlist:\na\\ b.bc:\n\\#$$\\:.bc:\ns.bc:\n',
  );
});

t.test('a depfile is guarded like any output', async (t) => {
  const cwd = scratch(t, { 'in.bc': bytes, 'line\nbreak.bc': bytes });
  const packWith = (input, depfile) => bifpack(['pack', input, '-o', 'out', '--depfile', depfile], { cwd });
  t.match(packWith('in.bc', 'in.bc'), { status: 1, stderr: /also an input/ });
  t.match(packWith('in.bc', 'out'), { status: 1, stderr: /two outputs/ });
  t.match(packWith('line\nbreak.bc', 'out.d'), { status: 1, stderr: /line\\0Abreak.bc: a depfile cannot name/ });
  t.same(readdirSync(cwd).sort(), ['in.bc', 'line\nbreak.bc']);
});

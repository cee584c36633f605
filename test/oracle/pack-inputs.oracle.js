// Inputs as LLVM's own tools write them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { assemble, run, verify } from '../support/llvm.js';
import { sectionsOf } from '../support/sections.js';

const TEXTS = {
  short: 'declare void @g()\ndefine void @f() { call void @g() ret void }',
  'a name of more than sixteen bytes': 'define void @g() { ret void }',
};
const MODULES = Object.fromEntries(Object.entries(TEXTS).map(([name, text]) => [`${name}.bc`, assemble(text, 16)]));
const expected = pack(Object.values(MODULES)).package;

for (const [tool, version, ...flags] of [
  ['llvm-ar', 16, '--format=gnu'],
  ['llvm-ar', 16, '--format=bsd'],
  ['llvm-ar', 16, '--format=darwin'],
  ['ar', undefined],
]) {
  t.test(`an archive by ${[tool, ...flags].join(' ')} packs as its members do`, async (t) => {
    const cwd = scratch(t, { ...MODULES, 'not bitcode at all.txt': 'odd' });
    run(tool, version, [...flags, 'rc', 'lib.a', ...Object.keys(MODULES)], { cwd });
    t.same(pack(join(cwd, 'lib.a')).package, expected);
    run(tool, version, [...flags, 'q', 'lib.a', 'not bitcode at all.txt'], { cwd });
    t.throws(() => pack(join(cwd, 'lib.a')), { code: 'not-bitcode', message: /lib\.a\(not bitcode at all\.txt\)/ });
  });
}

t.test('a thin archive is refused by name', async (t) => {
  const cwd = scratch(t, MODULES);
  run('llvm-ar', 16, ['rcT', 'lib.a', 'short.bc'], { cwd });
  t.throws(() => pack(join(cwd, 'lib.a')), { code: 'not-bitcode', message: /thin archive/ });
});

t.test("Darwin's wrapper header is taken off", async (t) => {
  const wrapped = assemble(`target triple = "arm64-apple-macosx13.0"\n${TEXTS.short}`, 16);
  t.equal(wrapped.toString('hex', 0, 4), 'dec0170b');
  const { package: bytes } = pack(wrapped);
  t.same(bytes, pack(wrapped.subarray(20, 20 + wrapped.readUInt32LE(12))).package);
  for (const section of sectionsOf(bytes)) t.equal(verify(section, 16), '');
});

t.test('textual IR goes through llvm-as', async (t) => {
  const files = Object.fromEntries(Object.entries(TEXTS).map(([name, text]) => [`${name}.ll`, text]));
  const cwd = scratch(t, { ...files, 'bad.ll': '\ndefine oops' });
  const packWith = (...words) => bifpack(['pack', ...words, '-o', 'out'], { cwd });
  t.equal(packWith(...Object.keys(files), '--llvm-as', 'llvm-as-16').status, 0);
  t.same(readFileSync(join(cwd, 'out')), expected);
  t.match(packWith('bad.ll', '--llvm-as', 'llvm-as-16'), {
    status: 1,
    stderr: /^bifpack: error: bad.ll: .* line 2:.*\n$/,
  });
});

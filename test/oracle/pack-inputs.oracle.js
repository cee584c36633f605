// Inputs as LLVM's own tools write them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { openPackage, pack } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { assemble, disassemble, run, verify } from '../support/llvm.js';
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
    const { package: bytes, warnings } = pack(join(cwd, 'lib.a'));
    t.same(bytes, expected);
    t.match(warnings, [{ code: 'skipped-member', message: /lib\.a\(not bitcode at all\.txt\)/ }]);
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

t.test('textual IR may have a byte-order mark, or come from stdin', async (t) => {
  const cwd = scratch(t, { 'marked.ll': `\ufeff${TEXTS.short}` });
  for (const input of ['marked.ll', '-']) {
    const words = ['pack', input, '-o', '-', '--llvm-as', 'llvm-as-16'];
    const { stdout } = bifpack(words, { cwd, input: Buffer.from(TEXTS.short), encoding: 'buffer' });
    t.same(stdout, pack(MODULES['short.bc']).package, input);
  }
});

t.test('a module that is written to a .ll file goes through llvm-dis', async (t) => {
  const cwd = scratch(t, { 'k.bc': MODULES['short.bc'], lib: expected });
  for (const line of ['link k.bc -l lib', 'extract lib --func f', 'flags k.bc', 'accuracy k.bc']) {
    const writing = (...words) => bifpack([...line.split(' '), '-o', ...words], { cwd });
    writing('out.bc');
    t.equal(writing('out.ll', '--llvm-as', 'llvm-as-16').status, 0);
    t.equal(readFileSync(join(cwd, 'out.ll'), 'latin1'), disassemble(readFileSync(join(cwd, 'out.bc')), 16), line);
    t.match(writing('no.ll', '--llvm-dis', 'absent'), { status: 1, stderr: /needs LLVM's disassembler/ });
  }
  t.match(bifpack(['pack', 'k.bc', '-o', 'no.ll'], { cwd }), { status: 2, stderr: /no textual form/ });
  t.throws(() => readFileSync(join(cwd, 'no.ll')), { code: 'ENOENT' });
});

for (const release of [14, 22]) {
  t.test(`LLVM ${release}'s containers are named, and the remedy works`, async (t) => {
    const cwd = scratch(t, { 'f.c': 'int f(int x) { return x + 1; }' });
    const tool = (name, line) => run(name, release, line.split(' '), { cwd });
    tool('clang', '-O1 -c f.c -flto=thin -o thin.o -Xclang -fthin-link-bitcode=summary');
    tool('llvm-lto', '-thinlto-action=thinlink thin.o -o index');
    for (const name of ['index', 'summary']) t.throws(() => pack(join(cwd, name)), { message: /a ThinLTO index/ });
    tool('clang', '-c f.c -fembed-bitcode -o embedded.o');
    t.throws(() => pack(join(cwd, 'embedded.o')), { message: /llvm-objcopy --dump-section=\.llvmbc=OUT\.bc FILE/ });
    tool('llvm-objcopy', '--dump-section=.llvmbc=OUT.bc embedded.o');
    t.match(openPackage(join(cwd, 'OUT.bc')).symbols('f'), [{ name: 'f' }]);
  });
}

t.test("a Rust library's metadata is skipped", async (t) => {
  const cwd = scratch(t, { 'x.rs': '#![no_std]\n#[no_mangle] pub fn twice(x: u32) -> u32 { x << 1 }' });
  run('rustc', undefined, ['-O', '--crate-type=rlib', '-Clinker-plugin-lto', 'x.rs'], { cwd });
  const { package: bytes, warnings } = pack(join(cwd, 'libx.rlib'));
  t.match(warnings, [{ code: 'skipped-member', message: /lib\.rmeta/ }]);
  t.match(openPackage(bytes).symbols('twice'), [{ name: 'twice' }]);
});

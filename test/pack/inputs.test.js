import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { BifpackError, pack, packToFiles } from '../../dist/index.js';
import { bifpack, filesIn, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const GOOD = fixture('programs/library.14.bc').bytes;
const [FIRST, SECOND] = [tinyModule([{ name: 'f', calls: ['g'] }]), tinyModule([{ name: 'g' }])];
const hex = (digits) => Buffer.concat([Buffer.from(digits, 'hex')], 64);

function archiveOf(members) {
  const member = ([name, bytes]) => [`${name.padEnd(48)}${String(bytes.length).padEnd(10)}\`\n`, bytes];
  return Buffer.concat(['!<arch>\n', ...members.flatMap(member)].map((part) => Buffer.from(part)));
}

const BAD_INPUTS = {
  'missing.bc': [undefined, /no such file/],
  'empty.bc': ['', /empty/],
  'half.bc': [GOOD.subarray(0, GOOD.length >> 1), /truncated/],
  'magic-only.bc': [GOOD.subarray(0, 4), /truncated/],
  'noise.bc': [hex('01020304'), /not LLVM bitcode/],
  'kernel.spv': [hex('03022307'), /SPIR-V/],
  'object.o': [hex('7f454c46'), /ELF/],
  'source.bc': ['define void @f() {}\n', /text.*\.ll/],
  'source.ll': ['define void @f() {}\n', /"absent-assembler" did not run.*--llvm-as/],
  'packed.bc': [pack(FIRST).package.subarray(0, -9), /index is truncated/],
  'wrapper.bc': [hex('dec0170b0000000014000000ffff0000'), /truncated/],
  'empty.a': ['!<arch>\n', /empty/],
  'cut.a': [archiveOf([['f.bc/', FIRST]]).subarray(0, -9), /truncated/],
  'instruction.bc': [
    tinyModule([{ name: 'culprit' }], { inBody: (out) => out.record(999) }),
    /unknown record code 999 .*function block.*@culprit.*LLVM16/,
  ],
  'record.bc': [tinyModule([], { inModule: (out) => out.record(888) }), /unknown record code 888 .*module block/],
};

for (const [name, [content, cause]] of Object.entries(BAD_INPUTS)) {
  t.test(`${name} gets one line, and the outputs stay`, async (t) => {
    const cwd = scratch(t, {
      'good.bc': GOOD,
      out: 'old',
      'out.h': 'old',
      ...(content !== undefined && { [name]: content }),
    });
    const before = filesIn(cwd);
    const words = ['-o', 'out', '--header', 'out.h', '--llvm-as', 'absent-assembler'];
    const result = bifpack(['pack', 'good.bc', '--size64', name, ...words], { cwd });
    t.match(result, { status: 1, stdout: /^$/, stderr: new RegExp(`^bifpack: error: ${name}: .*\n$`) });
    t.match(result.stderr, cause);
    t.same(filesIn(cwd), before);
  });
}

t.test('a module that is cut anywhere before its last table is refused', async (t) => {
  for (let length = 0; length < FIRST.length; length++) {
    t.throws(() => pack({ name: 'cut', bytes: FIRST.subarray(0, length) }), { constructor: BifpackError, file: 'cut' });
  }
});

t.test('archives, wrappers and lists give the package that their modules give', async (t) => {
  const expected = pack([FIRST, SECOND]).package;
  const wrapper = Buffer.from(Uint32Array.of(0x0b17c0de, 0, 20, FIRST.length, 0).buffer);
  const cwd = scratch(t, {
    'f.bc': FIRST,
    'g h.bc': SECOND,
    'wrapped.bc': Buffer.concat([wrapper, FIRST, Buffer.alloc(7)]),
    'gnu.a': archiveOf([
      ['/', '\0\0\0\0'],
      ['//', 'long-name.bc/\n'],
      ['/0', FIRST],
      ['g.bc/', SECOND],
    ]),
    'bsd.a': archiveOf([
      ['__.SYMDEF', '\0\0'],
      ['#1/4', Buffer.concat([Buffer.from('f.bc'), FIRST])],
      ['g.bc', SECOND],
    ]),
    lines: '\ufeff# The library\r\nf.bc\r\n\r\n  g h.bc\r\n',
    response: 'f.bc "g h.bc"',
    none: '\n',
  });
  for (const inputs of [
    ['f.bc', 'g h.bc'],
    ['wrapped.bc', 'g h.bc'],
    ['gnu.a'],
    ['bsd.a'],
    ['@lines'],
    ['@response'],
  ]) {
    t.equal(bifpack(['pack', ...inputs, '-o', 'out'], { cwd }).status, 0);
    t.same(readFileSync(join(cwd, 'out')), expected, inputs.join(' '));
  }
  t.match(bifpack(['pack', '@none', '-o', 'out'], { cwd }), { status: 1, stderr: /none: the list names no file/ });
});

t.test('wrong options are usage errors', async (t) => {
  for (const options of [
    { sectionsize: 1 },
    { strategy: 'sequential', sectionSize: 0 },
    { strategy: 'sequential', sectionSize: 1.5 },
    { headerFormat: 'rust' },
    { headerFormat: 'c', headerPrefix: '1st' },
    { stripDebug: 'false' },
    { size32: 32 },
    null,
  ]) {
    t.throws(() => pack(FIRST, options), { code: 'usage' }, JSON.stringify(options));
  }
  for (const job of [undefined, { inputs: 'in', output: 'out' }, { inputs: ['in'] }, { inputs: ['in'], output: 1 }]) {
    t.throws(() => packToFiles(job), { code: 'usage' }, JSON.stringify(job));
  }
  for (const mains of [[], undefined, 5]) t.throws(() => pack(mains), { code: 'usage' });
});

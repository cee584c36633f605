// A message names the cause, and stays short enough to read.
import t from 'tap';
import { createModule, IRBuilder, link, openPackage, pack } from '../../dist/index.js';
import { library } from '../support/batch.js';
import { bifpack, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const LIBRARY = library(3);
const KERNEL = tinyModule([{ name: 'k', calls: ['f1'] }]);

function archiveOf(members) {
  const entries = Object.entries(members).flatMap(([name, bytes]) => [
    Buffer.from(`${`${name}/`.padEnd(48)}${String(bytes.length).padEnd(10)}\`\n`),
    bytes,
    Buffer.alloc(bytes.length % 2),
  ]);
  return Buffer.concat([Buffer.from('!<arch>\n'), ...entries]);
}

t.test('what only holds bitcode is named, with the tool that unpacks it', async (t) => {
  for (const [bytes, message] of [
    [Buffer.from('__CLANG_OFFLOAD_BUNDLE__\x02\0\0\0'), /an offload bundle.*clang-offload-bundler/],
    [Buffer.from('CCOB\x02\0\x01\0'), /an offload bundle.*clang-offload-bundler/],
    [Buffer.from('10ff10ad01000000', 'hex'), /an offload binary.*llvm-offload-binary/],
    [Buffer.from('\x7fELF\x02\x01\x01\0'), /an ELF file.*llvm-objcopy --dump-section=\.llvmbc/],
    [Buffer.from('0302230700000100', 'hex'), /SPIR-V.*llvm-spirv -r/],
  ]) {
    t.throws(() => pack(bytes), { code: 'not-bitcode', message });
    t.throws(() => link(bytes, { libraries: [LIBRARY] }), { code: 'not-bitcode', message });
  }
});

t.test("an archive's other members are skipped with a note", async (t) => {
  const metadata = Buffer.from('\x7fELF and more');
  const rlib = { name: 'x.rlib', bytes: archiveOf({ 'lib.rmeta': metadata, 'x.o': LIBRARY }) };
  const note = { code: 'skipped-member', message: /skipped: x\.rlib\(lib\.rmeta\)$/ };
  t.same(pack(rlib).package, pack(LIBRARY).package);
  t.match(pack(rlib).warnings, [note]);
  t.match(link(KERNEL, { libraries: [rlib] }), { imported: ['f1'], warnings: [note] });
  t.match(bifpack(['inspect', 'x.rlib'], { cwd: scratch(t, { 'x.rlib': rlib.bytes }) }), {
    status: 0,
    stderr: /lib\.rmeta/,
  });
  t.throws(() => pack(archiveOf({ 'lib.rmeta': metadata })), { message: /lib\.rmeta\): this is an ELF file/ });
});

t.test('long lists are cut short, except in JSON', async (t) => {
  const names = Array.from({ length: 300 }, (_, at) => `missing${at}`);
  const kernel = tinyModule(names.map((name) => ({ name: `k_${name}`, calls: ['f1', name] })));
  const cwd = scratch(t, { 'k.bc': kernel, 'l.bc': LIBRARY });
  const linking = (...flags) => bifpack(['link', 'k.bc', '-l', 'l.bc', '-o', 'out', ...flags], { cwd });
  t.match(linking().stderr, /^(undefined: .*\n){20}\.\.\. and 281 more.*\n$/);
  t.equal(JSON.parse(linking('--json').stdout).undefined.length, 301);
});

t.test('a glob with many stars ends, and still matches what it should', async (t) => {
  const [long, stars] = ['a'.repeat(200), '*a'.repeat(12)];
  const opened = openPackage(tinyModule([long, `${long}b`, 'abab', 'ab'].map((name) => ({ name }))));
  const matching = (glob) => opened.symbols(glob).map(({ name }) => name);
  t.same(matching(`${stars}*b`), [`${long}b`]);
  t.same(
    ['*ab', 'a*ab', 'ab*ab*', '?b', '*b*b', 'a**?a?'].map((glob) => matching(glob).length),
    [3, 2, 1, 1, 1, 3],
  );
  const cwd = scratch(t, { [`${long}.bc`]: LIBRARY, [`${long}z.bc`]: LIBRARY, 'l.bc': tinyModule([{ name: long }]) });
  t.equal(bifpack(['batch', '--each', `${stars}*z.bc`, '--out-dir', 'out'], { cwd }).stdout, '1 packed\n');
  t.match(bifpack(['extract', 'l.bc', '--rfunc', '^(a*)*b', '-o', 'x'], { cwd }).stderr, /no builtin matches/);
});

t.test('a size limit that is passed draws a warning', async (t) => {
  const codes = (options) => pack(library(200), options).warnings.map(({ code }) => code);
  t.same(codes({ sizeLimit: 0.5 }), ['over-size-limit']);
  t.same(codes({ sizeLimit: 2, strategy: 'per-function' }), ['over-size-limit']);
  t.same(codes({ sizeLimit: 100 }), []);
});

t.test('a library that is given twice counts once', async (t) => {
  const { bytes } = fixture('records/globals.14.bc');
  const kernel = fixture('records/atomics.14.bc');
  for (const one of [bytes, pack(bytes).package]) {
    const linked = (...libraries) => link(kernel, { libraries });
    t.equal(linked(one).imported.filter((name) => name === 'start').length, 1, 'its constructor');
    t.strictSame(linked(one, Buffer.from(one), openPackage(one)), linked(one));
  }
});

t.test('an asynchronous strategy fails its own job, and no other', async (t) => {
  const jobs = [
    { inputs: ['l.bc'], output: 'a', strategy: './s.mjs' },
    { inputs: ['l.bc'], output: 'b' },
  ];
  const strategy = 'export default async () => { throw new Error("mine"); }';
  const cwd = scratch(t, { 'l.bc': LIBRARY, 's.mjs': strategy, 'c.json': JSON.stringify({ jobs }) });
  t.match(bifpack(['batch', 'c.json', '-j', '1'], { cwd }), {
    stdout: '1 packed, 1 failed\n',
    stderr: /cannot be async/,
  });
  t.match(bifpack(['pack', 'l.bc', '-o', 'a', '--strategy', 's.mjs'], { cwd }), {
    status: 1,
    stderr: /^bifpack: error: .*\n$/,
  });
});

t.test('a table of functions keeps the size limit, unless a loader of IGC needs them apart', async (t) => {
  const functions = Array.from({ length: 400 }, (_, at) => ({ name: `f${at}`, calls: Array(100).fill('outside') }));
  const tables = functions.map(({ name }) => ({ name: `table_${name}`, holds: name }));
  const packed = (headerFormat) => pack(tinyModule([...tables, ...functions]), { headerFormat, sizeLimit: 1.5 });
  const { summary, warnings } = packed('c');
  t.ok(summary.packageBytes <= 1.5 * summary.inputBytes);
  t.same(warnings, []);
  t.match(packed('igc').warnings[0], { code: 'over-size-limit', message: /--header-format c/ });
});

t.test('definitions that should be equal and are not draw one warning', async (t) => {
  const setting = (value, at, linkage) => ({
    name: `${at}.bc`,
    bytes: tinyModule([{ name: 'constant', holds: value, linkage }, { name: `own${at}` }]),
  });
  const settings = (linkage) => ['a', 'a', 'b', 'c'].map((value, at) => setting(value, at, linkage));
  const kernel = tinyModule([]);
  const said = ({ warnings }) => warnings.map(({ message }) => message);
  const warning = '0.bc and 2.bc, 3.bc define constant differently; the first is used';
  for (const [linkage, expected] of [
    ['linkonce_odr', [warning]],
    ['weak', []],
  ]) {
    t.same(said(pack(settings(linkage))), expected);
    t.same(said(link(kernel, { libraries: settings(linkage), require: ['constant'] })), expected);
  }
});

t.test('a kernel for another architecture is told that first', async (t) => {
  const moduleFor = (triple) => createModule({ llvm: 16, triple });
  const [kernel, builtins] = ['spir64', 'nvptx64'].map(moduleFor);
  const names = Array.from({ length: 30 }, (_, at) => `f${at}`);
  const define = (module, name) =>
    new IRBuilder(module.addFunction(name, module.types.function(module.types.void, [])).appendBlock(''));
  for (const name of names) define(builtins, name).createRet();
  const body = define(kernel, 'k');
  for (const name of names)
    body.createCall(kernel.addFunction(name, kernel.types.function(kernel.types.integer(32), [])), []);
  body.createRet();
  t.throws(() => link(kernel.write(), { libraries: [builtins.write()] }), {
    message: /^kernel is for spir64, but library 1 is for nvptx64, and so k calls f0 as [^;]* and 29 more /,
  });
});

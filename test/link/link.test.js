import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { namesOf, openSmall, packSmall } from '../support/small-library.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const kernelCalling = (...calls) => tinyModule([{ name: 'kernel', calls }]);

function linkagesIn(bitcode) {
  const defined = openPackage(bitcode)
    .symbols()
    .filter(({ section }) => section !== null);
  return Object.fromEntries(defined.map(({ name, linkage }) => [name, linkage]));
}

t.test('imports get their own names and linkage back', async (t) => {
  const result = openSmall().link(kernelCalling('_Z3sinf', 'printf'));
  t.strictSame(linkagesIn(result.bitcode), {
    kernel: 'external',
    _Z3sinf: 'external',
    reduce: 'external',
    helper: 'internal',
    table: 'internal',
  });
  t.strictSame(result.undefined, [
    { name: 'printf', neededBy: ['kernel'] },
    { name: '__hardware', neededBy: ['helper'] },
  ]);
  t.strictSame(openSmall().link(result.bitcode).bitcode, result.bitcode);
});

t.test("the kernel's own definition stops the import", async (t) => {
  t.strictSame(openSmall().link(tinyModule([{ name: 'kernel', calls: ['_Z3sinf'] }, { name: 'reduce' }])).imported, [
    '_Z3sinf',
  ]);
});

t.test('a strong definition wins in any order of libraries', async (t) => {
  const libraries = [tinyModule([{ name: 'f', linkage: 'weak' }]), tinyModule([{ name: 'f' }])];
  for (const order of [libraries, libraries.toReversed()]) {
    t.equal(linkagesIn(link(kernelCalling('f'), { libraries: order }).bitcode).f, 'external');
  }
});

t.test('options', async (t) => {
  const small = openSmall();
  const kernel = kernelCalling('reduce');
  t.match(linkagesIn(small.link(kernel, { internalize: true, require: ['width'] }).bitcode), {
    reduce: 'internal',
    width: 'external',
  });
  t.throws(() => small.link(kernel, { require: ['absent'] }), { code: 'unknown-symbol' });
  t.throws(() => small.link(kernel, { noUndefined: true }), {
    code: 'undefined-symbol',
    message: /__hardware \(needed by helper\)/,
  });
  t.throws(() => small.link(tinyModule([{ name: '', calls: ['absent'] }]), { noUndefined: true }), {
    message: /absent \(needed by an unnamed definition\)/,
  });
  t.equal(small.link(kernel, { noUndefined: true, allowUndefined: ['__h*'] }).imported.length, 3);
  t.throws(() => small.link(kernel, { internalise: true }), { code: 'usage' });
});

t.test('a refused link leaves the package usable, and a guest may be closed before its host', async (t) => {
  const [host, guest] = [openSmall(), openPackage(tinyModule([{ name: '__hardware' }]))];
  const kernel = kernelCalling('reduce');
  t.throws(() => host.link(kernel.subarray(0, 60)), { code: 'truncated' });
  for (let turn = 0; turn < 40; turn++) t.strictSame(host.link(kernel, { libraries: [guest] }).undefined, []);
  guest.close();
  t.throws(() => host.link(kernel, { libraries: [guest] }), { code: 'closed' });
  t.equal(host.link(kernel).undefined.length, 1);
});

t.test('typed and opaque pointers mix, and the result opens again', async (t) => {
  const libraries = [pack(fixture('programs/library.14.bc')).package];
  const { bitcode } = link(tinyModule([{ name: 'kernel', calls: [] }]), { libraries, require: ['tree_sum'] });
  t.match(linkagesIn(bitcode), { kernel: 'external', tree_sum: 'external' });
});

t.test('extract', async (t) => {
  const small = openSmall();
  const namesIn = (options) => Object.keys(linkagesIn(small.extract(options).bitcode)).sort();
  t.strictSame(namesIn({ func: 'sin' }), ['_Z3sinDv4_f', '_Z3sinf', 'helper', 'reduce', 'table']);
  t.strictSame(namesIn({ rfunc: '^wi', pointerSize: 32 }), ['narrow', 'width']);
  t.strictSame(namesIn({ for: kernelCalling('width', 'printf') }), ['width']);
  t.throws(() => small.extract({ rfunc: 'nothing' }), { code: 'unknown-symbol' });
  t.throws(() => small.extract({ rfunc: '(' }), { code: 'usage' });
  t.throws(() => small.extract({}), { code: 'usage' });
});

t.test('the commands', async (t) => {
  const { package: bytes, header } = packSmall();
  const cwd = scratch(t, { p: bytes, 'p.h': header, 'k.bc': kernelCalling('_Z3cosf'), 'out.bc': 'earlier' });
  const run = (line) => bifpack(line.split(' '), { cwd });
  const json = (line) => JSON.parse(run(`${line} --json`).stdout);

  t.match(run('link k.bc --library p -o out.bc --no-undefined'), {
    status: 1,
    stderr: /^bifpack: error: .*__hardware.*\n$/,
  });
  t.equal(readFileSync(join(cwd, 'out.bc'), 'utf8'), 'earlier');
  t.match(run('link k.bc --library p -o k.bc'), { status: 1, stderr: /also an input/ });
  t.match(run('link k.bc --library p -o out.bc'), { status: 0, stderr: 'undefined: __hardware (needed by helper)\n' });
  t.equal(linkagesIn(readFileSync(join(cwd, 'out.bc')))._Z3cosf, 'external');
  t.match(run('diff p out.bc').stdout, /removed +_Z3sinf +sin\(float\)[^]*1 added, 2 removed, 0 changed/);
  t.strictSame(json('extract p --func width --pointer-size 32 -o out.bc').imported, ['width', 'narrow']);
  t.match(run('inspect p').stdout, /8 sections[^]*cos\(float\)[^]*__hardware/);
  t.equal(json('inspect p --symbols').symbols.length, 8);
  t.strictSame(namesOf(json('inspect p --symbols cos').symbols), ['_Z3cosf']);
  t.match(run('deps p sin').stdout, /^4 sections[^]*5 symbols/);
  t.match(run('why p cos 4'), { status: 0, stdout: /cos\(float\).*\n-> reduce.*\n-> helper/ });
  t.equal(run('why p cos sin').status, 1);
  t.equal(run('verify p --header p.h').status, 0);
  t.equal(run('verify p --header k.bc').status, 1);
  t.equal(run('unpack p -o sections').status, 0);
  t.equal(readdirSync(join(cwd, 'sections')).length, 8);
  t.strictSame(readFileSync(join(cwd, 'sections/3.bc')), openPackage(bytes).section(3));
  t.equal(run('deps p sin --pointer-size 16').status, 2);
});

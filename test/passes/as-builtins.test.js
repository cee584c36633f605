// The rules themselves are held against clang in test/oracle/builtins/. These are the ways to ask for them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, linkAsync, openPackage, pack, readModule } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { kernelOf, libraryOf } from './programs.js';

const LIBRARY = pack(libraryOf({ waves: '__oclc_wavefrontsize64', root: '__oclc_correctly_rounded_sqrt32' })).package;

function compiledWith(strings, callee = 'waves') {
  const module = readModule(kernelOf({ [callee]: undefined }));
  const kernel = module.getFunction('kernel0');
  for (const [name, value] of Object.entries(strings))
    kernel.attributes = kernel.attributes.withString('function', name, value);
  return module.write();
}

const FAST = compiledWith({ 'target-cpu': 'gfx90a:xnack-', 'no-nans-fp-math': 'true' });
const EXACT = compiledWith({ 'target-cpu': 'gfx11-generic' });

function summaryOf(linked) {
  const module = readModule(linked);
  const { linkage, attributes } = module.getFunction('waves');
  return [linkage, attributes.at('function').map(({ name }) => name), module.variables[0].initializer?.unsigned];
}

t.test('an open package serves each compilation as a fresh one does', async (t) => {
  const opened = openPackage(LIBRARY);
  const cases = [
    [FAST, { asBuiltins: true }, ['internal', ['no-nans-fp-math'], 1n]],
    [EXACT, { asBuiltins: true }, ['internal', [], 0n]],
    [FAST, {}, ['external', [], undefined]],
    [EXACT, { asBuiltins: true, set: { __oclc_wavefrontsize64: true } }, ['internal', [], 1n]],
  ];
  for (const [kernel, options, expected] of [...cases, ...cases]) {
    const { bitcode } = opened.link(kernel, options);
    t.strictSame(summaryOf(bitcode), expected);
    t.equal(Buffer.compare(bitcode, link(kernel, { ...options, libraries: [LIBRARY] }).bitcode), 0);
  }
  t.strictSame(summaryOf((await linkAsync(FAST, { libraries: [LIBRARY], asBuiltins: true })).bitcode), cases[0][2]);
});

t.test('bifpack link --as-builtins, where each kernel has its own processor', async (t) => {
  const cwd = scratch(t, {
    'rocm.bifbc': LIBRARY,
    'fast.bc': FAST,
    'unknown.bc': compiledWith({}),
    'exact.bc': EXACT,
    'root.bc': compiledWith({}, 'root'),
  });
  const line = 'link fast.bc unknown.bc exact.bc root.bc -l rocm.bifbc --as-builtins --no-undefined --out-dir out';
  const { status, stderr } = bifpack(line.split(' '), { cwd });
  t.equal(status, 1);
  t.match(
    stderr,
    /unknown\.bc: the kernel does not tell the value of __oclc_wavefrontsize64; compile it with -mcpu, or --set __oclc_ISA_version/,
  );
  t.match(stderr, /root\.bc: .*sqrt32, so it is the more accurate value, 1; choose with --set.* \[flag-default\]/);
  t.notOk(existsSync(join(cwd, 'out/unknown.bc')));
  t.strictSame(summaryOf(join(cwd, 'out/fast.bc')), ['internal', ['no-nans-fp-math'], 1n]);
  t.strictSame(summaryOf(join(cwd, 'out/exact.bc')), ['internal', [], 0n]);
});

// Real libraries give the same bytes from either core, any number of threads and any Node.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { BIFPACK, execute, PLAIN_ENV, scratch } from '../support/cli.js';
import { ADDON, SETTINGS } from '../support/cores.js';
import { corpus, run, vendor } from '../support/llvm.js';

t.ok(ADDON, 'the build has made the native core');

function assertSame(t, cwd, words) {
  const runs = [
    ...SETTINGS.map((settings) => [process.execPath, settings]),
    [vendor('node/bin/node'), { BIFPACK_CORE: 'native' }],
  ];
  const digests = runs.map(([node, settings]) => {
    const result = execute(node, [BIFPACK, 'pack', ...words, '-o', 'out'], { cwd, env: { ...PLAIN_ENV, ...settings } });
    t.equal(result.status, 0, result.stderr);
    return createHash('sha256')
      .update(readFileSync(join(cwd, 'out')))
      .digest('hex');
  });
  t.equal(new Set(digests).size, 1);
}

t.test('ROCm, compressed', async (t) =>
  assertSame(t, scratch(t), [corpus('rocm/opencl.bc'), corpus('rocm/ocml.bc'), '--compress']),
);

t.test('libclc', async (t) => assertSame(t, scratch(t), [corpus('libclc-19/amdgcn--amdhsa.bc')]));

t.test('compile units whose unused entries need one home each', async (t) => {
  const cwd = scratch(t);
  const units = ['a', 'b', 'c'].map((unit) => {
    const functions = Array.from({ length: 400 }, (_, at) => `int ${unit}${at}(int x) { return x + ${at}; }`);
    const input = `enum ${unit}_unused { ${unit}_value };\n${functions.join('\n')}`;
    const flags = ['-g', '-fno-eliminate-unused-debug-types', '-c', '-emit-llvm', '-o', `${unit}.bc`];
    run('clang', 14, [...flags, '-x', 'c', '-'], { cwd, input });
    return `${unit}.bc`;
  });
  run('llvm-link', 14, [...units, '-o', 'all.bc'], { cwd });
  assertSame(t, cwd, ['all.bc', '--strategy', 'per-function']);
  t.equal(readFileSync(join(cwd, 'out'), 'latin1').match(/[abc]_unused/g).length, 3);
});

// Runs the commands of each user's page, as they stand there.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import t from 'tap';
import { BIF_MANAGER, BIFPACK, execute, ROOT, scratch } from '../../support/cli.js';
import { fixturePath } from '../../support/fixtures.js';
import { corpus, disassemble, libdevice, needsLibdevice, rocmLibraries, run } from '../../support/llvm.js';
import { BUILD_ENV, sourcePath } from './support.js';

/** Returns a reader of the files that the commands left. */
function runPage(t, page, llvm, files, variables = {}) {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8');
  const commands = Array.from(text.matchAll(/^```sh\n([^]*?)^```/gm), ([, block]) => block).join('');
  const cwd = scratch(t, files);
  const bin = scratch(t);
  for (const [name, script] of Object.entries({ bifpack: BIFPACK, 'bif-manager': BIF_MANAGER })) {
    writeFileSync(join(bin, name), `#!/bin/sh\nexec "${process.execPath}" "${script}" "$@"\n`, { mode: 0o755 });
  }
  const PATH = [bin, run('llvm-config', llvm, ['--bindir']).stdout.trim(), process.env.PATH].join(delimiter);
  const { status, stderr } = execute('bash', ['-ec', commands], { cwd, env: { ...BUILD_ENV, ...variables, PATH } });
  t.equal(status, 0, stderr);
  return (name, encoding = 'utf8') => readFileSync(join(cwd, name), encoding);
}

const OPENCL_KERNEL = { 'kernel.cl': readFileSync(sourcePath('controls.cl')) };

function assertComplete(t, assembly, instruction) {
  t.match(assembly, instruction);
  t.notMatch(assembly, /\.extern \.func|\.hidden\s+(_Z|__ocml|__oclc)/, 'no builtin is left undefined');
}

t.test('ROCm', async (t) => {
  const read = runPage(t, 'rocm.md', 22, OPENCL_KERNEL, { ROCM: rocmLibraries() });
  for (const name of ['kernel.s', 'linked.s']) assertComplete(t, read(name), /v_exp_f32/);
});

t.test('libclc', async (t) => {
  const read = runPage(t, 'libclc.md', 22, OPENCL_KERNEL, { LIBCLC: corpus('libclc-22') });
  for (const name of ['kernel.s', 'linked.s']) assertComplete(t, read(name), /v_fma_f64/);
});

t.test('CUDA', needsLibdevice(), async (t) => {
  const launch = `extern "C" unsigned __cudaPushCallConfiguration(int grid, int block);
      void launch(float *out, double *wide) { controls<<<1, 1>>>(out, wide); }`;
  const files = { 'kernel.cu': readFileSync(sourcePath('controls.cu'), 'utf8') + launch };
  const read = runPage(t, 'cuda.md', 22, files, { CUDA_PATH: join(dirname(libdevice()), '../..') });
  for (const name of ['kernel.ptx', 'linked.ptx']) assertComplete(t, read(name), /fma\.rn\.f64/);
});

t.test('IGC', async (t) => {
  const recipe = 'IGC/BiFModule/cmake/BiFBuildBitcode.cmake';
  const files = { [recipe]: 'execute_process(COMMAND ${BiFManager-bin} a b c d e)' };
  for (const name of ['main', 'size32', 'size64']) files[`${name}.bc`] = readFileSync(corpus(`igc/${name}.bc`));
  for (const name of ['blur', 'reduce']) files[`${name}.bc`] = readFileSync(fixturePath(`kernels/${name}.14.bc`));
  const read = runPage(t, 'igc.md', 14, files);
  t.match(read(recipe), 'COMMAND bif-manager a b');
  t.match(read('OCLBiFImpl.h'), /Module64Idx/);
  t.match(disassemble(read('linked/reduce.bc', null), 14), /^define internal .*@_Z3powdd/m);
});

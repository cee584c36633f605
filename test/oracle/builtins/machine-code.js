// `asBuiltins` and the plugin must end in the assembly that clang's own link ends in.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { link } from '../../../dist/index.js';
import { corpus, libdevice, needsLibdevice, rocmLibraries, run } from '../../support/llvm.js';
import { save, savePackage } from '../loader/harness.js';
import { clang, pluginFor, sourcePath } from './support.js';

const FUNCTION = /,@function$[^]*?^\.Lfunc_end|^\{$[^]*?^\}$/gm;

/** The lines of each function, for AMDGPU or in PTX. Linkers order functions as they like, and labels count them. */
function instructionsOf(assembly) {
  const plain = assembly.replace(/[ \t]*(; |\/\/).*/g, '').replace(/(BB|depot|Ltmp)\d+/g, '$1');
  const bodies = (plain.match(FUNCTION) ?? []).sort();
  return bodies.flatMap((body) => body.split('\n')).filter((line) => line.trim());
}

const builtinBitcode = (path) => ['-Xclang', '-mlink-builtin-bitcode', '-Xclang', path];

/** `own` makes clang link the libraries itself. `finish` compiles linked bitcode, where `target` does not suit that. */
function assertSameCode(t, llvm, { source, target, finish, own, library }, options) {
  const common = [...target, ...options, sourcePath(source)];
  const expected = instructionsOf(clang(llvm, [...common, ...own, '-S']).stdout);
  t.ok(expected.length > 200, 'the builtins are in the assembly');

  const plugged = clang(llvm, [...common, '-nogpulib', `-fpass-plugin=${pluginFor(llvm)}`, '-S'], {
    BIFPACK_LIBRARY: library,
  });
  t.strictSame(instructionsOf(plugged.stdout), expected, 'with the plugin');

  const kernel = clang(llvm, [...common, '-nogpulib', '-Xclang', '-disable-llvm-passes', '-c', '-emit-llvm']).stdout;
  const linked = link(Buffer.from(kernel, 'latin1'), {
    libraries: [library],
    asBuiltins: true,
    noUndefined: true,
    allowUndefined: ['__nvvm_reflect*'],
  });
  const path = save(linked.bitcode);
  const compiled = finish?.(path, options) ?? clang(llvm, [...target, ...options, '-nogpulib', '-S', path]);
  t.strictSame(instructionsOf(compiled.stdout), expected, 'with asBuiltins');
  return expected;
}

function testTarget(name, llvm, setup, fastMath) {
  t.test(`${name} with clang ${llvm}`, async (t) => {
    const [exact, fast] = [[], fastMath].map((options) => assertSameCode(t, llvm, setup, ['-O2', ...options]));
    t.notSame(fast, exact, 'fast math changes the code');
  });
}

const OPENCL_FAST_MATH = ['-cl-fast-relaxed-math', '-cl-denorms-are-zero'];

for (const [llvm, folder, newest] of [
  [15, corpus('rocm'), 'gfx1010'],
  [22, rocmLibraries(), 'gfx11-generic'],
]) {
  const packOf = (language) => savePackage([language, 'ocml', 'ockl'].map((name) => join(folder, `${name}.bc`)));
  const [library, own] = [packOf('opencl'), [`--rocm-device-lib-path=${folder}`]];
  for (const processor of ['gfx90a:xnack-', 'gfx1030', 'gfx1030 -mwavefrontsize64', newest]) {
    const target = ['-target', 'amdgcn-amd-amdhsa', ...`-mcpu=${processor}`.split(' '), '-cl-std=CL2.0', '-DWAVES'];
    testTarget(`ROCm for ${processor}`, llvm, { source: 'controls.cl', target, own, library }, OPENCL_FAST_MATH);
  }
  const hip = {
    source: 'controls.hip',
    target: ['--cuda-device-only', '--offload-arch=gfx90a', '-nogpuinc', '--no-gpu-bundle-output'],
    finish: (path, options) =>
      clang(llvm, ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx90a', '-nogpulib', ...options, '-S', path]),
    own,
    library: packOf('hip'),
  };
  testTarget('HIP', llvm, hip, ['-fgpu-flush-denormals-to-zero']);
}

for (const [llvm, path] of [
  [14, corpus('libclc-14/tahiti-amdgcn-mesa-mesa3d.bc')],
  [15, corpus('libclc-14/tahiti-amdgcn-mesa-mesa3d.bc')],
  [22, corpus('libclc-22/tahiti-amdgcn-mesa-mesa3d.bc')],
]) {
  const target = ['-target', 'amdgcn-mesa-mesa3d', '-mcpu=gfx900'];
  const own = ['-nogpulib', ...builtinBitcode(path)];
  testTarget('libclc', llvm, { source: 'controls.cl', target, own, library: savePackage(path) }, OPENCL_FAST_MATH);
}

const LIBDEVICE = libdevice();
if (!LIBDEVICE) t.test('libdevice', needsLibdevice());
for (const llvm of LIBDEVICE ? [15, 22] : []) {
  const version = ['-Xclang', '-target-feature', '-Xclang', '+ptx75'];
  const setup = {
    source: 'controls.cu',
    target: [
      '--cuda-device-only',
      '--cuda-gpu-arch=sm_80',
      '-nogpuinc',
      `--cuda-path=${join(dirname(LIBDEVICE), '../..')}`,
      ...version,
    ],
    // CUDA fuses a * b + c, and clang has no way to ask that for bitcode.
    finish(path, options) {
      const { stdout } = clang(llvm, [
        '-target',
        'nvptx64-nvidia-cuda',
        '-march=sm_80',
        ...options,
        '-c',
        '-emit-llvm',
        path,
      ]);
      return run('llc', llvm, ['-mcpu=sm_80', '-mattr=+ptx75', '-fp-contract=fast'], {
        input: Buffer.from(stdout, 'latin1'),
      });
    },
    own: [],
    library: savePackage(readFileSync(LIBDEVICE)),
  };
  testTarget('libdevice', llvm, setup, ['-ffast-math', '-fgpu-flush-denormals-to-zero']);
}

// `asBuiltins` and the plugin must end in the assembly that clang's own link ends in.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { link } from '../../../dist/index.js';
import { corpus, libdevice, needsLibdevice, NEWEST_RELEASE, rocmLibraries, run, vendor } from '../../support/llvm.js';
import { save, savePackage } from '../loader/harness.js';
import { builtinBitcode, clang, instructionsOf, pluginFor, sourcePath } from './support.js';

/** `own` makes clang link the libraries itself. `finish` compiles linked bitcode, where `target` does not suit that. */
function assertSameCode(t, llvm, { source, target, finish, own, library }, options) {
  const common = [...target, ...options, sourcePath(source)];
  const expected = instructionsOf(clang(llvm, [...common, ...own, '-S']).stdout);
  t.ok(expected.length > 200, 'the builtins are in the assembly');

  // There are no headers to build a plugin against.
  if (llvm !== NEWEST_RELEASE) {
    const plugged = clang(llvm, [...common, '-nogpulib', `-fpass-plugin=${pluginFor(llvm)}`, '-S'], {
      BIFPACK_LIBRARY: library,
    });
    t.strictSame(instructionsOf(plugged.stdout), expected, 'with the plugin');
  }

  const kernel = clang(llvm, [...common, '-nogpulib', '-Xclang', '-disable-llvm-passes', '-c', '-emit-llvm']).stdout;
  const linked = link(Buffer.from(kernel, 'latin1'), {
    libraries: [library],
    asBuiltins: true,
    noUndefined: true,
    allowUndefined: ['__nvvm_reflect*'],
  });
  t.strictSame(
    linked.warnings.filter(({ code }) => code !== 'flag-default'),
    [],
  );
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
  [23, vendor('rocm'), 'gfx12-generic'],
]) {
  const packOf = (language) => savePackage([language, 'ocml', 'ockl'].map((name) => join(folder, `${name}.bc`)));
  const [library, own] = [packOf('opencl'), [`--rocm-device-lib-path=${folder}`]];
  for (const processor of ['gfx90a:xnack-', 'gfx1030', 'gfx1030 -mwavefrontsize64', newest]) {
    const target = ['-target', 'amdgcn-amd-amdhsa', ...`-mcpu=${processor}`.split(' '), '-cl-std=CL2.0', '-DWAVES'];
    testTarget(`ROCm for ${processor}`, llvm, { source: 'controls.cl', target, own, library }, OPENCL_FAST_MATH);
  }
  for (const [version, processor] of Object.entries(llvm === 23 ? { '9.0a': 'gfx90a', 10.3: 'gfx10-3-generic' } : {})) {
    const target = ['-target', `amdgpu${version}-amd-amdhsa`, '-cl-std=CL2.0', '-DWAVES'];
    // The driver finds no library from the triple alone.
    const setup = { source: 'controls.cl', target, own: [...own, `-mcpu=${processor}`], library };
    testTarget(`ROCm for amdgpu${version}`, llvm, setup, OPENCL_FAST_MATH);
  }
  const hip = {
    source: 'controls.hip',
    target: ['--cuda-device-only', '--offload-arch=gfx90a', '-nogpuinc', '--no-gpu-bundle-output'],
    finish: (path, options) =>
      clang(llvm, ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx90a', '-nogpulib', ...options, '-S', path]),
    // clang 23 has dropped a constant that ROCm 6.4 still reads, and its own link leaves that undefined.
    own: llvm === 23 ? [...own, ...builtinBitcode(join(folder, 'oclc_correctly_rounded_sqrt_on.bc'))] : own,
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

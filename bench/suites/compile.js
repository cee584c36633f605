// Whole compilations by clang 22, with its own link of a device library and with `dropin`; and many links in one process.
import { libdevice, rocmLibraries } from '../../test/support/llvm.js';
import * as bench from '../support.js';

const kernelSource = (name) => bench.repository(`test/fixtures/kernels/${name}.cl`);
const builtinBitcode = (path) => ['-nogpulib', '-Xclang', '-mlink-builtin-bitcode', '-Xclang', path];

/** Returns a function that times one compilation with the library's drop-in folder and with `ownLink`. */
function dropinFor(name, library, ownLink) {
  const folder = bench.scratch(`dropin-${name}`);
  bench.run(bench.bifpack('dropin', library, '--llvm-config', 'llvm-config-22', '-o', folder));
  return (options) => {
    const clang = ['clang-22', '-w', '-O2', ...options, '-S', '-o', bench.scratch('kernel.s')];
    const [own, ours] = bench.bestTimes(20, [...clang, ...ownLink], [...clang, `--config=${folder}/clang.cfg`]);
    return [ours / own, `${bench.ms(ours)} and ${bench.ms(own)}`];
  };
}

function compiles() {
  const target = (name, [ratio, times]) =>
    bench.target(`${name}: dropin against clang's own link`, ratio, { atMost: 0.65 }, times);
  const note = (name, [ratio, times]) => bench.note(`${name}: the same`, `${ratio.toPrecision(2)}; ${times}`);
  const openCl = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx90a', kernelSource('waves')];
  const gpuOnly = (file) => ['--cuda-device-only', '-nogpuinc', bench.repository(`test/oracle/builtins/${file}`)];

  const libclc = bench.corpus('libclc-22/amdgcn-amd-amdhsa.bc');
  target('libclc', dropinFor('libclc', libclc, builtinBitcode(libclc))(openCl));
  const withRocm = dropinFor('rocm', rocmLibraries(), [`--rocm-device-lib-path=${rocmLibraries()}`]);
  target('ROCm, OpenCL', withRocm(openCl));
  note('ROCm, HIP', withRocm([...gpuOnly('controls.hip'), '--offload-arch=gfx90a']));
  const nvidia = libdevice();
  if (!nvidia) return bench.note('libdevice', 'skipped, since nvcc is not on PATH');
  note('libdevice', dropinFor('libdevice', nvidia, builtinBitcode(nvidia))([...gpuOnly('controls.cu'), '-nogpulib']));
}

function manyLinks() {
  const kernels = ['blur', 'reduce', 'waves'].flatMap((name) =>
    ['-O0', '-O1', '-O2'].flatMap((level) =>
      ['-g0', '-g', '-cl-fast-relaxed-math', '-fno-discard-value-names'].map((option) => {
        const path = bench.scratch(`${name}${level}${option}.bc`);
        bench.run(['clang-14', '-target', 'spir64', level, option, '-c', '-emit-llvm', kernelSource(name), '-o', path]);
        return path;
      }),
    ),
  );
  const library = bench.scratch('many.bifbc');
  const [main, , size64] = bench.igcModules();
  bench.run(bench.bifpack('pack', ...bench.igcArguments(), '-o', library));
  const output = bench.scratch('linked.bc');
  const [peer, ours] = bench.bestTimes(
    3,
    () => kernels.forEach((kernel) => bench.run(['llvm-link-14', '--only-needed', kernel, main, size64, '-o', output])),
    bench.bifpack('link', ...kernels, '--library', library, '--out-dir', bench.scratch('linked')),
  );
  const what = `${kernels.length} kernels with --out-dir against llvm-link for each`;
  bench.target(what, ours / peer, { atMost: 1 / 10 }, `${bench.ms(ours)} and ${bench.ms(peer)}`);
}

export default function () {
  compiles();
  manyLinks();
}

// Whole compilations by clang 22, with its own link of a device library and with the plugin; and many links in one process.
import { libdevice, rocmLibraries } from '../../test/support/llvm.js';
import * as bench from '../support.js';

const kernelSource = (name) => bench.repository(`test/fixtures/kernels/${name}.cl`);
const builtinBitcode = (path) => ['-nogpulib', '-Xclang', '-mlink-builtin-bitcode', '-Xclang', path];

function compareCompiles(plugin, libraries, options, ownLink) {
  const library = bench.scratch('compile.bifbc');
  bench.run(bench.bifpack('pack', ...libraries, '-o', library));
  const clang = ['clang-22', '-w', '-O2', ...options, '-S', '-o', bench.scratch('kernel.s')];
  const [own, plugged] = bench.bestTimes(
    20,
    ['env', ...clang, ...ownLink],
    ['env', `BIFPACK_LIBRARY=${library}`, ...clang, '-nogpulib', `-fpass-plugin=${plugin}`],
  );
  return [plugged / own, `${bench.ms(plugged)} and ${bench.ms(own)}`];
}

function compiles() {
  const plugin = bench.scratch('bifpack.so');
  bench.run(bench.bifpack('plugin', '--llvm-config', 'llvm-config-22', '-o', plugin));
  const amd = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx90a', kernelSource('waves')];
  const libclc = bench.corpus('libclc-22/amdgcn-amd-amdhsa.bc');
  const [ratio, times] = compareCompiles(plugin, [libclc], amd, builtinBitcode(libclc));
  bench.target("libclc: the plugin against clang's own link", ratio, { atMost: 0.8 }, times);

  const note = (name, [ratio, times]) => bench.note(`${name}: the same`, `${ratio.toPrecision(2)}; ${times}`);
  const rocm = ['opencl', 'ocml', 'ockl'].map((name) => rocmLibraries(`${name}.bc`));
  note('ROCm', compareCompiles(plugin, rocm, amd, [`--rocm-device-lib-path=${rocmLibraries()}`]));
  const nvidia = libdevice();
  const cuda = ['--cuda-device-only', '-nogpuinc', bench.repository('test/oracle/builtins/controls.cu')];
  if (nvidia) note('libdevice', compareCompiles(plugin, [nvidia], cuda, builtinBitcode(nvidia)));
  else bench.note('libdevice', 'skipped, since nvcc is not on PATH');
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

// Every compiler's kernels against every real library, held against the newer side's llvm-link.
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { fixturePath } from '../support/fixtures.js';
import { linkDifferences } from '../support/link-facts.js';
import { compileKernel, forLinker, repeatedLink } from '../support/llvm-link.js';
import { corpus, libdevice, needsLibdevice, rocmLibraries, run } from '../support/llvm.js';

const COMPILERS = [14, 15, 16, 19, 22];
const AMD = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx900'];

const openCl = (flags) => (clang, debug) =>
  compileKernel(debug.length > 0 ? 'reduce' : 'waves', clang, [...flags, ...debug]);

const cuda = (flags) => (clang, debug) => {
  const common = ['--cuda-device-only', '-nogpuinc', '-nogpulib', '-O1', '-w', '-c', '-emit-llvm', '-o', '-'];
  return Buffer.from(
    run('clang', clang, [...flags, ...common, ...debug, fixturePath('link/orbit.cu')]).stdout,
    'latin1',
  );
};

function testLibrary(name, { release, modules, libraries = modules.map((module) => pack(module).package), kernels }) {
  t.test(name, async (t) => {
    const opened = libraries.map((library) => openPackage(library));
    for (const [language, compile] of Object.entries(kernels)) {
      for (const clang of COMPILERS) {
        for (const debug of [[], ['-g']]) {
          const kernel = compile(clang, debug);
          const llvm = Math.max(clang, release);
          const { bitcode, imported, warnings } = link(kernel, { libraries: opened, allowMismatch: true });
          const expected = repeatedLink(t, forLinker(kernel, clang, llvm), modules, llvm);
          t.strictSame(linkDifferences(bitcode, expected, llvm), [], `${language} from clang ${clang} ${debug}`);
          t.ok(imported.length > 3);
          // From clang 17 on an event is a target type, and IGC's functions take a pointer.
          t.strictSame(
            warnings.filter(({ message }) => !message.includes('target("spirv.Event")')),
            [],
          );
        }
      }
    }
  });
}

for (const release of [14, 16, 19, 22]) {
  const modules = [corpus(`libclc-${release}/nvptx64--nvidiacl.bc`)];
  testLibrary(`libclc ${release}`, {
    release,
    modules,
    kernels: { OpenCL: openCl(['-target', 'nvptx64-nvidia-nvcl']) },
  });
}

for (const [name, release, pathOf] of [
  ['ROCm 5', 15, (file) => corpus(`rocm/${file}`)],
  ['ROCm 6', 19, rocmLibraries],
]) {
  const modules = ['opencl', 'ocml', 'ockl', 'oclc_isa_version_900', 'oclc_finite_only_off'].map((file) =>
    pathOf(`${file}.bc`),
  );
  const HIP = cuda(['-x', 'hip', '--offload-arch=gfx900', '--no-gpu-bundle-output']);
  testLibrary(name, { release, modules, kernels: { OpenCL: openCl(AMD), HIP } });
}

const [main, size32, size64] = ['main', 'size32', 'size64'].map((name) => corpus(`igc/${name}.bc`));
testLibrary('IGC', {
  release: 14,
  modules: [main, size64],
  libraries: [pack(main, { size32, size64 }).package],
  kernels: { OpenCL: openCl(['-target', 'spir64']) },
});

if (libdevice()) {
  const CUDA = cuda([
    '-x',
    'cuda',
    '--cuda-gpu-arch=sm_70',
    '--cuda-path=none',
    '-Xclang',
    '-target-feature',
    '-Xclang',
    '+ptx60',
    '--cuda-noopt-device-debug',
  ]);
  testLibrary('libdevice', { release: 3.8, modules: [libdevice()], kernels: { CUDA } });
} else t.test('libdevice', needsLibdevice());

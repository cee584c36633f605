import { readFileSync } from 'node:fs';
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { demangle } from '#internal/base/demangle.js';
import { ROOT, scratch } from '../support/cli.js';
import { compileKernel, definitionsOf, repeatedLink } from '../support/llvm-link.js';
import { corpus, run, verify } from '../support/llvm.js';
import { printModule } from '../support/printed-module.js';

const packed = (mains, options) => openPackage(pack(mains, options).package);

function testKernels(t, { llvm, clang = llvm, flags, modules, libraries, kernels = ['waves', 'reduce'] }) {
  for (const name of kernels) {
    t.test(`${name} ${flags.join(' ')}`, async (t) => {
      const kernel = compileKernel(name, clang, flags);
      const { bitcode, imported, warnings } = link(kernel, { libraries });
      t.ok(imported.length > 5);
      t.strictSame(warnings, []);
      const ours = definitionsOf(bitcode, llvm);
      t.strictSame(ours, definitionsOf(repeatedLink(t, kernel, modules, llvm), llvm), 'as llvm-link');
      t.strictSame(link(bitcode, { libraries }).bitcode, bitcode, 'linking again changes nothing');
      if (libraries.length === 1) return;
      t.strictSame(
        definitionsOf(link(kernel, { libraries: libraries.toReversed() }).bitcode, llvm),
        ours,
        'in any order',
      );
    });
  }
}

t.test('IGC', async (t) => {
  const [main, size32, size64] = ['main', 'size32', 'size64'].map((name) => corpus(`igc/${name}.bc`));
  const igc = packed(main, { size32, size64 });
  const common = { llvm: 14, libraries: [igc], kernels: ['blur', 'waves', 'reduce'] };
  testKernels(t, { ...common, flags: ['-target', 'spir64'], modules: [main, size64] });
  testKernels(t, { ...common, flags: ['-target', 'spir'], modules: [main, size32] });
  testKernels(t, { ...common, flags: ['-target', 'spir64', '-O0', '-g'], modules: [main, size64], kernels: ['blur'] });

  t.test('names left undefined come with who needs them', async (t) => {
    const { undefined: left } = igc.link(compileKernel('reduce', 14, ['-target', 'spir64']));
    t.strictSame(left.find(({ name }) => name === '__internal_dpow_nolut_cout').neededBy, [
      '__builtin_spirv_OpenCL_pow_f64_f64',
    ]);
  });

  t.test('the 32-bit view disagrees with itself three times, and links with a warning', async (t) => {
    const { bitcode, warnings } = igc.extract({ rfunc: '.', pointerSize: 32 });
    t.equal(new Set(warnings.map(({ symbol }) => symbol)).size, 3);
    t.equal(verify(bitcode, 14), '');
  });

  t.test('extract leaves no builtin of any real program undefined', async (t) => {
    const builtins = new Set(igc.symbols().flatMap(({ name, section }) => (section === null ? [] : [name])));
    const rows = readFileSync(`${ROOT}bench/workloads/igc.jsonl`, 'utf8').trim().split('\n').map(JSON.parse);
    const wanted = rows.map(({ calls }) => calls.filter((call) => builtins.has(call)));
    const files = Object.fromEntries(wanted.map((func, at) => [at, igc.extract({ func }).bitcode]));
    const listings = run('llvm-nm', 14, Object.keys(files), { cwd: scratch(t, files) })
      .stdout.split(/^\d+:\n/m)
      .slice(1);
    rows.forEach(({ name }, at) => {
      const kinds = new Map(Array.from(listings[at].matchAll(/(\w) (\S+)$/gm), ([, kind, symbol]) => [symbol, kind]));
      const isMissing = (symbol) => builtins.has(symbol) && (kinds.get(symbol) ?? 'U') === 'U';
      t.strictSame([...wanted[at], ...kinds.keys()].filter(isMissing), [], name);
      if (at % 10 === 0) t.equal(verify(files[at], 14), '');
    });
  });

  t.test('a newer llvm-link takes what extract writes', async (t) => {
    const bytes = compileKernel('waves', 22, ['-target', 'spir64']);
    const linked = repeatedLink(t, bytes, [igc.extract({ for: bytes }).bitcode], 22);
    t.ok(printModule(linked, 22).definitions.some(({ name }) => name === '_Z3sinf'));
  });

  t.test('every name demangles as in LLVM', async (t) => {
    const names = igc.symbols('_Z*').map(({ name }) => name);
    const expected = run('llvm-cxxfilt', 22, [], { input: names.join('\n') })
      .stdout.trimEnd()
      .split('\n');
    const differing = names.filter((name, at) => demangle(name) !== undefined && demangle(name) !== expected[at]);
    t.strictSame(
      differing.slice(0, 5).map((name) => [demangle(name), expected[names.indexOf(name)]]),
      [],
    );
    t.ok(names.filter(demangle).length > 0.99 * names.length);
  });

  t.test('no split differs from another', async (t) => {
    const difference = igc.diff(packed(main, { size32, size64, sectionSize: 1000, discardValueNames: true }));
    const { added, removed, changed, incomparable, unchanged } = difference;
    t.strictSame([added, removed, changed, incomparable, unchanged], [[], [], [], [], 24996]);
  });
});

for (const llvm of [14, 22]) {
  t.test(`libclc ${llvm}`, async (t) => {
    const modules = [corpus(`libclc-${llvm}/nvptx64--nvidiacl.bc`)];
    testKernels(t, { llvm, flags: ['-target', 'nvptx64-nvidia-nvcl'], modules, libraries: [packed(modules)] });
  });
}

t.test('a kernel from LLVM 22 and a library from LLVM 16', async (t) => {
  const modules = [corpus('libclc-16/nvptx64--nvidiacl.bc')];
  testKernels(t, { llvm: 22, flags: ['-target', 'nvptx64-nvidia-nvcl'], modules, libraries: [packed(modules)] });
});

t.test('ROCm', async (t) => {
  const controls = ['isa_version_900', 'wavefrontsize64_on', 'finite_only_off', 'daz_opt_off', 'abi_version_400'];
  const modules = [...controls.map((name) => `oclc_${name}`), 'ockl', 'ocml', 'opencl'].map((name) =>
    corpus(`rocm/${name}.bc`),
  );
  const common = { llvm: 15, flags: ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx900'], modules };
  testKernels(t, { ...common, libraries: modules.map((module) => packed(module)) });
  testKernels(t, { ...common, libraries: [packed(modules)], kernels: ['waves'] });
  testKernels(t, { ...common, libraries: modules, kernels: ['reduce'] });
});

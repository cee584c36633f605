import { readFileSync } from 'node:fs';
import t from 'tap';
import { openPackage } from '../../../dist/index.js';
import { execute } from '../../support/cli.js';
import { fixturePath } from '../../support/fixtures.js';
import { compileKernel, repeatedLink } from '../../support/llvm-link.js';
import { corpus, run, verify } from '../../support/llvm.js';
import { assertLoadsAsLink, build, load, save, savePackage } from './harness.js';

function exportedBy(path, llvm) {
  return run('llvm-nm', llvm, ['--defined-only', '--extern-only', '--format=just-symbols', path]).stdout;
}

function testKernels(t, { llvm, clang = llvm, flags, libraries, packages, kernels = ['waves', 'reduce'] }) {
  for (const name of kernels) {
    t.test(`${name} for ${flags[1]}`, async (t) => {
      const kernel = compileKernel(name, clang, flags);
      const { bitcode, definitions } = assertLoadsAsLink(t, llvm, kernel, packages);
      t.ok(definitions > 5);
      t.equal(
        exportedBy(save(bitcode), llvm),
        exportedBy(save(repeatedLink(t, kernel, libraries, llvm)), llvm),
        'as llvm-link',
      );
      t.match(load(llvm, bitcode, packages), { definitions: 0, sectionsRead: 0 }, 'a second import does nothing');
    });
  }
}

t.test('IGC', async (t) => {
  const [main, size32, size64] = ['main', 'size32', 'size64'].map((name) => corpus(`igc/${name}.bc`));
  const packages = [savePackage(main, { size32, size64 })];
  const common = { llvm: 14, packages, kernels: ['blur', 'reduce'] };
  testKernels(t, { ...common, flags: ['-target', 'spir64'], libraries: [main, size64] });
  testKernels(t, { ...common, flags: ['-target', 'spir'], libraries: [main, size32] });

  t.test('the dictionary', async (t) => {
    const opened = openPackage(packages[0]);
    t.teardown(() => opened.close());
    for (const [target, pointerSize] of Object.entries({ spir: 32, spir64: 64 })) {
      const kernel = compileKernel('waves', 14, ['-target', target]);
      for (const name of ['_Z3sinf', '_Z13get_global_idj']) {
        const { lookup } = load(14, kernel, [`--lookup=${name}`, ...packages]);
        const listed = opened.deps(name, { pointerSize }).sections.map(({ id }) => id);
        t.strictSame(lookup.sort(), listed.sort(), name);
      }
      t.strictSame(load(14, kernel, ['--lookup=sine', ...packages]).lookup, []);
    }
  });

  t.test('LLVM 22 upgrades the sections of LLVM 14', async (t) => {
    const kernel = readFileSync(fixturePath('kernels/waves.14.bc'));
    const { bitcode } = load(22, kernel, packages);
    t.equal(verify(bitcode, 22), '');
    t.equal(exportedBy(save(bitcode), 22), exportedBy(save(load(14, kernel, packages).bitcode), 14));
  });

  t.test('the example', async (t) => {
    const example = build('examples/loader/link-builtins.cpp', 14);
    const { stdout, stderr } = execute(example, [fixturePath('kernels/waves.14.bc'), ...packages]);
    t.equal(stderr, '');
    t.match(stdout, /^define .*@_Z3sinf\(/m);
  });
});

for (const llvm of [14, 22]) {
  t.test(`libclc ${llvm}`, async (t) => {
    const libraries = [corpus(`libclc-${llvm}/nvptx64--nvidiacl.bc`)];
    const packages = [savePackage(libraries)];
    testKernels(t, { llvm, flags: ['-target', 'nvptx64-nvidia-nvcl'], libraries, packages });
  });
}

t.test('ROCm, as one package for each library', async (t) => {
  const controls = ['isa_version_900', 'wavefrontsize64_on', 'finite_only_off', 'daz_opt_off', 'abi_version_400'];
  const names = [...controls.map((name) => `oclc_${name}`), 'ockl', 'ocml', 'opencl'];
  const libraries = names.map((name) => corpus(`rocm/${name}.bc`));
  const packages = libraries.map((library) => savePackage(library));
  testKernels(t, { llvm: 22, clang: 15, flags: ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx900'], libraries, packages });
});

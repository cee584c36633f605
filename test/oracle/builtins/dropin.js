// With the file that `bifpack dropin` writes, clang must give the assembly that its own link gives.
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link } from '../../../dist/index.js';
import { bifpack, execute, scratch } from '../../support/cli.js';
import { assemble, corpus, disassemble, vendor } from '../../support/llvm.js';
import { save } from '../loader/harness.js';
import { BUILD_ENV, builtinBitcode, clang, instructionsOf, sourcePath, tryClang } from './support.js';

const ROCM = { 15: corpus('rocm'), 22: vendor('rocm') };
const OPENCL = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx90a:xnack+', sourcePath('options.cl')];
const HIP_TARGET = ['--offload-arch=gfx90a', '-nogpuinc', '--no-gpu-bundle-output', '-cuid=1'];
const HIP = [...HIP_TARGET, '--cuda-device-only', sourcePath('options.hip')];

const tryDropin = (llvm, inputs, output) =>
  bifpack(['dropin', ...inputs, '--llvm-config', `llvm-config-${llvm}`, '-o', output], { env: BUILD_ENV });

/** Makes a folder, and then moves it. */
function dropin(llvm, ...inputs) {
  const made = `${save('')}.made`;
  const { status, stderr } = tryDropin(llvm, inputs, made);
  if (status !== 0) throw new Error(stderr);
  renameSync(made, `${made} and moved`);
  return `${made} and moved`;
}

const FOLDERS = { 15: dropin(15, ROCM[15]), 22: dropin(22, ROCM[22]) };
const configOf = (folder) => ['--config', join(folder, 'clang.cfg')];
const ownOf = (llvm) => [`--rocm-device-lib-path=${ROCM[llvm]}`];

function assertSameCode(t, llvm, args, own = ownOf(llvm), folder = FOLDERS[llvm]) {
  const expected = clang(llvm, [...own, ...args, '-S']).stdout;
  const actual = clang(llvm, [...configOf(folder), ...args, '-S']);
  const name = args.filter((word) => !word.includes('/')).join(' ');
  t.strictSame([instructionsOf(actual.stdout), actual.stderr], [instructionsOf(expected), ''], name);
  return expected;
}

const IS_FLOAT_OPTION =
  /^-(Ofast|mrecip$|m(no-)?(amdgpu-ieee|unsafe-fp)|(cl-|f).*(-fp|fp32|math|denorm|honor|zeros|approx|mad-|precision|parens|complex|cx-|float))|^-ffp-/;
/** The driver takes these without offering their values. */
const VALUES = {
  '-fdenormal-fp-math=': ['ieee', 'preserve-sign', 'positive-zero', 'dynamic', 'preserve-sign,ieee'],
  '-ffp-model=': ['precise', 'strict', 'fast', 'aggressive'],
  '-flimited-precision=': ['6'],
};
const COMBINATIONS = [
  '-O3 -ffast-math',
  '-Ofast -fno-fast-math',
  '-Ofast -cl-mad-enable',
  '-ffast-math -fno-finite-math-only',
  '-fno-honor-nans -fno-honor-infinities',
  '-cl-fast-relaxed-math -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt',
];

/** Asks the driver for its options, so that a new one is tried without being listed here. */
function floatOptionsOf(llvm) {
  const complete = (start) => execute(`clang-${llvm}`, [`--autocomplete=${start}`]).stdout.match(/^[^\t\n]+/gm) ?? [];
  const names = complete('-').filter((name) => IS_FLOAT_OPTION.test(name) && !name.includes('swift'));
  const spell = (name) => (name.endsWith('=') ? (VALUES[name] ?? complete(name)).map((value) => name + value) : name);
  return ['', ...names.flatMap(spell), ...COMBINATIONS].map((line) => ['-O2', ...(line ? line.split(' ') : [])]);
}

/** One of each set of options for which the driver runs the same commands. */
function distinctAmong(llvm, args, options) {
  const byCommands = new Map();
  for (const each of options) {
    const { stderr } = tryClang(llvm, ['-###', '-w', ...ownOf(llvm), ...args, ...each, '-S']);
    if (!stderr.includes('error:') && !byCommands.has(stderr)) byCommands.set(stderr, each);
  }
  return [...byCommands.values()];
}

for (const llvm of [15, 22]) {
  const options = floatOptionsOf(llvm);
  for (const [language, args] of Object.entries({ OpenCL: OPENCL, HIP })) {
    t.test(`${language} under every floating-point option of clang ${llvm}`, async (t) => {
      const codes = new Set();
      const refused = [];
      for (const each of distinctAmong(llvm, args, options)) {
        const own = tryClang(llvm, ['-w', ...ownOf(llvm), ...args, ...each, '-S']);
        const ours = tryClang(llvm, ['-w', ...configOf(FOLDERS[llvm]), ...args, ...each, '-S']);
        t.strictSame([ours.status, ours.stdout], [own.status, own.stdout], each.join(' '));
        if (own.status === 0) codes.add(instructionsOf(own.stdout).join());
        else refused.push(each.join(' '));
      }
      t.ok(t.count >= 30 && refused.length <= 5, `${t.count} sets were tried, and clang refused only ${refused}`);
      t.ok(codes.size >= 6, `they give ${codes.size} different codes`);
    });
  }

  t.test(`clang ${llvm} at other levels, and in steps`, async (t) => {
    for (const options of ['-O0', '-Oz -g', '-O2 -mcpu=gfx1030 -cl-std=CL2.0'])
      assertSameCode(t, llvm, [...OPENCL, ...options.split(' ')]);
    const emit = (...args) => clang(llvm, [...configOf(FOLDERS[llvm]), ...args, '-S', '-emit-llvm']).stdout;
    t.notMatch(emit(...OPENCL, '-O0'), /bifpack|appending/, 'nothing of the stubs stays');
    t.match(emit(...OPENCL, '-nogpulib'), /^declare .*@_Z3powff/m, '-nogpulib holds');
    t.match(emit(...HIP_TARGET, '--cuda-host-only', save('void host() {}', 'hip')), /_Z4hostv/, "the host's half");
    // The second compilation links the stubs again, as under -save-temps.
    const inSteps = (libraries) => {
      const first = clang(llvm, [
        ...libraries,
        ...OPENCL,
        '-O2',
        '-Xclang',
        '-disable-llvm-passes',
        '-c',
        '-emit-llvm',
      ]);
      const path = save(Buffer.from(first.stdout, 'latin1'));
      return instructionsOf(clang(llvm, [...libraries, ...OPENCL.slice(0, -1), '-O2', '-S', path]).stdout);
    };
    t.strictSame(inSteps(configOf(FOLDERS[llvm])), inSteps(ownOf(llvm)));
  });
}

t.test("the driver's choice of libraries holds", async (t) => {
  t.match(assertSameCode(t, 22, [...OPENCL, '-O2', '-fsanitize=address']), /__asan_report/);
  const openMp = save(
    `#pragma omp declare target
     float __ocml_pow_f32(float, float);
     float power(float x, float y) { return __ocml_pow_f32(x, y); }
     #pragma omp end declare target`,
    'c',
  );
  const offload = ['-fopenmp', '--offload-arch=gfx90a', '--offload-device-only', '-O2', openMp];
  const [own, ours] = [ownOf(22), configOf(FOLDERS[22])].map((args) => clang(22, [...args, ...offload, '-S']).stdout);
  t.match(own, /llvm\.amdgcn\.|v_log_f32|llvm\.exp/);
  t.equal(...[ours, own].map((text) => text.match(/^define [^]*?^\}|^power:[^]*?^\.Lfunc_end/m)[0]), 'OpenMP');
  const unlinked = save(
    `extern "C" __attribute__((device)) float _Z3sinf(float);
     __attribute__((device)) float f(float x) { return _Z3sinf(x); }`,
    'hip',
  );
  const hip = clang(22, [...configOf(FOLDERS[22]), ...HIP.slice(0, -1), '-fgpu-rdc', unlinked, '-S', '-emit-llvm']);
  t.match(hip.stdout, /^declare .*@_Z3sinf/m, "HIP does not get OpenCL's library");
});

t.test('builtins that passes call are imported where clang links after optimising', async (t) => {
  const source = save('kernel void k(global float *o) { float x = o[2]; o[0] = sin(x); o[1] = cos(x); }', 'cl');
  const late = ['-Xclang', '-mlink-builtin-bitcode-postopt', '-mllvm', '-amdgpu-prelink'];
  t.match(assertSameCode(t, 22, [...OPENCL.slice(0, -1), source, '-O2', ...late]), /^_Z6sincosf\w+:/m);
});

t.test('one module stands for -mlink-builtin-bitcode', async (t) => {
  for (const [file, triple, more] of [
    ['tahiti-amdgcn-mesa-mesa3d.bc', 'amdgcn-mesa-mesa3d', []],
    ['amdgcn-amd-amdhsa.bc', 'amdgcn-amd-amdhsa', ['-nogpulib']],
  ]) {
    const path = corpus(`libclc-22/${file}`);
    const args = ['-target', triple, '-mcpu=gfx900', '-Ofast', sourcePath('controls.cl')];
    assertSameCode(t, 22, args, [...more, ...builtinBitcode(path)], dropin(22, path));
  }
});

t.test("a module beside the folder comes after the driver's libraries", async (t) => {
  const functions = ['_Z3powff(float %x, float %y)', 'mine(float %x)'].map(
    (head) => `define float @${head} { ret float %x }`,
  );
  const library = save(assemble(['target triple = "amdgcn-amd-amdhsa"', ...functions].join('\n'), 22));
  const source = save('float mine(float); kernel void k(global float *o) { *o = mine(pow(o[1], o[2])); }', 'cl');
  const own = [...ownOf(22), ...builtinBitcode(library)];
  const code = assertSameCode(t, 22, [...OPENCL.slice(0, -1), source, '-O2'], own, dropin(22, library, ROCM[22]));
  t.match(code, /v_exp_f32/);
  t.notMatch(code, /mine/);
});

t.test('a call that does not fit is a warning, and the compilation goes on', async (t) => {
  const library = save(assemble('target triple = "amdgcn-amd-amdhsa"\ndefine i32 @f(float %x) { ret i32 1 }', 22));
  const source = save('int f(long); kernel void k(global int *o) { *o = f(1); }', 'cl');
  const args = [...configOf(dropin(22, library)), ...OPENCL.slice(0, -1), '-nogpulib', source, '-S'];
  t.match(tryClang(22, args), { status: 0, stderr: /^warning: bifpack: .*\bf\b/m });
});

for (const llvm of [15, 22, 23]) {
  t.test(`link --as-builtins takes clang ${llvm}'s choices from the stubs`, async (t) => {
    const folder = FOLDERS[llvm] ?? FOLDERS[22];
    const libraries = ['opencl', 'ocml', 'ockl'].map((name) => join(folder, `${name}.bifbc`));
    for (const options of ['-O2', '-Ofast', '-O3 -ffast-math', '-O2 -cl-finite-math-only -cl-denorms-are-zero']) {
      const args = [...OPENCL.slice(0, -1), ...options.split(' ')];
      const emit = (from) => {
        const words = [`--rocm-device-lib-path=${from}`, '-Xclang', '-disable-llvm-passes', '-c', '-emit-llvm'];
        return Buffer.from(clang(llvm, [...args, ...words, OPENCL.at(-1)]).stdout, 'latin1');
      };
      const finish = (bitcode) => instructionsOf(clang(llvm, [...args, '-nogpulib', '-S', save(bitcode)]).stdout);
      const kernel = emit(folder);
      const { bitcode, warnings } = link(kernel, { libraries, asBuiltins: true });
      t.strictSame([finish(bitcode), warnings], [finish(emit(ROCM[llvm] ?? ROCM[22])), []], options);
      t.notMatch(disassemble(bitcode, llvm), /bifpack|appending/);
      if (options !== '-O2') continue;
      const plain = disassemble(link(kernel, { libraries }).bitcode, llvm);
      t.equal(plain.match(/^@\d+ = appending/gm).length, 3, 'a plain link keeps them, each on its own');
    }
  });
}

t.test('bad input is refused, and nothing is written or lost', async (t) => {
  const output = join(scratch(t), 'out');
  for (const [inputs, status, stderr] of [
    [[corpus('libclc-22')], 1, /name a folder with ocml.bc and ockl.bc, or else a module in it/],
    [[FOLDERS[22]], 1, /ockl.bc: this is a stub/],
    [[ROCM[22], ROCM[15]], 2, /takes one folder/],
    [[save('not bitcode')], 1, /bitcode/],
    [['missing'], 1, /missing: cannot read/],
  ]) {
    t.match(tryDropin(22, inputs, output), { status, stderr });
  }
  t.notOk(existsSync(output));
  const bytes = readFileSync(join(ROCM[22], 'ocml.bc'));
  const own = scratch(t, { 'ocml.bc': bytes });
  t.match(tryDropin(22, [join(own, 'ocml.bc')], own), { status: 1, stderr: /also an input/ });
  t.strictSame([readdirSync(own), readFileSync(join(own, 'ocml.bc')).equals(bytes)], [['ocml.bc'], true]);
});

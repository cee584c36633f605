// The attribute and constant rules, through the core and the C++ loader from one table.
import t from 'tap';
import { link } from '../../../dist/index.js';
import { assemble, disassemble, RELEASES } from '../../support/llvm.js';
import { load, save, savePackage, tryLoad } from '../loader/harness.js';
import { clang } from './support.js';

const LLVM = 22;
const MARK = '"stack-protector-buffer-size"="8"';
const FLUSH = 'preserve-sign,preserve-sign';
const FINITE = '"no-nans-fp-math"="true" "no-infs-fp-math"="true"';
const NO_SIGNED_ZEROS = '"no-signed-zeros-fp-math"="true"';
const MAD = '"less-precise-fpmad"="true"';
const cpu = (name) => `"target-cpu"="${name}"`;
const features = (list) => `"target-features"="${list}"`;
const denormals = (mode) => `"denormal-fp-math"="${mode}"`;
const floatDenormals = (mode) => `"denormal-fp-math-f32"="${mode}"`;

/** `declared` is on the builtin's declaration, as clang writes it, and `defined` on the kernel. */
function kernelOf({
  release = 22,
  declared,
  defined = declared ?? '',
  body = '',
  isOpenCL = true,
  more = '',
  triple = '',
}) {
  return assemble(
    `target triple = "${triple}"
     declare void @builtin() ${declared === undefined ? '' : `${declared} ${MARK}`}
     define void @kernel(float %x) ${defined} {
       ${body}
       call void @builtin()
       ret void
     }
     ${more}
     ${isOpenCL ? '!opencl.ocl.version = !{}' : ''}
     !llvm.ident = !{!99}
     !99 = !{!"Some clang version ${release}.0.1"}`,
    LLVM,
  );
}

/** Each takes a kernel, a package and settings, and gives the linked module's text and the notes, or throws. */
const LINKERS = {
  core(kernel, library, set) {
    const { bitcode, warnings } = link(kernel, { libraries: [library], asBuiltins: true, ...(set && { set }) });
    return { text: disassemble(bitcode, LLVM), notes: warnings.map(({ message }) => message) };
  },
  loader(kernel, library, set = []) {
    const { bitcode, notes } = load(LLVM, kernel, ['--as-builtins', ...set.map((each) => `--set=${each}`), library]);
    return { text: disassemble(bitcode, LLVM), notes };
  },
};

const wordsOf = (attributes) => (attributes.match(/\S+/g) ?? []).sort();

function attributesOf(text, name) {
  const group = new RegExp(`^(?:define|declare) .*@${name}\\(.*?(?: #(\\d+))?( [!{].*)?$`, 'm').exec(text)[1];
  return wordsOf(group ? new RegExp(`^attributes #${group} = \\{(.*)\\}`, 'm').exec(text)[1] : '');
}

/** A name, the kernel, the builtin's attributes in the library, and those that it must end with. */
// prettier-ignore
const ATTRIBUTE_CASES = [
  ['options come, and replace', { declared: `${FINITE} convergent nounwind` }, '"no-nans-fp-math"="false" "own"', `${FINITE} convergent nounwind "own" ${MARK}`],
  ['what is not an option stays behind', { declared: 'cold willreturn "uniform-work-group-size"="true"' }, '', MARK],
  ['a pragma on a definition does not count', { declared: FINITE, defined: '"no-nans-fp-math"="false"' }, '', `${FINITE} ${MARK}`],
  ['without clang\'s declarations, what the definitions share', { defined: `optsize ${MAD} ${cpu('gfx900')}`, more: `define void @other() ${MAD} { ret void }` }, '', `${MAD} ${cpu('gfx900')}`],
  ['a kernel without attributes gives none', {}, 'noinline', 'noinline'],
  ['-Oz', { declared: 'optsize minsize' }, '', `optsize minsize ${MARK}`],
  ['-Oz spares optnone', { declared: 'optsize minsize' }, 'noinline optnone', `noinline optnone ${MARK}`],
  ['nounwind is no option outside GPU languages', { declared: 'nounwind', isOpenCL: false }, '', MARK],
  ['nor for OpenCL before 16', { release: 15, declared: 'convergent nounwind' }, '', `convergent ${MARK}`],
  ['nor unless every declaration is convergent', { declared: 'convergent nounwind', more: `declare void @other() nounwind ${MARK}` }, '', MARK],
  ['but for CUDA', { release: 15, declared: 'convergent nounwind', isOpenCL: false }, '', `convergent nounwind ${MARK}`],
  ['no processor before 17', { release: 16, declared: `${cpu('gfx900')} ${features('+a')}` }, cpu('gfx803'), `${cpu('gfx803')} ${MARK}`],
  ['no features before 18', { release: 17, declared: `${cpu('gfx900')} ${features('+a')}` }, cpu('gfx803'), `${cpu('gfx900')} ${MARK}`],
  ['the builtin\'s own features stand', { release: 18, declared: features('+a,+b,-c') }, features('+z,-b'), `${features('+a,+z,-b,-c')} ${MARK}`],
  ['denormal modes replace before 17', { release: 16, declared: denormals(FLUSH) }, denormals('positive-zero,positive-zero'), `${denormals(FLUSH)} ${MARK}`],
  ['a dynamic mode takes the default', { declared: '' }, denormals('dynamic,dynamic'), MARK],
  ['a dynamic mode takes the kernel\'s', { declared: denormals(FLUSH) }, denormals('dynamic,dynamic'), `${denormals(FLUSH)} ${floatDenormals(FLUSH)} ${MARK}`],
  ['half a dynamic mode', { declared: floatDenormals(FLUSH) }, floatDenormals('ieee,dynamic'), `${floatDenormals('ieee,preserve-sign')} ${MARK}`],
  ['a fixed mode stays', { declared: floatDenormals('ieee') + ' ' + denormals(FLUSH) }, denormals('positive-zero'), `${denormals('positive-zero,positive-zero')} ${floatDenormals('ieee,ieee')} ${MARK}`],
  ['floats follow the kernel where the builtin says nothing', { declared: floatDenormals(FLUSH) }, '', `${floatDenormals(FLUSH)} ${MARK}`],
];

for (const [name, kernel, own, expected] of ATTRIBUTE_CASES) {
  t.test(name, async (t) => {
    const library = savePackage(
      assemble(
        `declare void @outside() ${own.replace('noinline optnone', '')}
         declare void @llvm.donothing()
         define void @builtin() ${own} { call void @outside()  call void @llvm.donothing()  ret void }`,
        LLVM,
      ),
    );
    for (const [linker, run] of Object.entries(LINKERS)) {
      const { text } = run(kernelOf(kernel), library);
      t.match(text, /^define internal void @builtin/m, linker);
      t.strictSame(attributesOf(text, 'builtin'), wordsOf(expected), linker);
      if (!own.includes('optnone')) t.strictSame(attributesOf(text, 'outside'), wordsOf(expected), 'a declaration');
      t.notMatch(attributesOf(text, 'llvm.donothing').join(), /"/, 'no intrinsic');
    }
  });
}

const ISA = 'ISA_version';
const ABI = 'ABI_version';
const SQRT = 'correctly_rounded_sqrt32';
const abiFlag = (name, value) =>
  `!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"${name}_code_object_version", i32 ${value}}`;
const unsettled = (name, value) => ({
  notes: [new RegExp(`__oclc_${name}, so it is the more accurate value, ${value}; `)],
});
const BOUND = '!1 = !{float 2.5}';
const SQRT_CALL = { body: 'call float @_Z4sqrtf(float %x)', more: 'declare float @_Z4sqrtf(float)' };
const RELAXED = { declared: `${FINITE} ${NO_SIGNED_ZEROS}`, body: 'fadd fast float %x, %x' };

/** The kernel, the constants that the library reads with the values that they must get, and `set`, `notes` or `error`. */
// prettier-ignore
const CONSTANT_CASES = [
  [{ declared: cpu('gfx90a') }, { [ISA]: 9010, wavefrontsize64: 1, wavefrontsize_log2: 6, daz_opt: 0, finite_only_opt: 0, unsafe_math_opt: 0 }],
  [{ declared: cpu('gfx1030') }, { [ISA]: 10300, wavefrontsize64: 0, wavefrontsize_log2: 5 }],
  [{ declared: `${cpu('gfx1100')} ${features('+dpp,+wavefrontsize64')}` }, { [ISA]: 11000, wavefrontsize64: 1, wavefrontsize_log2: 6 }],
  [{ defined: cpu('gfx942:sramecc+:xnack-') }, { [ISA]: 9402 }],
  ...Object.entries({ 9: 9000, '9-4': 9402, '10-1': 10100, '10-3': 10300, 11: 11003, '11-7': 11700, 12: 12000, '12-5': 12500, 13: 13100 }).map(([family, number]) => [{ declared: cpu(`gfx${family}-generic`) }, { [ISA]: number }]),
  [{ triple: 'amdgpu9.0a-amd-amdhsa' }, { [ISA]: 9010, wavefrontsize64: 1 }],
  [{ triple: 'amdgpu10.3-amd-amdhsa' }, { [ISA]: 10300, wavefrontsize64: 0 }],
  [{ triple: 'amdgpu11-amd-amdhsa' }, { [ISA]: 11003 }],
  [{ declared: cpu('gfx1151'), triple: 'amdgpu11-amd-amdhsa' }, { [ISA]: 11501 }],
  [{}, { [ISA]: 0 }, { error: /does not tell the value of __oclc_ISA_version/ }],
  [{ declared: cpu('gfx9') }, { wavefrontsize64: 0 }, { error: /does not tell the value of __oclc_wavefrontsize64; compile it with -mcpu, or (--)?set __oclc_ISA_version/ }],
  [{}, { [ISA]: 9010, wavefrontsize64: 1 }, { set: [`__oclc_${ISA}=gfx90a:xnack-`] }],
  [{ declared: cpu('gfx900') }, { wavefrontsize64: 0, wavefrontsize_log2: 5 }, { set: ['__oclc_wavefrontsize64=false'] }],
  [{ more: abiFlag('amdhsa', 500) }, { [ABI]: 500 }],
  [{ release: 16, more: abiFlag('amdgpu', 500) }, { [ABI]: 500 }],
  [{ release: 15 }, { [ABI]: 400 }],
  [{ release: 19 }, { [ABI]: 500 }, { notes: [/__oclc_ABI_version, so it is clang's default, 500/] }],
  [{}, { [ABI]: 600 }, { notes: [/default, 600/] }],
  [{ more: `@__oclc_${ABI} = weak_odr constant i32 400` }, { [ABI]: 400 }],
  [{ more: `@__oclc_${ABI} = weak_odr constant i32 400` }, { [ABI]: 500 }, { set: [`__oclc_${ABI}=500`] }],
  [{ declared: floatDenormals(FLUSH) }, { daz_opt: 1 }],
  [{ declared: denormals('preserve-sign') }, { daz_opt: 0 }, unsettled('daz_opt', 0)],
  [{ declared: `${denormals(FLUSH)} ${floatDenormals('ieee,ieee')}` }, { daz_opt: 0 }],
  [{ declared: '"no-nans-fp-math"="true"' }, { finite_only_opt: 0 }],
  [{ release: 15, declared: FINITE }, { finite_only_opt: 0, unsafe_math_opt: 0 }, unsettled('finite_only_opt', 0)],
  [{ release: 15, declared: `"unsafe-fp-math"="true" ${MAD}` }, { unsafe_math_opt: 1 }],
  [{ declared: `${NO_SIGNED_ZEROS} ${MAD}`, body: 'fadd nsz float %x, %x' }, { unsafe_math_opt: 0 }],
  [{ declared: '', body: 'fadd fast float %x, %x' }, { unsafe_math_opt: 0 }],
  [{ declared: `${NO_SIGNED_ZEROS} ${MAD}`, ...SQRT_CALL, body: 'call reassoc afn float @_Z4sqrtf(float %x)' }, { unsafe_math_opt: 1 }],
  [{ ...RELAXED, declared: `${RELAXED.declared} ${MAD}` }, { unsafe_math_opt: 1, finite_only_opt: 1 }],
  [{ ...RELAXED, declared: `${NO_SIGNED_ZEROS} ${MAD}`, more: 'declare void @f(float nofpclass(nan inf))' }, { finite_only_opt: 1 }],
  [{ ...RELAXED, declared: `${NO_SIGNED_ZEROS} ${MAD}`, more: 'declare void @f(float nofpclass(nan))' }, { finite_only_opt: 0 }],
  [RELAXED, { unsafe_math_opt: 0 }, unsettled('unsafe_math_opt', 0)],
  [RELAXED, { unsafe_math_opt: 1 }, { set: ['__oclc_unsafe_math_opt=1'] }],
  [{ ...RELAXED, release: 21 }, { unsafe_math_opt: 0, finite_only_opt: 0 }],
  [{ ...RELAXED, release: 21, isOpenCL: false }, { finite_only_opt: 0 }, unsettled('finite_only_opt', 0)],
  [{ body: 'fdiv float %x, 3.0\nfdiv float %x, %x, !fpmath !1', more: BOUND }, { [SQRT]: 0 }],
  [{ body: 'fdiv float %x, %x' }, { [SQRT]: 1 }],
  [SQRT_CALL, { [SQRT]: 1 }],
  [{ ...SQRT_CALL, release: 17 }, { [SQRT]: 1 }, unsettled(SQRT, 1)],
  [{ isOpenCL: false }, { [SQRT]: 1 }, unsettled(SQRT, 1)],
  [{ isOpenCL: false, body: 'call float @llvm.sqrt.f32(float %x), !fpmath !1', more: BOUND }, { [SQRT]: 0 }],
  [{}, { [SQRT]: 1 }, { set: [`__oclc_${SQRT}=1`] }],
  [{}, { novel: 0 }, { error: /does not tell the value of __oclc_novel; (set it|give it with --set)/ }],
  [{}, { novel: 3 }, { set: ['__oclc_novel=3'] }],
  [{}, { daz_opt: 0 }, { set: ['__oclc_daz_op=1'], error: /there is no \w+ "__oclc_daz_op"/ }],
  [{}, { daz_opt: 0 }, { set: ['__oclc_daz_opt=often'], error: /__oclc_daz_opt is "often"; it must be/ }],
];

function readerOf(names, definition) {
  const typeOf = (name) => (/version|log2/.test(name) ? 'i32' : 'i8');
  const lines = names.map((name) => `@__oclc_${name} = ${definition(typeOf(name))}`);
  const loads = names.map((name) => `load volatile ${typeOf(name)}, ptr @__oclc_${name}`);
  return savePackage(assemble([...lines, 'define void @builtin() {', ...loads, 'ret void }'].join('\n'), LLVM));
}

const valuesIn = (text) =>
  Object.fromEntries(Array.from(text.matchAll(/^@__oclc_(\w+) = .* i\d+ (\d+)/gm), ([, name, n]) => [name, Number(n)]));

for (const [kernel, expected, { set, notes = [], error } = {}] of CONSTANT_CASES) {
  t.test(`${JSON.stringify(expected)} for ${JSON.stringify({ ...kernel, set })}`, async (t) => {
    const library = readerOf(Object.keys(expected), (type) => `external constant ${type}`);
    for (const [linker, run] of Object.entries(LINKERS)) {
      if (error) {
        t.throws(() => run(kernelOf(kernel), library, set), error, linker);
        continue;
      }
      const linked = run(kernelOf(kernel), library, set);
      t.strictSame(valuesIn(linked.text), expected, linker);
      t.match({ ...linked, count: linked.notes.length }, { notes, count: notes.length }, 'notes');
    }
  });
}

t.test("a library's own value gives way, unless nothing else is known", async (t) => {
  const library = readerOf([ISA, 'daz_opt', 'novel'], (type) => `linkonce_odr hidden constant ${type} 1`);
  for (const [linker, run] of Object.entries(LINKERS)) {
    const { text } = run(kernelOf({ declared: cpu('gfx906') }), library);
    t.strictSame(valuesIn(text), { [ISA]: 9006, daz_opt: 0, novel: 1 }, linker);
    t.equal(text.match(/^@__oclc_\w+ = internal constant/gm).length, 3);
  }
});

/** A global's name and type, a setting, and what the global then holds or the error. */
// prettier-ignore
const SETTING_CASES = [
  ['__bif_flag_MadEnable', 'constant i8', 'MadEnable=TRUE', 'i8 1'],
  ['__MadEnable', 'constant i32', '__bif_flag_MadEnable=1', 'i32 1'],
  ['__bif_flag_MadEnable', 'constant i8', 'MadEnable=2', /must be true, false, 1 or 0/],
  ['__bif_flag_MaxHWThreadIDPerSubDevice', 'constant i64', 'MaxHWThreadIDPerSubDevice=-1', 'i64 4294967295'],
  ['__bif_flag_ProfilingTimerResolution', 'constant float', 'ProfilingTimerResolution=.5', 'float 5.000000e-01'],
  ['__ProfilingTimerResolution', 'constant i32', 'ProfilingTimerResolution=1', 'i32 1065353216'],
  ['__bif_flag_MadEnable', 'constant float', 'MadEnable=1', /an integer/],
  ['__oclc_ABI_version', 'constant i32', '__oclc_ABI_version=450', /must be 400, 500 or 600/],
  ['__oclc_wavefrontsize_log2', 'constant i32', '__oclc_wavefrontsize_log2=7', /from 5 to 6/],
  ['tile_size', 'constant i16', 'tile_size=0x20', 'i16 32'],
  ['tile_size', 'constant i64', 'tile_size=-2', 'i64 -2'],
  ['tile_size', 'constant i64', 'tile_size=18446744073709551615', 'i64 -1'],
  ['tile_size', 'constant i8', 'tile_size=256', /from -128 to 255/],
  ['gain', 'constant float', 'gain=2', 'float 2.000000e+00'],
  ['gain', 'constant double', 'gain=0.1', 'double 1.000000e-01'],
  ['counter', 'global i32', 'counter=1', /there is no flag "counter"/],
  ['tile_size', 'constant i32', 'builtin=1', /there is no flag "builtin"/],
];

for (const [name, declared, setting, expected] of SETTING_CASES) {
  t.test(`${setting} for the ${declared} ${name}`, async (t) => {
    const text = `@${name} = external ${declared}
      define void @builtin() { load volatile i8, ptr @${name}  ret void }`;
    const [kernel, library] = [kernelOf({}), savePackage(assemble(text, LLVM))];
    for (const [linker, run] of Object.entries(LINKERS)) {
      if (expected instanceof RegExp) t.throws(() => run(kernel, library, [setting]), expected, linker);
      else t.match(run(kernel, library, [setting]).text, `@${name} = internal constant ${expected}\n`, linker);
    }
  });
}

t.test('without asBuiltins, the loader only sets what it is told', async (t) => {
  const library = readerOf([ISA, 'daz_opt'], (type) => `external constant ${type}`);
  const kernel = kernelOf({ declared: cpu('gfx906') });
  const loaded = load(LLVM, kernel, ['--set=__oclc_daz_opt=true', library]);
  t.strictSame(valuesIn(disassemble(loaded.bitcode, LLVM)), { daz_opt: 1 });
  t.strictSame(loaded.undefined, [`__oclc_${ISA}`]);
  const trySet = (setting) => tryLoad(LLVM, kernel, [`--set=__oclc_${setting}`, library]);
  t.match(trySet(`${ISA}=4294967296`), { status: 1, stderr: /must be a processor/ });
  t.match(trySet('daz_opt=2'), { status: 1, stderr: /must be true, false, 1 or 0/ });
});

for (const release of RELEASES.filter((release) => release >= 14)) {
  t.test(`the attributes are those that clang ${release} gives`, async (t) => {
    const builtins = {
      plain: '',
      dynamic: `${denormals('dynamic,dynamic')} ${cpu('gfx803')} ${features('+dpp,-mai-insts')} "frame-pointer"="all"`,
      fixed: `noinline optnone ${floatDenormals('positive-zero,positive-zero')}`,
    };
    const names = Object.keys(builtins);
    const bodies = names.map((name) => `define void @${name}() ${builtins[name]} { ret void }`);
    const library = save(assemble(['target triple = "amdgcn-amd-amdhsa"', ...bodies].join('\n'), release));
    const source = save(
      `${names.map((name) => `void ${name}(void);`).join('')} kernel void k() { ${names.join('();')}(); }`,
      'cl',
    );
    // clang leaves these out of its own functions, since the processor alone decides them.
    const comparable = (text) =>
      names.map((name) => attributesOf(text.replace(/,\+(gws|image-insts|vmem-to-lds-load-insts)/g, ''), name));
    for (const options of [
      '-O0',
      '-Oz -cl-denorms-are-zero',
      '-O2 -cl-fast-relaxed-math -fdenormal-fp-math=preserve-sign',
    ]) {
      const args = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx90a', '-nogpulib', ...options.split(' '), source];
      const compile = (...more) =>
        Buffer.from(
          clang(release, [...args, '-c', '-emit-llvm', '-Xclang', '-disable-llvm-passes', ...more]).stdout,
          'latin1',
        );
      const expected = comparable(disassemble(compile('-Xclang', '-mlink-builtin-bitcode', '-Xclang', library), LLVM));
      for (const [linker, run] of Object.entries(LINKERS)) {
        t.strictSame(comparable(run(compile(), savePackage(library)).text), expected, `${linker}, ${options}`);
      }
    }
  });
}

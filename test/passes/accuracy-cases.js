// What IGC's pass does with one marked instruction. The tests with Node alone and those with LLVM both go through these.

export const ATTRIBUTE = 'fpbuiltin-max-error';
export const DIVIDE = '__builtin_spirv_divide_cr_f32_f32';

// A callee, a budget (`none` for no attribute, `empty` for ""), the new callee (`=` for the same), and diagnostics:
// a missing level, or `error`. `ocl:` and `svml:` stand for the two long prefixes.
const CALLS = `
ocl:sin:f none =
ocl:sin:f 2.500000 svml:sinf_ha
ocl:sin:f 4.000000 svml:sinf
ocl:sin:f 5000.000000 svml:sinf_ep
ocl:sin:f 4096.500000 svml:sinf_ep
ocl:sin:d 4096.500000 svml:sin
ocl:sin:d 2.500000 svml:sin_ha
ocl:sin:d 40000.000000 svml:sin
ocl:sin:d 70000000.000000 svml:sin_ep
ocl:sinh:d 70000000.000000 svml:sinh ep
ocl:tan:f 2.500000 svml:tanf_ha
ocl:exp:f 4.000000 svml:expf
ocl:log1p:f 5000.000000 svml:log1pf_ep
ocl:atan2:ff 5000.000000 svml:atan2f_ep
ocl:pow:ff 2.500000 svml:powf_ha
ocl:hypot:ff 4.000000 svml:hypotf_la
ocl:log2:d 40000.000000 svml:log2_v2
ocl:erfc:d 2.500000 svml:erfc_ha
ocl:sqrt:f 0.500000 _Z19__spirv_ocl_sqrt_crf
ocl:sqrt:f 2.500000 =
ocl:sqrt:f 4.000000 = low
ocl:sqrt:f 5000.000000 = ep low
ocl:sqrt:Dh 0.500000 _Z19__spirv_ocl_sqrt_crDh
ocl:sqrt:Dh 5000.000000 = low
ocl:sqrt:d 0.5 =
ocl:tan:f 5000.000000 svml:tanf ep
ocl:rsqrt:f 2.500000 =
ocl:ldexp:ff 4.000000 =
ocl:cos:f 1 svml:cosf_ha
ocl:cos:f 0.999 svml:cosf_ha error
ocl:cos:f 3.999 svml:cosf_ha
ocl:cos:f 4095.999 svml:cosf
ocl:cos:f 4096 svml:cosf_ep
ocl:cos:d 67108863 svml:cos
ocl:cos:d 67108864 svml:cos_ep
ocl:cos:f 3.99999999999999999999 svml:cosf
ocl:cos:f 0x1p12 svml:cosf_ep
ocl:cos:f 1e3 svml:cosf
ocl:cos:f inf svml:cosf_ep
ocl:cos:f nan svml:cosf_ep
ocl:cos:f -2 svml:cosf_ha error
ocl:cos:f 4.0f svml:cosf_ha error
ocl:cos:f empty svml:cosf_ha error
ocl:sqrt:f 1.0 =
ocl:sqrt:f abc _Z19__spirv_ocl_sqrt_crf
ocl:rsqrt:f 0.5 = error
ocl:sqrt:Dv2_f 0.5 =
ocl:sin:Dv4_f 2.5 =
ocl:sin:Dv4_f 0.5 = error
ocl:sin:Dh 2.5 =
ocl:sinpi:f 4 svml:sinpif
__spirv_ocl_cospif 2 svml:cospif_ha
ocl:sinpi:d 4 =
ocl:tanpi:f 5000 svml:tanpif ep
ocl:tanpi:f 2 = high
ocl:powr:ff 8 svml:powrf
ocl:powr:dd 2 = high
ocl:pown:fi 8 =
ocl:sincos:fPf 2.5 =
_Z3sinf 2.5 =
llvm.sqrt.f32 0.5 = error
__spirv_ocl_sinf 2.5 =
ocl:sqrt_cr:f 0.5 =
ocl:native_sqrt:f 0.5 = error
ocl:half_sqrt:f 0.5 = error
_Z4sqrtf 0.5 = error
${DIVIDE} 0.5 =`;

// prettier-ignore
const TYPES = { f: 'float', d: 'double', Dh: 'half', i: 'i32', Pf: 'float*', Dv2_f: '<2 x float>', Dv4_f: '<4 x float>' };

/** The result has the type of the first parameter. */
export const CALL_CASES = CALLS.trim()
  .split('\n')
  .map((line) => {
    const [short, budget, target, ...diagnostics] = line.split(' ');
    const [, stem, codes = short === DIVIDE ? 'ff' : 'f'] = short.split(':');
    const callee = stem ? `_Z${`__spirv_ocl_${stem}`.length}__spirv_ocl_${stem}${codes}` : short;
    return {
      title: line,
      callee,
      parameters: codes.match(/Dv\d_f|Dh|Pf|./g).map((code) => TYPES[code]),
      budget: budget === 'none' ? undefined : budget.replace('empty', ''),
      target: target === '=' ? callee : target.replace('svml:', '__ocl_svml_'),
      diagnostics,
    };
  });

/** An opcode, its type, the metadata's text, and whether it becomes a call. */
export const ARITHMETIC_CASES = [
  ['fdiv', 'float', undefined, false],
  ...['1.500000', '2.499', '0.5', '-1', 'nan', 'junk'].map((budget) => ['fdiv', 'float', budget, true]),
  ...['5.000000', '5000.000000', '2.5'].map((budget) => ['fdiv', 'float', budget, false]),
  ...['fadd', 'fsub', 'fmul', 'frem'].map((opcode) => [opcode, 'float', '1.500000', false]),
  ...['double', 'half', '<2 x float>'].map((type) => ['fdiv', type, '0.5', false]),
];

/** Runs `resolve`, and returns its result with `errors` whether or not it throws them. */
export function outcomeOf(resolve) {
  try {
    return { ...resolve(), errors: [] };
  } catch (error) {
    if (!error.result) throw error;
    return { ...error.result, errors: error.errors };
  }
}

/** The diagnostics of one function, as the table above writes them. */
export function diagnosticsIn({ warnings, errors }, name) {
  const words = { 'accuracy-below-one': () => 'error', 'accuracy-fallback': ({ level }) => level };
  return [...errors, ...warnings].filter(({ symbol }) => symbol === name).map((each) => words[each.code](each));
}

// Builtins of pocl's real library, imported through the C interface and run.
import t from 'tap';
import { run, vendor } from '../../support/llvm.js';
import { buildWithC, save, savePackage } from './harness.js';

const LLVM = 22;
const { PI } = Math;
const OF_MATH =
  'acos asin asinh atan atanh cbrt ceil cos cosh exp expm1 floor log log10 log1p log2 round sign sin sinh';
const OF_MATH_TOO = 'sqrt tan tanh trunc atan2 hypot pow';

/** Each is asked for in `float` and in `double`, with as many of the arguments as it takes. */
const REFERENCES = {
  ...Object.fromEntries(`${OF_MATH} ${OF_MATH_TOO}`.split(' ').map((name) => [name, Math[name]])),
  acospi: (x) => Math.acos(x) / PI,
  asinpi: (x) => Math.asin(x) / PI,
  atanpi: (x) => Math.atan(x) / PI,
  atan2pi: (x, y) => Math.atan2(x, y) / PI,
  clamp: (x, low, high) => Math.min(Math.max(x, low), high),
  copysign: (x, y) => Math.abs(x) * Math.sign(y),
  cospi: (x) => Math.cos(PI * x),
  degrees: (x) => (x * 180) / PI,
  exp10: (x) => 10 ** x,
  exp2: (x) => 2 ** x,
  fdim: (x, y) => Math.max(x - y, 0),
  fma: (x, y, z) => x * y + z,
  fmax: Math.max,
  fmin: Math.min,
  fmod: (x, y) => x % y,
  logb: (x) => Math.floor(Math.log2(x)),
  mix: (x, y, share) => x + (y - x) * share,
  powr: Math.pow,
  radians: (x) => (x * PI) / 180,
  remainder: (x, y) => x - y * Math.round(x / y),
  rsqrt: (x) => 1 / Math.sqrt(x),
  sinpi: (x) => Math.sin(PI * x),
  tanpi: (x) => Math.tan(PI * x),
};
const ARGUMENTS = [0.703125, 0.3125, 0.5];
/** OpenCL allows `pow` 16 units in the last place, and the others fewer. */
const TOLERANCES = { float: 16 * 2 ** -23, double: 16 * 2 ** -52 };

const BUILTINS = Object.entries(REFERENCES).flatMap(([name, reference]) =>
  Object.keys(TOLERANCES).map((type) => ({ name, type, reference, values: ARGUMENTS.slice(0, reference.length) })),
);

/** pocl's headers rename each builtin like this. One declaration has another convention than the library's. */
const SOURCE = `
  int printf(const char *, ...);
  ${BUILTINS.map(({ name, type, values }) => {
    const convention = name === 'tanh' && type === 'float' ? ', ms_abi' : '';
    return `__attribute__((overloadable${convention})) ${type} _cl_${name}(${values.map(() => type).join()});`;
  }).join('\n')}
  int main(void) {
    ${BUILTINS.map(({ name, type, values }) => `printf("%.17g\\n", _cl_${name}(${values.map((value) => `(${type})${value}`).join()}));`).join('\n')}
  }`;

t.test("a hundred of pocl's builtins give the right numbers", async (t) => {
  const library = savePackage(vendor('pocl/kernel-x86_64-conda-linux-gnu-sse2.bc'));
  const [program, linked] = [save(''), save('')];
  run('clang', LLVM, ['-fPIC', '-c', '-emit-llvm', save(SOURCE, 'c'), '-o', program]);
  const runtime = buildWithC('test/oracle/loader/runtime.c', LLVM);
  const said = run(runtime, undefined, [program, library, linked, '_Z8_cl_erfcf', 'absent']).stdout.split('\n');
  t.strictSame(
    said.filter((line) => line && !line.startsWith('library ')),
    ['repaired _Z8_cl_tanhf 1', 'program printf main'],
  );
  t.match(run('llvm-nm', LLVM, ['--defined-only', '--extern-only', linked]).stdout, / _Z8_cl_erfcf\n/);

  const printed = run('lli', LLVM, [linked]).stdout.split('\n');
  t.equal(BUILTINS.length, 100);
  BUILTINS.forEach(({ name, type, reference, values }, at) => {
    const expected = reference(...values);
    const isClose = Math.abs(parseFloat(printed[at]) - expected) <= TOLERANCES[type] * Math.abs(expected);
    t.ok(isClose, `${type} ${name}(${values.join(', ')}) is ${printed[at]}, and should be ${expected}`);
  });
});

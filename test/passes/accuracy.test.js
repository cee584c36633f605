import t from 'tap';
import { createModule, readModule, resolveAccuracy } from '../../dist/index.js';
import { parseMaxError } from '#internal/passes/max-error.js';
import { begin, show, typeOf } from '../ir/support.js';
import { fixture } from '../support/fixtures.js';
import { ARITHMETIC_CASES, ATTRIBUTE, CALL_CASES, diagnosticsIn, DIVIDE, outcomeOf } from './accuracy-cases.js';
import { addCaller, kernelOf } from './programs.js';

const SIN = '_Z15__spirv_ocl_sinf';
const run = (input, options) => outcomeOf(() => resolveAccuracy(input, options));
const firstOf = (module, name) => module.getFunction(name).instructions[0];

function addArithmetic(module, name, opcode, type, operands) {
  const { build, x, y } = begin(module, name, type, { x: type, y: type });
  const result = build.createBinary(opcode, x, y, 'q');
  if (operands) result.metadata.set(ATTRIBUTE, module.metadata.tuple(operands));
  build.createRet(result);
}

t.test('each call gets its variant and its diagnostics', async (t) => {
  const module = createModule({ llvm: 14 });
  CALL_CASES.forEach((each, at) => addCaller(module, `case${at}`, each));
  const outcome = run(module.write());
  const written = readModule(outcome.bitcode);
  for (const [at, { title, target, diagnostics }] of CALL_CASES.entries()) {
    const name = `case${at}`;
    t.strictSame([firstOf(written, name).callee.name, diagnosticsIn(outcome, name)], [target, diagnostics], title);
  }
  t.match(outcome.warnings, [{ key: '_Z16__spirv_ocl_sinhd', level: 'ep', symbol: 'case9' }]);
  t.match(
    outcome.warnings.find(({ symbol }) => symbol === 'case53'),
    { key: '_spirv_ocl_tanpif' },
  );
  t.match(outcome.errors, [{ callee: '_Z15__spirv_ocl_cosf', maxError: '0.999' }]);
  const second = run(outcome.bitcode);
  t.strictSame([second.rewrites, second.bitcode], [[], outcome.bitcode]);
  t.strictSame(diagnosticsIn(second, 'case21'), ['ep', 'low']);
});

t.test('only a float division under 2.5 becomes a call', async (t) => {
  for (const [opcode, type, budget, isReplaced] of ARITHMETIC_CASES) {
    const module = createModule({ llvm: 22 });
    addArithmetic(module, 'f', opcode, type, budget && [budget]);
    const { bitcode, warnings } = resolveAccuracy(module.write());
    const made = firstOf(readModule(bitcode), 'f');
    const kept = isReplaced
      ? made.attributes.get('function', ATTRIBUTE).value
      : made.metadata.get(ATTRIBUTE)?.operands[0].text;
    const expected = [isReplaced ? `${DIVIDE},x,y` : 'x,y', budget, []];
    t.strictSame([made.operands.map(show).join(), kept, warnings], expected, `${opcode} ${type} ${budget}`);
    t.strictSame(resolveAccuracy(bitcode).rewrites, []);
  }
});

for (const release of [14, 22]) {
  t.test(`what changes and what stays, in bitcode of LLVM ${release}`, async (t) => {
    const input = fixture(`passes/marked.${release}.bc`);
    const { bitcode, rewrites, warnings } = resolveAccuracy(input);
    const module = readModule(bitcode);
    const added = ['__ocl_svml_sinf_ha', '__ocl_svml_logf', '__ocl_svml_coshf', DIVIDE];
    const namesIn = ({ functions }) => functions.map(({ name }) => name);
    t.strictSame(namesIn(module), [...namesIn(readModule(input)), ...added]);
    t.strictSame(
      [rewrites.map(({ symbol }) => symbol).join(), warnings],
      ['kept,kept,kept,kept,divided,divided,divided', []],
    );
    const [sine, reused, variadic] = module.getFunction('kept').instructions;
    const attributesOf = ({ attributes }) =>
      ['function', 'return', 0].map((at) =>
        attributes
          .at(at)
          .map(({ name }) => name)
          .join(),
      );
    t.strictSame(
      [attributesOf(sine.callee), attributesOf(sine)],
      [
        ['nounwind', 'noundef', 'noundef'],
        [ATTRIBUTE, '', 'inreg'],
      ],
    );
    t.strictSame(
      [sine.name, sine.fastMath.length, sine.operandBundles.length, sine.debugLocation.line],
      ['a', 7, 1, 3],
    );
    t.strictSame([attributesOf(reused.callee)[0], reused.callee.callingConvention], ['cold', 75]);
    t.equal(`${variadic.functionType}`, 'float (float)');
    const [call, ...rest] = module.getFunction('divided').instructions;
    t.strictSame([call.name, call.fastMath, call.metadata.entries(), call.debugLocation.line], ['q', [], [], 8]);
    t.strictSame(
      [call.callingConvention, call.callee.callingConvention, call.callee.attributes.isEmpty],
      [75, 75, true],
    );
    t.equal(
      rest
        .find(({ name }) => name === 'constant')
        .arguments.map(show)
        .join(),
      '1,4',
    );
  });
}

t.test('errors are all reported, and leave their instructions alone', async (t) => {
  const module = createModule({ llvm: 14 });
  const { types, constants } = module;
  module.addFunction('__ocl_svml_sinf', types.function(types.double, [types.double]));
  module.addVariable(DIVIDE, types.float);
  addCaller(module, 'call', { callee: SIN, budget: '4' });
  addArithmetic(module, 'clash', 'fdiv', 'float', ['1']);
  addArithmetic(module, 'empty', 'fdiv', 'float', []);
  addArithmetic(module, 'number', 'fdiv', 'float', [constants.float(typeOf(module, 'float'), 1)]);
  const input = module.write();
  t.throws(() => resolveAccuracy(input), { name: 'BifpackError', code: 'accuracy-type-clash', symbol: 'call' });
  const { errors, bitcode } = run(input);
  t.match(errors, [
    { target: '__ocl_svml_sinf', wantedType: 'float (float)', foundType: 'double (double)' },
    { code: 'accuracy-type-clash', symbol: 'clash', target: DIVIDE },
    { code: 'accuracy-bad-metadata', symbol: 'empty', instruction: 'fdiv %q' },
    { code: 'accuracy-bad-metadata', symbol: 'number' },
  ]);
  t.strictSame(bitcode, input);
});

t.test('budgets are read as LLVM reads them', async (t) => {
  const malformed = [
    '',
    ' 4',
    '4 ',
    '4\n',
    ...'4f 4ulp 4,5 1_000 1.2.3 . + e5 0x10 0x1p 0x.p1 Inf +inf Infinity NAN +nan nan()'.split(' '),
  ];
  for (const [value, texts] of [
    [2.5, ['2.500000', '25E-1']],
    [
      4,
      ['4.', '+4', '004', '4e', '4e+', '3.99999999999999999999', '0x3.fffffffffffffp0', `0x1${'0'.repeat(300)}p-1198`],
    ],
    [5, ['.5e1']],
    [4096, ['0x1p12']],
    [3, ['0X1.8P1']],
    [1, ['0x.8p1', '0x1.00000000000008p0']],
    [1 + 2 ** -52, ['0x1.000000000000080000000001p0']],
    [-2, ['-2', '-0x1p1']],
    [Infinity, ['1e999', '0x1p9999', 'inf', 'INFINITY', '+Inf']],
    [-Infinity, ['-inf', '-INFINITY', '-Inf']],
    [NaN, ['nan', '-nan', 'snan', 'NaN', 'nan(1)', 'nan7', 'nan(0x1f)']],
    [0, ['1e-999', '0x0p9999', ...malformed]],
  ]) {
    for (const text of texts) t.ok(Object.is(parseMaxError(text), value), `${JSON.stringify(text)} is ${value}`);
  }
});

t.test("another library's table", async (t) => {
  const kernel = kernelOf({ sinf: '2', [SIN]: '2', cosf: '9' });
  const builtins = { sinf: { high: 'exact_sin', low: 'quick_sin' }, cosf: { low: 'quick_cos', ep: null } };
  const targets = (table) => resolveAccuracy(kernel, { table }).rewrites.map(({ to }) => to);
  t.strictSame(targets({ builtins }), ['exact_sin', 'quick_cos']);
  t.strictSame(targets({ builtins, thresholds: { lowFrom: 2 } }), ['quick_sin', 'quick_cos']);
  t.strictSame(targets({ builtins, special: { cropMarker: 'sin' } }), ['exact_sin', 'exact_sin', 'quick_cos']);
  t.strictSame(targets({ builtins, attribute: 'ulp' }), []);
  t.strictSame(targets(Buffer.from(`\ufeff\r\n${JSON.stringify({ builtins })}\r\n`)), ['exact_sin', 'quick_cos']);
  t.match(resolveAccuracy(kernel, { table: { builtins, threshold: {} } }).warnings, [
    { message: /ignoring threshold;/ },
  ]);
  for (const [text, message] of [
    ['{"Builtins": {}}', /needs "builtins"/],
    ['{"builtins": {"sinf": {"High": "x"}}}', /builtins.sinf has "High"; it takes cr, high, low, ep/],
    ['{"builtins": {"sinf": {"low": 4}}}', /must be a name or null/],
    ['{"builtins": {}, "thresholds": {"lowFrom": 0.5}}', /must not fall/],
    ['{"builtins": {},}', /t.json: this is not JSON/],
  ]) {
    t.throws(() => targets({ name: 't.json', bytes: Buffer.from(text) }), { code: 'bad-accuracy-table', message });
  }
});

// What the builder makes, as LLVM reads and runs it.
import t from 'tap';
import { createModule, IRBuilder, readModule } from '../../dist/index.js';
import { BUILDER_CASES, contextIn } from '../ir/builder-cases.js';
import { begin, show } from '../ir/support.js';
import { fixture } from '../support/fixtures.js';
import { assemble, disassemble, run, verify } from '../support/llvm.js';

/** The release to write, and the one to read it with. */
const PAIRS = [
  [14, 14],
  [14, 22],
  [22, 22],
  [23, 23],
];
const SAMPLES = [0, -0, 1, NaN, 2 ** -149, -Infinity];

/** Starts `main`, and returns it with `print`, which prints values by a format. */
function beginMain(module) {
  const { types, constants } = module;
  const context = begin(module, 'main', 'i32');
  const { build } = context;
  const printf = module.addFunction(
    'printf',
    types.function(types.integer(32), [types.pointer(types.integer(8))], true),
  );
  const print = (format, ...values) => {
    const initializer = constants.string(`${format}\n\0`);
    const text = module.addVariable('', initializer.type, { initializer, isConstant: true, linkage: 'private' });
    build.createCall(printf, [build.createInBoundsGEP(initializer.type, text, [0, 0]), ...values]);
  };
  return { ...context, print };
}

/** The loop's exit is laid out before its body, so operands refer forward. */
function addFactorial(module) {
  const { build, owner, n } = begin(module, 'factorial', 'i64', { n: 'i32' });
  const [exit, loop] = ['exit', 'loop'].map((name) => owner.appendBlock(name));
  const wide = (value) => module.constants.integer(owner.returnType, value);
  const limit = build.createCast('zext', n, owner.returnType);
  build.createBr(loop);
  build.setInsertPoint(loop);
  const [count, product] = [build.createPhi(limit.type), build.createPhi(limit.type)];
  const nextProduct = build.createBinary('mul', product, count);
  const nextCount = build.createBinary('add', count, wide(1));
  build.createCondBr(build.createICmp('ult', count, limit), loop, exit);
  for (const [phi, next] of [
    [count, nextCount],
    [product, nextProduct],
  ]) {
    phi.addIncoming(wide(1), owner.blocks[0]);
    phi.addIncoming(next, loop);
  }
  build.setInsertPoint(exit);
  build.createRet(build.createBinary('sub', nextProduct, wide(-1)));
  return owner;
}

/** Lane 1 of a vector that got 10 there, and then 20 in lane `i`. */
function addLaneOne(module) {
  const { build, owner, i } = begin(module, 'laneOne', 'double', { i: 'i32' });
  const { types, constants } = module;
  const first = build.createInsertElement(
    constants.zero(types.vector(types.double, 4)),
    constants.float(types.double, 10),
    1,
  );
  const second = build.createInsertElement(first, constants.float(types.double, 20), i);
  build.createRet(build.createExtractElementOrPropagate(second, 1));
  return owner;
}

function programFor(llvm) {
  const module = createModule({ llvm });
  const { types, constants } = module;
  const { build, owner, print } = beginMain(module);
  const int = (value) => constants.integer(types.integer(32), value);
  const double = (value) => constants.float(types.double, value);
  const slot = build.createAlloca(types.float, 'slot', { align: 4 });
  for (const sample of SAMPLES) {
    const constant = constants.float(types.float, sample);
    build.createStore(constant, slot, { isVolatile: true });
    // Once at run time, and once folded.
    for (const value of [build.createLoad(types.float, slot), constant]) {
      const methods = ['createAnyValuesNotZero', 'createAllValuesAreZeroF', 'createAllValuesAreOneF'];
      print('%d%d%d', ...methods.map((method) => build.createCast('zext', build[method]([value, value]), int(0).type)));
    }
  }
  const laneOne = addLaneOne(module);
  print('%g %g', build.createCall(laneOne, [int(1)]), build.createCall(laneOne, [int(2)]));
  print('%lld', build.createCall(addFactorial(module), [int(20)]));
  const negativeZero = build.createFNeg(double(0));
  const nan = build.createBinary('fdiv', double(0), negativeZero);
  const chosen = build.createSelect(build.createFCmp('uno', nan, nan), double(1.5), double(2.5));
  print('%g %g %g', negativeZero, build.createBinary('fdiv', double(1), negativeZero), chosen);

  const vector = constants.aggregate(types.vector(types.double, 2), [double(3), double(4)]);
  const swapped = build.createShuffleVector(vector, build.createBinary('fmul', vector, vector), [3, -1, 0]);
  const pair = types.struct([int(0).type, swapped.type]);
  const place = build.createAlloca(pair);
  build.createStore(build.createInsertValue(constants.zero(pair), swapped, [1]), place);
  build.createStore(int(-7), build.createGEP(pair, place, [0, 0]));
  const loaded = build.createLoad(pair, place);
  const number = build.createExtractValue(loaded, [0]);
  print(
    '%g %g',
    build.createCast('sitofp', number, types.double),
    build.createExtractElement(build.createExtractValue(loaded, [1]), 0),
  );

  const [wrong, right] = [owner.appendBlock(), owner.appendBlock()];
  build.createSwitch(number, wrong, [
    [int(7), wrong],
    [int(-7), right],
  ]);
  new IRBuilder(wrong).createUnreachable();
  new IRBuilder(right).createRet(int(0));
  return module.write();
}

t.test('a program made with the builder alone gives the right answers', async (t) => {
  const comparisons = ['010', '010', '101', '100', '100', '100'].flatMap((answer) => [answer, answer]);
  const expected = [...comparisons, '20 10', '2432902008176640001', '-0 -inf 1.5', '-7 16', ''].join('\n');
  for (const [written, read] of [...PAIRS, [7, 13]]) {
    const input = programFor(written);
    t.equal(verify(input, read), '');
    t.equal(run('lli', read, [], { input }).stdout, expected, `LLVM ${written} under lli ${read}`);
  }
  t.equal(verify(programFor(7), 7), '');
});

t.test("every case of IGC's methods, after LLVM has printed and parsed it", async (t) => {
  for (const [written, read] of PAIRS) {
    const module = createModule({ llvm: written });
    for (const [at, [make]] of BUILDER_CASES.entries()) {
      const context = contextIn(module, `case${at}`);
      const result = make(context);
      context.build.createStore(result, context.build.createAlloca(result.type));
      context.build.createRet();
    }
    const bitcode = module.write();
    t.equal(verify(bitcode, read), '');
    const { functions } = readModule(assemble(disassemble(bitcode, read), read));
    t.strictSame(
      functions.map(({ instructions }) => [show(instructions.at(-2).operands[0]), instructions.length - 3]),
      BUILDER_CASES.map(([, expected, count]) => [expected, count]),
    );
  }
});

t.test('the defaults, the patch and wide constants, as LLVM prints them', async (t) => {
  for (const [release, memory] of [
    [14, 'nounwind readnone willreturn'],
    [22, 'nounwind willreturn memory(none)'],
  ]) {
    const module = readModule(fixture(`passes/oddities.${release}.bc`));
    const { build, any, one, f, a, h, i } = contextIn(module, 'subject');
    build.createStaticConstantPatch('__INTEL_SURFACE_STATE_SIZE', undefined, 'r');
    one(h);
    for (const name of ['nearly_one', 'tiny', 'pair']) {
      const variable = module.getVariable(name);
      one(build.createLoad(variable.valueType, variable, `${name}`));
    }
    Object.assign(build, {
      fastMath: ['nnan'],
      fpMath: module.metadata.tuple([f(2.5)]),
      operandBundles: [{ tag: 'note', inputs: [i] }],
    });
    any(a);
    build.createCall2(module.addFunction('max', module.types.function(a.type, [a.type, a.type])), a, a, 'm');
    build.createRet();
    t.equal(verify(module.write(), release), '');
    const text = disassemble(module.write(), release);
    for (const line of [
      '%r = call i32 @llvm.genx.GenISA.staticConstantPatchValue.i32.a26i8([26 x i8] c"__INTEL_SURFACE_STATE_SIZE")\n',
      `attributes #0 = { ${memory} }\n`,
      'fcmp oeq half %h, 0xH3C00\n',
      'fcmp oeq fp128 %nearly_one, 0xL00000000000000003FFF000000000000\n',
      'fcmp oeq x86_fp80 %tiny, 0xK3FFF8000000000000000\n',
      'fcmp oeq ppc_fp128 %pair, 0xM3FF00000000000000000000000000000\n',
      'fcmp nnan une float %a, 0.000000e+00\n',
      '%m = call nnan float @max(float %a, float %a) [ "note"(i32 %i) ], !fpmath !0\n',
    ]) {
      t.ok(text.includes(line), line);
    }
  }
});

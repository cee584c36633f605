import t from 'tap';
import { CallingConvention, createModule, IRBuilder, readModule } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';
import { BUILDER_CASES, contextIn } from './builder-cases.js';
import { begin, beginAlone, misuse, show } from './support.js';

const PATCH = 'llvm.genx.GenISA.staticConstantPatchValue';
const fresh = (llvm = 14) => contextIn(createModule({ llvm }), 'subject');

t.test('comparisons and propagation, with their folding', async (t) => {
  const module = createModule({ llvm: 14 });
  for (const [at, [make, expected, count]] of BUILDER_CASES.entries()) {
    const context = contextIn(module, `case${at}`);
    t.strictSame([show(make(context)), context.owner.instructions.length], [expected, count], `${at}: ${make}`);
  }
});

t.test('no values, no vector and no index give null', async (t) => {
  const { any, zero, one, get, v, owner } = fresh();
  t.strictSame([any(), zero(), one(), get(null, 1), get(v, null)], [null, null, null, null, null]);
  t.strictSame(owner.instructions, []);
});

t.test('values that only a file has', async (t) => {
  const module = readModule(fixture('passes/oddities.14.bc'));
  const { any, one, get } = contextIn(module, 'subject');
  const held = (name) => module.getVariable(name).initializer;
  t.equal(show(any(held('address'))), 'une(expression, 0)');
  t.equal(show(get(held('lanes'), 0)), 'extractelement(expression, i64 0)');
  t.equal(show(get(held('table'), 2)), '3');
  t.strictSame([one(held('nearly_one')), one(held('pair')), any(held('tiny'))].map(show), ['false', 'false', 'true']);
  const [own, end] = module.getFunction('loop').blocks[1].instructions;
  t.equal(show(new IRBuilder(end).createExtractElementOrPropagate(own, 0)), 'extractelement(own, i64 0)');
});

t.test('propagation crosses blocks, and renames nothing', async (t) => {
  const { build, owner, ins, v, a } = fresh();
  const vector = ins(v, a, 1);
  build.setInsertPoint(owner.appendBlock('next'));
  t.equal(build.createExtractElementOrPropagate(vector, 1, 'lane').name, 'a');
  t.equal(build.createExtractElementOrPropagate(vector, 2, 'lane').name, 'lane');
  t.equal(build.createExtractElementOrPropagate(vector, 3, 'lane').name, 'lane1');
});

t.test('calls with two to five arguments', async (t) => {
  const { module, build, f, i, a, b } = fresh();
  const { types } = module;
  for (const count of [2, 3, 4, 5]) {
    const values = [1, 2, 3, 4, 5].slice(0, count).map(f);
    const type = types.function(types.float, Array(count).fill(types.float));
    const callee = module.addFunction(`take${count}`, type, { callingConvention: CallingConvention.spirFunc });
    const call = build[`createCall${count}`](callee, ...values, `result${count}`);
    t.ok(call.callee === callee && call.arguments.every((value, at) => value === values[at]));
    t.strictSame([call.name, call.callingConvention, call.attributes.isEmpty], [`result${count}`, 75, true]);
  }
  const log = module.addFunction('log', types.function(types.void, [types.float], true));
  t.equal(show(build.createCall3(log, a, i, b, 'unused')), 'call(log, a, i, b)');
  const slot = build.createAlloca(log.type);
  t.equal(show(build.createCall2(build.createLoad(log.type, slot, 'pointer'), a, b)), 'call(pointer, a, b)');
});

t.test('the defaults go only where LLVM accepts them', async (t) => {
  const { module, build, f, any, a, i } = fresh();
  const { types } = module;
  const fpMath = module.metadata.tuple([f(2.5)]);
  Object.assign(build, { fastMath: ['nsz', 'afn'], fpMath, operandBundles: [{ tag: 'note', inputs: [i] }] });
  const describe = (made) => [made.fastMath.join(), made.metadata.get('fpmath') === fpMath];
  const callOf = (result) => build.createCall(module.addFunction('', types.function(result, [])), []);
  t.strictSame(describe(any(a)), ['nsz,afn', false]);
  t.strictSame(describe(callOf(types.float)), ['nsz,afn', true]);
  t.strictSame(describe(callOf(types.vector(types.half, 2))), ['nsz,afn', true]);
  t.strictSame(describe(callOf(types.array(types.float, 2))), ['nsz,afn', false]);
  t.strictSame(describe(callOf(i.type)), ['', false]);
  t.strictSame(describe(build.createBinary('add', i, i)), ['', false]);
  const [bundle] = callOf(types.void).operandBundles;
  t.strictSame([bundle.tag, bundle.inputs.map(show)], ['note', ['i']]);
});

t.test('where a builder starts', async (t) => {
  const module = readModule(fixture('passes/marked.14.bc'));
  const owner = module.getFunction('divided');
  const [x] = owner.arguments;
  t.throws(() => new IRBuilder(module).createAnyValuesNotZero([x]), misuse(/no insertion point/));
  const before = new IRBuilder(owner.instructions[0]);
  const made = [before.createFNeg(x, 'first'), before.createFNeg(x, 'q')];
  t.strictSame(owner.instructions.slice(0, 3).map(show), ['first', 'q1', 'q']);
  t.match(made[1].debugLocation, { line: 8, column: 14 });
  const late = new IRBuilder(owner.blocks[0]).createFNeg(x, 'late');
  t.strictSame(
    [owner.blocks[0].instructions.slice(-2).map(show), late.debugLocation],
    [['ret(sum)', 'late'], undefined],
  );
});

t.test('the static constant patch', async (t) => {
  for (const [llvm, memory] of [
    [15, 'readnone'],
    [16, 'memory'],
  ]) {
    const { module, build } = fresh(llvm);
    const call = build.createStaticConstantPatch('__INTEL_SURFACE_STATE_SIZE', undefined, 'r');
    const { name, valueType, attributes, linkage, callingConvention } = call.callee;
    t.strictSame([call.name, name, `${valueType}`], ['r', `${PATCH}.i32.a26i8`, 'i32 ([26 x i8])']);
    t.strictSame(
      attributes.at('function').map((each) => each.name),
      ['nounwind', 'willreturn', memory],
    );
    t.strictSame([linkage, callingConvention, module.variables], ['external', 0, []]);
  }
  const { module, build } = fresh();
  const { types } = module;
  const [first, second] = ['né', 'abc'].map((name) => build.createStaticConstantPatch(name, types.integer(64)));
  t.ok(first !== second && first.callee === second.callee);
  t.equal(show(first), `call(${PATCH}.i64.a3i8, <i8 110, i8 195, i8 169>)`);
  first.callee.attributes = first.callee.attributes.with('function', 'cold');
  t.ok(build.getStaticConstantPatch(3, types.integer(64)) === first.callee);
  t.equal(first.callee.attributes.get('function', 'cold'), undefined);
});

t.test('misuse throws before anything is emitted', async (t) => {
  const { module, build, owner, any, get, a, h, i, v } = fresh();
  const { types } = module;
  const two = module.addFunction('two', types.function(types.void, [types.float, types.float]));
  module.addVariable(`${PATCH}.i32.a1i8`, types.float);
  module.addFunction(`${PATCH}.i32.a2i8`, two.valueType);
  const foreign = beginAlone({ x: 'float' }).x;
  const neighbour = begin(module, 'neighbour', 'void', { x: 'float' }).x;
  const functions = module.functions.length;
  for (const [request, message] of [
    [() => any(a, a, h), /value 2 is half %h; it must be of type float/],
    [() => any(i), /must be of float type/],
    [() => any(a, foreign), /belongs to another module/],
    [() => any(a, neighbour), /belongs to @neighbour/],
    [() => any(a, 1), /must be an instance of Value, not 1/],
    [() => get(a, 0), /not a vector/],
    [() => get(v, a), /must be of integer type/],
    [() => build.createCall3(two, a, a, a), /takes 2 arguments, not 3/],
    [() => build.createCall2(two, a, i), /argument 1 of @two is i32 %i/],
    [() => build.createCall2(a, a, a), /must be a function/],
    [() => build.createStaticConstantPatch(''), /must not be empty/],
    [() => build.createStaticConstantPatch('\0\0'), /all NUL/],
    [() => build.createStaticConstantPatch('abc', types.float), /an integer, not float/],
    [() => build.createStaticConstantPatch('abc', undefined, 7), /must be a string/],
    [() => build.createStaticConstantPatch('a'), /is taken/],
    [() => build.createStaticConstantPatch('ab'), /is taken/],
    [() => new IRBuilder(module).createStaticConstantPatch('abc'), /no insertion point/],
  ]) {
    t.throws(request, misuse(message), `${request}`);
  }
  t.strictSame([owner.instructions, module.functions.length], [[], functions]);
  const opaque = beginAlone({ pointer: 'i8*' }, 22);
  t.throws(() => opaque.build.createCall(opaque.pointer, []), misuse(/must be a function/));
});

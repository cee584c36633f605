import { readdirSync } from 'node:fs';
import t from 'tap';
import { BifpackError, CallInstruction, createModule, IRBuilder, readModule } from '../../dist/index.js';
import { fixture, fixturePath } from '../support/fixtures.js';
import { Random } from '../support/random.js';
import { begin, beginAlone, misuse, show } from './support.js';

const marked = (release = 14) => readModule(fixture(`passes/marked.${release}.bc`));
const again = (module) => readModule(module.write());

function outline(module) {
  const describe = (each) => [each.opcode, each.name, each.type.kind, each.operands.map(({ name }) => name)].join();
  return module.functions.map(({ name, instructions }) => [name, ...instructions.map(describe)]);
}

function touchAll(module) {
  for (const { blocks } of module.functions) for (const block of blocks) block.name = `${block.name}`;
  return module;
}

t.test('every record of every release survives being decoded and encoded', async (t) => {
  for (const file of readdirSync(fixturePath('records')).filter((name) => /\.(3\.8|11|14|19|22)\.bc$/.test(name))) {
    const module = touchAll(readModule(fixture(`records/${file}`)));
    t.equal(JSON.stringify(outline(again(module))), JSON.stringify(outline(module)), file);
  }
});

t.test('reading a function does not change what is written', async (t) => {
  const module = marked();
  outline(module);
  t.strictSame(module.write(), marked().write());
  t.notSame(touchAll(module).write(), marked().write());
});

t.test('what a call shows', async (t) => {
  for (const [release, pointer] of [
    [14, 'float (float)*'],
    [22, 'ptr'],
  ]) {
    const module = marked(release);
    const [call] = module.getFunction('kept').instructions;
    t.ok(call instanceof CallInstruction);
    t.strictSame([module.llvm, module.triple, `${call.callee.type}`], [release, 'spir64', pointer]);
    t.strictSame(
      [call.callee.name, call.arguments.map(String), call.callingConvention],
      ['_Z15__spirv_ocl_sinf', ['float %x'], 75],
    );
    t.strictSame(call.attributes.at('function'), [{ name: 'fpbuiltin-max-error', isString: true, value: '2.500000' }]);
    t.strictSame(call.attributes.at(0), [{ name: 'inreg', isString: false }]);
    t.strictSame([call.fastMath.length, call.operandBundles[0].tag, call.users.map(show)], [7, 'note', ['b']]);
    t.equal(call.metadata.get('remark').operands[0].text, '1.500000');
    const invoke = module.getFunction('ignored').blocks[0].terminator;
    t.strictSame(
      [invoke.operands.map(show), invoke.callingConvention],
      [['_Z15__spirv_ocl_sinf', 'x', 'done', 'failed'], 75],
    );
  }
});

t.test('edits reach the file, and editing goes on after a write', async (t) => {
  const module = marked();
  const { types, constants, metadata } = module;
  const owner = module.getFunction('divided');
  const [x] = owner.arguments;
  const quotient = owner.instructions[0];
  const doubled = new IRBuilder(owner.instructions[1]).createBinary('fadd', quotient, quotient, 'doubled');
  quotient.replaceAllUsesWith(doubled);
  module.write();
  const old = owner.instructions.find(({ name }) => name === 'constant');
  t.throws(() => old.erase(), misuse(/cannot be erased while fadd %sum uses it/));
  old.users[0].setOperand(1, x);
  old.erase();
  t.throws(() => doubled.setOperand(0, old), misuse(/has been erased/));
  quotient.metadata.delete('fpmath');
  doubled.metadata.set('origin', metadata.tuple(['test', constants.integer(types.integer(8), -1), null, owner]));
  owner.attributes = owner.attributes.with(1, 'inreg').withString('function', 'key', 'välue');
  owner.linkage = 'internal';
  const table = module.addVariable('table', types.double, {
    initializer: constants.float(types.double, -0),
    isConstant: true,
  });
  table.metadata.set('note', metadata.tuple(['on a variable']));
  module.addNamedMetadata('kernels', metadata.tuple([owner]));
  module.write();

  const read = again(module);
  const { instructions, attributes, linkage } = read.getFunction('divided');
  const [first, second, debugValue, sum] = instructions;
  t.strictSame(
    [second, sum].map(({ operands }) => operands.map(show).join()),
    ['q,q', 'doubled,x'],
  );
  t.equal(debugValue.arguments[0].value.name, 'doubled');
  t.strictSame(
    first.metadata.entries().map(([kind]) => kind),
    ['fpbuiltin-max-error'],
  );
  const [text, number, nothing, self] = second.metadata.get('origin').operands;
  t.strictSame([text.text, number.value.signed, nothing, self.value.name], ['test', -1n, null, 'divided']);
  t.strictSame(
    [attributes.at(1)[0].name, attributes.get('function', 'key').value, linkage],
    ['inreg', 'välue', 'internal'],
  );
  const { initializer, isConstant, metadata: attached } = read.getVariable('table');
  t.strictSame([show(initializer), isConstant, attached.get('note').operands[0].text], ['-0', true, 'on a variable']);
  t.equal(read.namedMetadata.get('kernels')[0].operands[0].value.name, 'divided');
});

t.test('constants are exact', async (t) => {
  const { types, constants } = createModule({ llvm: 14 });
  const rounded = (type, values) => values.map((value) => constants.float(type, value).float);
  const random = new Random(5);
  const samples = Array.from({ length: 300 }, () => (random.below(2 ** 30) - 2 ** 29) * 2 ** (random.below(300) - 190));
  t.strictSame(rounded(types.float, samples), samples.map(Math.fround));
  t.strictSame(rounded(types.half, [65519, 65520, 2049, 2051, 2 ** -25, 1.5 * 2 ** -25]), [
    65504,
    Infinity,
    2048,
    2052,
    0,
    2 ** -24,
  ]);
  for (const [width, value] of [
    [1, -1n],
    [8, -128n],
    [64, -(2n ** 63n)],
    [65, -2n],
    [128, 2n ** 64n],
  ]) {
    t.equal(constants.integer(types.integer(width), value).signed, value);
  }
  t.ok(constants.integer(types.integer(8), 255) === constants.integer(types.integer(8), -1));
});

t.test('an operand with its highest bits set reaches the file as it is', async (t) => {
  const module = createModule({ llvm: 14 });
  const { types, constants } = module;
  const values = [
    constants.float(types.double, 0.1),
    constants.float(types.float, -1),
    constants.integer(types.integer(64), 2 ** 30),
  ];
  for (const initializer of values) module.addVariable('', initializer.type, { initializer });
  t.strictSame(
    again(module).variables.map(({ initializer }) => show(initializer)),
    ['0.1', '-1', 'i64 1073741824'],
  );
});

t.test('a request that makes no sense is refused at once', async (t) => {
  const { module, owner, build, a, i, p, v } = beginAlone({ a: 'float', i: 'i32', p: 'i32*', v: '<4 x float>' });
  const { types, constants, metadata } = module;
  const pair = types.struct([a.type, i.type]);
  const nowhere = constants.zero(types.pointer(pair));
  const one = constants.integer(i.type, 1);
  const [entry] = owner.blocks;
  for (const [request, message] of [
    [() => build.createBinary('add', a, a), /must be of integer type/],
    [() => build.createBinary('plus', i, i), /must be one of add, sub/],
    [() => build.createICmp('oeq', i, i), /not a predicate of icmp/],
    [() => build.createCast('zext', i, types.integer(8)), /zext cannot turn i32 into i8/],
    [() => build.createCast('bitcast', v, types.double), /bitcast cannot turn/],
    [() => build.createSelect(i, a, a), /must be an i1/],
    [() => build.createLoad(a.type, p), /does not point to float/],
    [() => build.createStore(i, p, { align: 3 }), /power of two/],
    [() => build.createGEP(pair, nowhere, [0, 2]), /index does not fit/],
    [() => build.createGEP(pair, nowhere, [0, i]), /index does not fit/],
    [() => build.createExtractValue(constants.zero(pair), [2]), /from 0 to 1/],
    [() => build.createShuffleVector(v, v, [8]), /from -1 to 7/],
    [() => build.createCondBr(i, entry, entry), /must be of type i1/],
    [
      () =>
        build.createSwitch(i, entry, [
          [one, entry],
          [one, entry],
        ]),
      /two cases/,
    ],
    [() => build.createRet(a), /must be of type void/],
    [() => build.createAlloca(types.void), /has no size/],
    [() => constants.integer(types.integer(8), 256), /does not fit i8/],
    [() => constants.aggregate(pair, [one, one]), /element 0/],
    [() => module.addFunction('subject', owner.valueType), /has a @subject already/],
    [() => module.addVariable('g', a.type, { initializer: one }), /cannot start as i32 1/],
    [() => owner.metadata.set('note', metadata.string('bare')), /inside a tuple/],
    [() => owner.attributes.with('function', 'memory', 0), /needs LLVM 16/],
    [() => (owner.attributes = owner.attributes.with(4, 'inreg')), /no parameter 4/],
    [() => a.replaceAllUsesWith(i), /cannot replace/],
  ]) {
    t.throws(request, misuse(message), `${request}`);
  }
  t.strictSame([owner.instructions, module.variables], [[], []]);
  t.throws(() => createModule({ llvm: 24 }), { code: 'usage' });
  t.throws(() => new IRBuilder(entry, { fastmath: [] }), { code: 'usage', message: /unknown option "fastmath"/ });
});

t.test('an unfinished function is not written', async (t) => {
  const diamond = (finish) => {
    const context = begin(createModule({ llvm: 14 }), 'f', 'void', { c: 'i1', a: 'float' });
    const { build, owner, c, a } = context;
    const [side, join] = ['side', 'join'].map((name) => owner.appendBlock(name));
    build.createCondBr(c, side, join);
    build.setInsertPoint(side);
    const inSide = build.createFNeg(a, 'inSide');
    build.createBr(join);
    build.setInsertPoint(join);
    finish({ ...context, side, inSide, entry: owner.blocks[0] });
    return context.module;
  };
  const phiOf = ({ build, a }, ...pairs) => {
    const phi = build.createPhi(a.type, 'phi');
    for (const pair of pairs) phi.addIncoming(...pair);
    build.createRet();
  };
  t.doesNotThrow(() => diamond((k) => phiOf(k, [k.inSide, k.side], [k.a, k.entry])).write());
  for (const [finish, message] of [
    [() => {}, /@f: block %join does not end in a terminator/],
    [({ build }) => [build.createRet(), build.createRet()], /follows the terminator/],
    [({ build, entry }) => build.createBr(entry), /leads to the first block/],
    [({ build, inSide }) => [build.createFNeg(inSide), build.createRet()], /can be reached before fneg %inSide/],
    [({ build, inSide }) => [build.createRet(), new IRBuilder(inSide).createFNeg(inSide)], /can be reached before/],
    [(k) => phiOf(k, [k.a, k.side]), /fewer values for block %entry/],
    [(k) => phiOf(k, [k.inSide, k.side], [k.inSide, k.entry]), /phi %phi can be reached before/],
    [(k) => [k.build.createFNeg(k.a), phiOf(k)], /not at the start/],
    [({ build, owner }) => [build.createRet(), (owner.linkage = 'extern_weak')], /cannot have extern_weak linkage/],
  ]) {
    t.throws(() => diamond(finish).write(), misuse(message), `${finish}`);
  }
});

t.test('a damaged file gives a BifpackError and nothing else', async (t) => {
  const random = new Random(1);
  const crashes = [];
  let refused = 0;
  for (const name of ['records/instructions.14.bc', 'passes/marked.22.bc']) {
    for (let round = 0; round < 150; round++) {
      const { bytes } = fixture(name);
      bytes[random.below(bytes.length)] ^= 1 << random.below(8);
      try {
        touchAll(readModule(bytes)).write();
      } catch (error) {
        if (error instanceof BifpackError) refused++;
        else crashes.push(error.stack);
      }
    }
  }
  t.strictSame(crashes, []);
  t.ok(refused > 25);
});

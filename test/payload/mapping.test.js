import t from 'tap';
import { mapPayloads, PayloadMapping, PLATFORMS, readModule } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';
import { answersOf, withoutWords } from './answers.js';

const tgl = new PayloadMapping('tgl');

function shader() {
  const module = readModule(fixture('payload/shader.14.bc'));
  const [input, sample, extract, load, atomic, rt, dual, urb] = module.getFunction('pixel').instructions;
  return { module, input, sample, extract, load, atomic, rt, dual, urb };
}

t.test('the calls of a file get the answers that mapPayloads gives', async (t) => {
  for (const input of [3.8, 14, 22].map((release) => fixture(`payload/shader.${release}.bc`))) {
    for (const { platform, messages } of mapPayloads(input, { platform: ['tgl', 'dg2-early', 'lnl'] })) {
      t.strictSame(answersOf(new PayloadMapping(platform), readModule(input)), messages.map(withoutWords));
    }
  }
});

t.test('single queries', async (t) => {
  const { input, sample, load, rt, urb } = shader();
  t.equal(tgl.elementCount(urb), 3);
  t.equal(tgl.operandOf(sample, 0), 1);
  t.equal(tgl.element(sample, 0), input);
  const holdsFor = (query) =>
    Object.entries({ sample, load, rt }).flatMap(([name, call]) => (tgl[query](call) ? name : []));
  t.strictSame(['hasZeroLod', 'allowsSplit', 'peelsFirst', 'isNonHomogeneous'].map(holdsFor), [
    ['sample'],
    ['sample'],
    ['load'],
    ['rt'],
  ]);
  t.strictSame(
    [8, 16, 32].map((simd) => tgl.leftReserved(rt, simd)),
    [32, 64, null],
  );
  t.strictSame(
    [8, 16, 32].map((simd) => tgl.rightReserved(rt, simd)),
    [64, null, null],
  );
  t.strictSame(
    sample.arguments.slice(0, 6).map((value) => tgl.isDroppable(value)),
    [false, false, true, true, true, false],
  );
  t.strictSame([tgl.pad('sampleDptr', false, 8), tgl.pad('ldptr', true, 1), tgl.pad('gather4ptr', true, 1)], [9, 1, 1]);
  t.equal(new PayloadMapping({ ...PLATFORMS.tgl, cubePadding: true }).elementCount(sample), 3);
});

t.test('an edit changes the next answer', async (t) => {
  const { module, input, sample, rt } = shader();
  const { constants, types } = module;
  t.strictSame([tgl.elementCount(sample), tgl.element(sample, 0)], [1, input]);
  // Operand 0 is the callee.
  sample.setOperand(1, constants.float(types.float, 2));
  t.strictSame([tgl.elementCount(sample), tgl.element(sample, 0).float], [2, 2]);
  input.replaceAllUsesWith(constants.undef(types.float));
  t.strictSame(tgl.map(sample).padded, ['u']);
  t.equal(tgl.leftReserved(rt, 8), 32);
  rt.setOperand(1, constants.poison(types.float));
  t.equal(tgl.leftReserved(rt, 8), 0);
  rt.callee = module.addFunction('llvm.genx.GenISA.RTWritePtr.short', rt.functionType);
  t.throws(() => tgl.map(rt), { code: 'malformed' });
});

t.test('the supremum of every pair of left parts', async (t) => {
  const writes = [0, 1, 2, 3].map((parts) => {
    const { module, rt } = shader();
    rt.setOperand(12, module.constants.integer(module.types.integer(1), parts & 1));
    if (parts < 2) rt.setOperand(1, module.constants.undef(module.types.float));
    return rt;
  });
  const table = writes.map((a) => writes.map((b) => writes.indexOf(tgl.supremum(a, b))).join(' '));
  // Rows and columns: neither, oMask, source-0 alpha, both.
  t.strictSame(table, ['-1 -1 2 3', '-1 -1 -1 3', '2 -1 2 3', '3 3 3 3']);
});

t.test('what has no answer', async (t) => {
  const { module, input, extract, sample, rt, dual } = shader();
  t.strictSame(
    [sample, input, extract].map((each) => tgl.isMessage(each)),
    [true, false, false],
  );
  t.throws(() => tgl.elementCount(input), {
    code: 'unsupported',
    symbol: 'pixel',
    message: /DCL.inputVec.f32 in @pixel/,
  });
  t.strictSame([tgl.peelsFirst(input), tgl.allowsSplit(input), tgl.isNonHomogeneous(input)], [false, false, false]);
  t.strictSame([tgl.leftReserved(input, 8), tgl.rightReserved(input, 32)], [0, 0]);
  t.throws(() => tgl.peelsFirst(extract), { code: 'unsupported', message: /extractelement in @pixel/ });
  t.throws(() => tgl.supremum(rt, dual), { code: 'unsupported' });
  for (const element of [1, -1, 0.5, 'length']) t.throws(() => tgl.element(sample, element), { code: 'index-range' });
  t.throws(() => tgl.isNonHomogeneous(module.getFunction('flawed').instructions[2]), { code: 'non-constant-flag' });
  t.throws(() => tgl.leftReserved(rt, 4), { code: 'usage' });
  t.throws(() => tgl.map({}), { code: 'usage' });
  t.throws(() => new PayloadMapping(), { code: 'usage' });
});

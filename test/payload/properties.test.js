// Seeded random calls, made with the builder.
import { isDeepStrictEqual } from 'node:util';
import t from 'tap';
import { createModule, IRBuilder, mapPayloads, PayloadMapping, PLATFORMS } from '../../dist/index.js';
import { Random } from '../support/random.js';
import { answersOf, withoutWords } from './answers.js';
import { expectedAnswer, isDroppable, narrowed, randomCall, SAMPLES } from './model.js';

function build(calls, llvm) {
  const module = createModule({ llvm });
  const { types, constants } = module;
  const scalars = { float: types.float, half: types.half, i32: types.integer(32), i1: types.integer(1) };
  calls.forEach(({ intrinsic, args }, at) => {
    const signature = types.function(
      types.void,
      args.map(({ type, space }) => scalars[type] ?? types.pointer(types.integer(8), space)),
    );
    const shader = module.addFunction(`shader${at}`, signature);
    const values = shader.arguments.map((live, position) => {
      const { value } = args[position];
      if (value === 'live') return live;
      if (value === 'undef' || value === 'poison') return constants[value](live.type);
      return constants[live.type.kind](live.type, Number(value));
    });
    const builder = new IRBuilder(shader.appendBlock());
    builder.createCall(module.addFunction(`llvm.genx.GenISA.${intrinsic}.n${at}`, signature), values);
    builder.createRet();
  });
  return module;
}

/** One of each row of properties. */
const platforms = ['tgl', 'dg2', 'dg2-early', 'mtl', 'pvc', 'lnl'];

for (const llvm of [14, 22]) {
  const random = new Random(100 + llvm);
  const calls = Array.from({ length: 600 }, () => randomCall(random));
  const module = build(calls, llvm);
  const reports = mapPayloads(module.write(), { platform: platforms });
  const cases = reports.flatMap(({ platform, messages }) =>
    messages.map((found, at) => ({ platform, found, ...calls[at] })),
  );
  const samples = cases.filter(({ found }) => found.kind === 'sample');
  const holds = (t, subjects, property, claim) => {
    t.ok(subjects.length > 50, 'there are enough cases');
    t.strictSame(subjects.filter((subject) => !property(subject)).slice(0, 2), [], claim);
  };

  t.test(`LLVM ${llvm}: built calls, written calls and the model agree`, async (t) => {
    for (const { platform, messages } of reports) {
      t.ok(isDeepStrictEqual(answersOf(new PayloadMapping(platform), module), messages.map(withoutWords)), platform);
    }
    holds(
      t,
      cases,
      (call) => {
        const expected = expectedAnswer(call, PLATFORMS[call.platform]);
        return isDeepStrictEqual(narrowed(call.found, expected), expected);
      },
      'the answers are those of the model',
    );
  });

  t.test(`LLVM ${llvm}: trimming`, async (t) => {
    const trimmed = cases.filter(({ found }) => ['load', 'sample'].includes(found.kind));
    const endOf = ({ operands }) => operands.at(-1) + 1;
    holds(t, trimmed, ({ found }) => found.count >= 1, 'one element survives');
    holds(
      t,
      trimmed,
      ({ args, found }) => args.slice(endOf(found), endOf(found) + found.trimmed.length).every(isDroppable),
      'nothing live is trimmed',
    );
    holds(
      t,
      trimmed,
      ({ found }) => endOf(found) === found.count + Number(found.zeroLod ?? false),
      'only a zero LOD leaves a hole',
    );
    const unpadded = trimmed.filter(({ found }) => found.count > 1 && found.padded.length === 0);
    holds(
      t,
      unpadded,
      ({ args, found }) => !isDroppable(args[endOf(found) - 1]),
      'nothing droppable ends a payload that is not padded',
    );
  });

  t.test(`LLVM ${llvm}: padding`, async (t) => {
    const padded = samples.filter(({ found, intrinsic }) => found.padded.length > 0 && intrinsic !== 'sampleKillPix');
    const added = ({ args, found }) => found.operands.slice(-found.padded.length).map((position) => args[position]);
    holds(t, padded, (call) => added(call).every(isDroppable), 'it brings back only what was trimmed');
    const cubes = samples.filter(({ found, platform }) => found.cube && PLATFORMS[platform].cubePadding);
    holds(
      t,
      cubes,
      ({ found, intrinsic }) => found.count + Number(found.zeroLod) >= (SAMPLES[intrinsic][1] ?? 1),
      'a cube reaches its floor',
    );
  });
}

t.test('padding never shortens, keeps order, and is done after one go', async (t) => {
  const faults = platforms.flatMap((platform) => {
    const mapping = new PayloadMapping(platform);
    return Object.keys(SAMPLES).filter((intrinsic) =>
      [false, true].some((isCube) => {
        const pad = (count) => mapping.pad(intrinsic, isCube, count);
        const isSound = (count) =>
          pad(count) >= count && pad(count + 1) >= pad(count) && pad(pad(count)) === pad(count);
        return !Array.from({ length: 12 }, (_, at) => at + 1).every(isSound);
      }),
    );
  });
  t.strictSame(faults, []);
});

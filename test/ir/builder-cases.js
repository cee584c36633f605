// What IGC's builder methods give. The tests with Node alone and those with LLVM both go through these.
import { begin, typeOf } from './support.js';

const PARAMETERS = { a: 'float', b: 'float', c: 'float', h: 'half', i: 'i32', p: '<2 x float>', v: '<4 x float>' };

/** Starts a function for one case. Beside its arguments, the context has shorthands for constants and inserts. */
export function contextIn(module, name) {
  const context = begin(module, name, 'void', PARAMETERS);
  const { types, constants } = module;
  const f = (value) =>
    typeof value === 'string' ? constants[value](types.float) : constants.float(types.float, value);
  const int = (width, value) => constants.integer(types.integer(width), value);
  const { build } = context;
  return {
    ...context,
    f,
    int,
    vec: (...lanes) => constants.aggregate(types.vector(types.float, lanes.length), lanes.map(f)),
    whole: (kind, type) => constants[kind](typeOf(module, type)),
    ins: (vector, scalar, index, label) =>
      build.createInsertElement(vector, scalar, typeof index === 'number' ? int(32, index) : index, label),
    any: (...values) => build.createAnyValuesNotZero(values),
    zero: (...values) => build.createAllValuesAreZeroF(values),
    one: (...values) => build.createAllValuesAreOneF(values),
    get: (vector, index) => build.createExtractElementOrPropagate(vector, index),
  };
}

const SINGLE_VALUES = [
  ...[0, -0].map((value) => [value, 'false', 'true', 'false']),
  [1, 'true', 'false', 'true'],
  ...[NaN, 2, -1, 2 ** -149, Infinity, -Infinity, 'undef'].map((value) => [value, 'true', 'false', 'false']),
  ['poison', 'poison', 'poison', 'poison'],
];

/** Each is what to build, the result as `show` writes it, and how many instructions the function then has. */
// prettier-ignore
export const BUILDER_CASES = [
  ...SINGLE_VALUES.flatMap(([value, ...results]) =>
    ['any', 'zero', 'one'].map((method, at) => [(k) => k[method](k.f(value)), results[at], 0])),

  [({ any, a, b, c }) => any(a, b, c), 'or(or(une(a, 0), une(b, 0)), une(c, 0))', 5],
  [({ any, a }) => any(a), 'une(a, 0)', 1],
  [({ any, a }) => any(a, a), 'or(une(a, 0), une(a, 0))', 3],
  [({ any, f }) => any(f(0), f(-0)), 'false', 0],
  [({ any, f, a }) => any(a, f(0)), 'or(une(a, 0), false)', 2],
  [({ any, f, a }) => any(f(2), a), 'or(true, une(a, 0))', 2],
  [({ any, f, a }) => any(a, f('poison')), 'or(une(a, 0), poison)', 2],
  [({ any, f }) => any(f(2), f('poison')), 'poison', 0],
  [({ any, vec }) => any(vec(0, 3)), '<false, true>', 0],
  [({ any, vec }) => any(vec('undef', 'poison')), '<true, poison>', 0],
  [({ any, whole }) => any(whole('poison', '<2 x float>')), 'poison', 0],
  [({ any, whole }) => any(whole('undef', '<2 x float>')), '<true, true>', 0],
  [({ any, build, a, b }) => ((build.fastMath = ['nnan']), any(a, b)), 'or(une nnan(a, 0), une nnan(b, 0))', 3],
  [({ any, build, f }) => ((build.fastMath = ['nnan']), any(f(NaN))), 'true', 0],
  [({ zero, f }) => zero(f(-0), f(0)), 'true', 0],
  [({ zero, f, a }) => zero(a, f(0)), 'and(oeq(a, 0), true)', 2],
  [({ zero, f, a }) => zero(f(2), a), 'and(false, oeq(a, 0))', 2],
  [({ zero, f }) => zero(f(2), f('poison')), 'poison', 0],
  [({ zero, vec }) => zero(vec(0, 3), vec(-0, 0)), '<true, false>', 0],
  [({ zero, whole, p }) => zero(p, whole('zero', '<2 x float>')), 'and(oeq(p, <0, 0>), <true, true>)', 2],
  [({ one, f }) => one(f(1), f(-1)), 'false', 0],
  [({ one, h }) => one(h), 'oeq(h, 1)', 1],
  [({ one, p }) => one(p), 'oeq(p, <1, 1>)', 1],

  [({ get, ins, int, v, a }) => get(ins(v, a, 1), int(64, 1)), 'a', 1],
  [({ get, ins, v, a, b }) => get(ins(ins(v, a, 1), b, 2), 1), 'a', 2],
  [({ get, ins, v, a, b }) => get(ins(ins(v, a, 1), b, 1), 1), 'b', 2],
  [({ get, ins, v, a }) => get(ins(v, a, 1, 'outer'), 0), 'extractelement(outer, i64 0)', 2],
  [({ get, ins, v, a, i }) => get(ins(v, a, i), i), 'a', 1],
  [({ get, ins, v, a, b, i }) => get(ins(ins(v, a, i), b, 2, 'outer'), i), 'extractelement(outer, i)', 3],
  [({ get, ins, v, a, b, i }) => get(ins(ins(v, a, i), b, 1), 1), 'b', 2],
  [({ get, ins, v, a, b, i }) => get(ins(ins(v, a, 1), b, i, 'outer'), 1), 'extractelement(outer, i64 1)', 3],
  [({ get, ins, vec, a }) => get(ins(vec(1, 2, 3, 4), a, 1, 'outer'), 2), 'extractelement(outer, i64 2)', 2],
  [({ get, ins, v, a }) => get(ins(v, a, 7), 7), 'a', 1],
  [({ get, ins, int, v, a }) => get(ins(v, a, int(8, -1)), int(64, 255)), 'a', 1],
  [({ get, ins, int, v, a, b }) => get(ins(ins(v, a, 1), b, int(128, 2n ** 64n + 1n)), 1), 'a', 2],
  [({ get, ins, whole, v, a }) => get(ins(v, a, whole('undef', 'i32')), whole('undef', 'i32')), 'a', 1],
  [({ get, ins, whole, v, a, b }) => get(ins(ins(v, a, 1), b, whole('undef', 'i32'), 'outer'), 1), 'extractelement(outer, i64 1)', 3],
  [({ get, ins, build, v, a }) => get(build.createShuffleVector(ins(v, a, 1), v, [0, 1], 'mixed'), 1), 'extractelement(mixed, i64 1)', 3],
  [({ get, v }) => get(v, 9), 'extractelement(v, i64 9)', 1],
  [({ get, vec }) => get(vec(1, 2, 3, 4), 2), '3', 0],
  [({ get, vec }) => get(vec(1, 2, 3, 4), 4), 'poison', 0],
  [({ get, vec, i }) => get(vec(1, 2, 3, 4), i), 'extractelement(<1, 2, 3, 4>, i)', 1],
  [({ get, vec, whole }) => get(vec(1, 2, 3, 4), whole('undef', 'i32')), 'poison', 0],
  [({ get, whole }) => get(whole('undef', '<4 x float>'), whole('poison', 'i32')), 'poison', 0],
  [({ get, whole }) => get(whole('poison', '<4 x float>'), 2), 'poison', 0],
  [({ get, whole }) => get(whole('undef', '<4 x float>'), 2), 'undef', 0],
  [({ get, whole }) => get(whole('undef', '<4 x float>'), 9), 'undef', 0],
  [({ get, whole }) => get(whole('zero', '<4 x float>'), 3), '0', 0],
];

// Works out operations on constants. Each returns undefined where an instruction is needed.
import { Constant } from './constant.js';
import { orderOfBits } from './floats.js';
import type { Type } from './type.js';
import type { Value } from './value.js';

type LaneFolder = (left: Constant, right: Constant, type: Type) => Constant | undefined;

function foldLanes(left: Value, right: Value, type: Type, foldLane: LaneFolder): Constant | undefined {
  if (!(left instanceof Constant && right instanceof Constant)) return undefined;
  const { constants } = type.store;
  if (left.kind === 'poison' || right.kind === 'poison') return constants.poison(type);
  if (type.kind !== 'vector') return foldLane(left, right, type);
  if (type.isScalable) return undefined;
  const lanes = Array.from({ length: type.length }, (_, lane) => {
    const [a, b] = [left.element(lane), right.element(lane)];
    return a && b && foldLanes(a, b, type.scalar, foldLane);
  });
  return lanes.every((lane) => lane !== undefined) ? constants.aggregate(type, lanes) : undefined;
}

/** `undef` may be taken for any value, and LLVM takes it for NaN. */
function orderOf(constant: Constant): bigint | number | undefined {
  if (constant.kind === 'undef') return NaN;
  return constant.kind === 'float' ? orderOfBits(constant.type.code, constant.bits) : undefined;
}

export function foldFloatCompare(predicate: number, left: Value, right: Value): Constant | undefined {
  const { types, constants } = left.store;
  return foldLanes(left, right, types.withLanesOf(left.type, types.integer(1)), (leftLane, rightLane, type) => {
    const [a, b] = [orderOf(leftLane), orderOf(rightLane)];
    if (a === undefined || b === undefined) return undefined;
    const outcome = a > b ? 2 : a < b ? 4 : a >= b ? 1 : 8;
    return constants.integer(type, (predicate & outcome) !== 0);
  });
}

export function foldLogic(operation: 'and' | 'or', left: Value, right: Value): Constant | undefined {
  return foldLanes(left, right, left.type, ({ unsigned: a }, { unsigned: b }, type) => {
    if (a === undefined || b === undefined) return undefined;
    return type.store.constants.integer(type, operation === 'and' ? a & b : a | b);
  });
}

export function foldExtractElement(vector: Value, index: Value): Constant | undefined {
  if (!(vector instanceof Constant && index instanceof Constant)) return undefined;
  const { constants } = vector.store;
  const { scalar, length, isScalable } = vector.type;
  if (vector.kind === 'poison' || index.kind === 'poison' || index.kind === 'undef') return constants.nothing(scalar);
  if (vector.kind === 'undef') return constants.undef(scalar);
  const lane = index.unsigned;
  if (lane === undefined || isScalable) return undefined;
  return lane >= length ? constants.nothing(scalar) : vector.element(Number(lane));
}

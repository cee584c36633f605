// Records do not say what type an instruction yields: that follows from its operands.
import { FunctionCode } from '../abi/bitcode.js';
import { Constant } from './constant.js';
import type { Field, Store } from './store.js';
import { Type } from './type.js';
import { Value } from './value.js';

function typeOf(field: Field): Type | undefined {
  return field instanceof Type ? field : field instanceof Value ? field.type : undefined;
}

/** A struct is indexed only by constants; in a vector of addresses, by the same one in every lane. */
function step(type: Type | undefined, index: Field): Type | undefined {
  if (type?.kind !== 'struct') return type?.elementAt(0);
  if (!(index instanceof Constant) || index.type.scalar.width !== 32) return undefined;
  const { unsigned } = index.element(0) ?? index;
  return unsigned === undefined ? undefined : type.elementAt(Number(unsigned));
}

function addressType({ types }: Store, [, source, base, ...indices]: readonly Field[]): Type | undefined {
  const pointer = typeOf(base);
  const reached = indices.slice(1).reduce(step, typeOf(source));
  if (!pointer || !reached) return undefined;
  const lanes = [base, ...indices].map(typeOf).find((type) => type?.kind === 'vector');
  return types.withLanesOf(lanes ?? pointer, types.pointer(reached, pointer.scalar.addressSpace));
}

/** Undefined if the operands do not fit the instruction. */
export function resultType(store: Store, code: FunctionCode, fields: readonly Field[]): Type | undefined {
  const { types } = store;
  const first = typeOf(fields[0]);
  switch (code) {
    case FunctionCode.Unary:
    case FunctionCode.Binary:
    case FunctionCode.Freeze:
    case FunctionCode.Select:
    case FunctionCode.Phi:
    case FunctionCode.InsertElement:
    case FunctionCode.InsertValue:
    case FunctionCode.LandingPad:
      return first;
    case FunctionCode.Cast:
    case FunctionCode.Load:
    case FunctionCode.AtomicLoad:
    case FunctionCode.AtomicRmw:
      return typeOf(fields[1]);
    case FunctionCode.OldAtomicRmw:
      return first?.element ?? typeOf(fields[1]);
    case FunctionCode.VaArg:
      return typeOf(fields[2]);
    case FunctionCode.Compare:
      return first && types.withLanesOf(first, types.integer(1));
    case FunctionCode.ExtractElement:
      return first?.element;
    case FunctionCode.Shuffle: {
      const mask = typeOf(fields[2]);
      return first && mask && types.withLanesOf(mask, first.scalar);
    }
    case FunctionCode.ExtractValue:
      return fields.slice(1).reduce<Type | undefined>((type, index) => type?.elementAt(Number(index)), first);
    case FunctionCode.Gep:
      return addressType(store, fields);
    case FunctionCode.Alloca:
      return first && types.pointer(first, Number(fields[4] ?? store.addressSpaceFor('A')));
    case FunctionCode.CompareExchange: {
      const compared = typeOf(fields[1]);
      return compared && types.struct([compared, types.integer(1)]);
    }
    case FunctionCode.Call:
    case FunctionCode.Invoke:
    case FunctionCode.CallBranch:
      return fields.find((field) => field instanceof Type)?.result;
    case FunctionCode.CatchPad:
    case FunctionCode.CleanupPad:
    case FunctionCode.CatchSwitch:
      return types.token;
    default:
      return types.void;
  }
}

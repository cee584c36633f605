// Records do not say what type an instruction yields: that follows from its operands.
import { Effect, FunctionCode } from '../abi/bitcode.js';
import { BODY_RECORDS, type YieldingCode } from '../abi/body-records.generated.js';
import {
  AllocaOperand,
  AtomicRmwOperand,
  CastOperand,
  CompareExchangeOperand,
  ExtractValueOperand,
  LoadOperand,
  OldAtomicRmwOperand,
  ShuffleOperand,
  VaArgOperand,
} from '../abi/operands.generated.js';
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

/** A call counts, though its type may be `void`. */
export function yieldsValue(code: FunctionCode): code is YieldingCode {
  return BODY_RECORDS[code].effect === Effect.Value || BODY_RECORDS[code].effect === Effect.Call;
}

/** Undefined if the operands do not fit the instruction. A new one that has no case here does not compile. */
export function resultType(store: Store, code: FunctionCode, fields: readonly Field[]): Type | undefined {
  const { types } = store;
  if (!yieldsValue(code)) return types.void;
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
      return typeOf(fields[CastOperand.Type]);
    case FunctionCode.Load:
    case FunctionCode.AtomicLoad:
      return typeOf(fields[LoadOperand.Type]);
    case FunctionCode.AtomicRmw:
      return typeOf(fields[AtomicRmwOperand.Value]);
    case FunctionCode.OldAtomicRmw:
      return first?.element ?? typeOf(fields[OldAtomicRmwOperand.Value]);
    case FunctionCode.VaArg:
      return typeOf(fields[VaArgOperand.Type]);
    case FunctionCode.Compare:
      return first && types.withLanesOf(first, types.integer(1));
    case FunctionCode.ExtractElement:
      return first?.element;
    case FunctionCode.Shuffle: {
      const mask = typeOf(fields[ShuffleOperand.Mask]);
      return first && mask && types.withLanesOf(mask, first.scalar);
    }
    case FunctionCode.ExtractValue:
      return fields
        .slice(ExtractValueOperand.Index)
        .reduce<Type | undefined>((type, index) => type?.elementAt(Number(index)), first);
    case FunctionCode.Gep:
      return addressType(store, fields);
    case FunctionCode.Alloca:
      return first && types.pointer(first, Number(fields[AllocaOperand.AddressSpace] ?? store.addressSpaceFor('A')));
    case FunctionCode.CompareExchange: {
      const compared = typeOf(fields[CompareExchangeOperand.Expected]);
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
      return code satisfies never;
  }
}

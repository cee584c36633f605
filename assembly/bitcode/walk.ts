// Follows a schema pattern over a record, and replaces each id with what a visitor returns for it.
//
// A visitor is any class with
//   module: Module            where function types are looked up
//   nextValue: i32            the id that the next value gets in the source; relative operands count back from it
//   valueShift: i32           what to add to that for the output
//   visit(space, id, at): i32 takes a source id, absolute and from 0, that stands at operand `at`
//   meetsSurplus()            optional: hears of further operands that are not 0, which are otherwise refused
//   meetsTyped(at)            optional: hears of each value operand that carries its type when it refers forward
import { AttributeForm, Space, TypeCode } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { fail, NONE } from '../base/fault';
import { decodeSigned, encodeSigned, Record } from '../bitstream/record';

/** scripts/schema.js gives these to the kinds of operand. */
// prettier-ignore
export const enum Letter {
  End = 36, Repeat = 42, Number = 46, Optional = 63,
  AbsoluteOrNone = 65, Blocks = 66, Call = 67, Operations = 69, Attributes = 71, MetadataOrNone = 77, BundleOperand = 79,
  PhiPairs = 80, Range = 82, Types = 84, TypedValue = 86, WideInteger = 87,
  Absolute = 97, BasicBlock = 98, Group = 103, Kind = 107, Metadata = 109, BundleTag = 111, AttributeList = 112,
  Type = 116, Relative = 118, SyncScope = 121,
}

const METADATA_BUNDLE_OPERAND: u64 = 0x80000000;

class Operand {
  @inline static get(record: Record, at: i32): u64 {
    if (u32(at) >= u32(record.length)) fail(Fault.MalformedRecord, record.code);
    return record.operands[at];
  }

  /** Moves on by a count that the record gives, which is never believed beyond the record's end. */
  static skip(record: Record, at: i32, count: u64): i32 {
    if (at > record.length || count > u64(record.length - at)) fail(Fault.MalformedRecord, record.code);
    return at + i32(count);
  }

  @inline static absolute<V>(record: Record, at: i32, space: Space, bias: i32, visitor: V): i32 {
    const id = Operand.get(record, at);
    if (id > u64(i32.MAX_VALUE)) fail(Fault.BadReference, space, NONE);
    if (i32(id) >= bias) record.operands[at] = visitor.visit(space, i32(id) - bias, at) + bias;
    return at + 1;
  }

  /** A forward reference wraps around as an unsigned 32-bit number. */
  @inline static relative<V>(record: Record, at: i32, space: Space, visitor: V): i32 {
    const id = visitor.nextValue - i32(Operand.get(record, at));
    if (id < 0) fail(Fault.BadReference, space, id);
    record.operands[at] = u32(visitor.nextValue + visitor.valueShift - visitor.visit(space, id, at));
    return at + 1;
  }

  @inline static typed<V>(record: Record, at: i32, space: Space, visitor: V): i32 {
    if (isDefined(visitor.meetsTyped)) visitor.meetsTyped(at);
    const isForward = i32(Operand.get(record, at)) <= 0;
    Operand.relative<V>(record, at, space, visitor);
    return isForward ? Operand.absolute<V>(record, at + 1, Space.Type, 0, visitor) : at + 1;
  }
}

/** The source type of the function that the last walked call names. */
export let calledType: i32 = NONE;

function walkCall<V>(record: Record, at: i32, visitor: V): i32 {
  const types = visitor.module.types;
  const type = i32(Operand.get(record, at));
  if (u32(type) >= u32(types.count) || types.codes[type] != TypeCode.Function) fail(Fault.MalformedRecord, record.code);
  calledType = type;
  at = Operand.absolute<V>(record, at, Space.Type, 0, visitor);
  at = Operand.typed<V>(record, at, Space.Callee, visitor);
  const parts = types.parts;
  for (let part = parts.start(type) + 1, end = parts.end(type); part < end; part++) {
    const code = types.codes[parts.items[part]];
    if (code == TypeCode.Metadata) at = Operand.relative<V>(record, at, Space.Metadata, visitor);
    else if (code == TypeCode.Label) at = Operand.absolute<V>(record, at, Space.BasicBlock, 0, visitor);
    else at = Operand.relative<V>(record, at, Space.Value, visitor);
  }
  while (at < record.length) at = Operand.typed<V>(record, at, Space.Value, visitor);
  return at;
}

function walkPhiPairs<V>(record: Record, at: i32, visitor: V): i32 {
  for (; at + 1 < record.length; at += 2) {
    const id = i64(visitor.nextValue) - decodeSigned(record.operands[at]);
    if (u64(id) > u64(i32.MAX_VALUE)) fail(Fault.BadReference, Space.Value, NONE);
    const mapped = visitor.visit(Space.Value, i32(id), at);
    record.operands[at] = encodeSigned(visitor.nextValue + visitor.valueShift - mapped);
    Operand.absolute<V>(record, at + 1, Space.BasicBlock, 0, visitor);
  }
  return at;
}

function walkCounted<V>(record: Record, at: i32, space: Space, visitor: V): i32 {
  const end = Operand.skip(record, at + 1, Operand.get(record, at));
  for (at++; at < end;) at = Operand.absolute<V>(record, at, space, 0, visitor);
  return at;
}

function skipRange(record: Record, at: i32, width: u64): i32 {
  if (width <= 64) return Operand.skip(record, at, 2);
  const words = Operand.get(record, at);
  return Operand.skip(record, at + 1, (words >> 32) + (words & 0xffffffff));
}

function skipString(record: Record, at: i32): i32 {
  while (Operand.get(record, at) != 0) at++;
  return at + 1;
}

/** Returns where the group's next attribute starts. */
export function walkAttribute<V>(record: Record, at: i32, visitor: V): i32 {
  const form = record.operands[at++];
  if (form == AttributeForm.Enum || form == AttributeForm.NoType) return Operand.skip(record, at, 1);
  if (form == AttributeForm.Integer) return Operand.skip(record, at, 2);
  if (form == AttributeForm.Key) return skipString(record, at);
  if (form == AttributeForm.KeyAndValue) return skipString(record, skipString(record, at));
  if (form == AttributeForm.Type) return Operand.absolute<V>(record, at + 1, Space.Type, 0, visitor);
  if (form == AttributeForm.Range) return skipRange(record, at + 2, Operand.get(record, at + 1));
  if (form != AttributeForm.Ranges) fail(Fault.MalformedRecord, record.code);
  const width = Operand.get(record, at + 2);
  let left = record.operands[at + 1];
  for (at += 3; left > 0; left--) at = skipRange(record, at, width);
  return at;
}

function walkAttributes<V>(record: Record, at: i32, visitor: V): i32 {
  while (at < record.length) at = walkAttribute<V>(record, at, visitor);
  return at;
}

/** The operands of each operation in an expression of AMD's fork, by its number from 1. */
// prettier-ignore
const OPERATIONS: StaticArray<string> = [
  /* Referrer */ 't', /* Arg */ 't.', /* TypeObject */ 't', /* Constant */ 'ta', /* Convert */ 't', /* Reinterpret */ 't',
  /* BitOffset */ 't', /* ByteOffset */ 't', /* Composite */ 't.', /* Extend */ '.', /* Select */ '', /* AddrOf */ '.',
  /* Deref */ 't', /* Read */ '', /* Add */ '', /* Sub */ '', /* Mul */ '', /* Div */ '', /* LShr */ '', /* Shl */ '',
  /* PushLane */ 't', /* Fragment */ '..', /* ZExt */ 't', /* SExt */ 't', /* AShr */ '', /* And */ '', /* Or */ '',
  /* Xor */ '', /* Mod */ '',
];

function walkOperations<V>(record: Record, at: i32, visitor: V): i32 {
  while (at < record.length && record.operands[at] - 1 < u64(OPERATIONS.length)) {
    const letters = OPERATIONS[record.field(at++) - 1];
    for (let next = 0; next < letters.length; next++) {
      const letter = letters.charCodeAt(next);
      if (letter == Letter.Number) at = Operand.skip(record, at, 1);
      else at = Operand.absolute<V>(record, at, letter == Letter.Type ? Space.Type : Space.Value, 0, visitor);
    }
  }
  if (at < record.length) refuseSurplus<V>(record, visitor);
  return record.length;
}

function refuseSurplus<V>(record: Record, visitor: V): void {
  if (isDefined(visitor.meetsSurplus)) visitor.meetsSurplus();
  else fail(Fault.MalformedRecord, record.code);
}

// prettier-ignore
function walkRare<V>(letter: i32, record: Record, at: i32, visitor: V): i32 {
  switch (letter) {
    case Letter.Absolute:       return Operand.absolute<V>(record, at, Space.Value, 0, visitor);
    case Letter.AbsoluteOrNone: return Operand.absolute<V>(record, at, Space.Value, 1, visitor);
    case Letter.Metadata:       return Operand.absolute<V>(record, at, Space.Metadata, 0, visitor);
    case Letter.MetadataOrNone: return Operand.absolute<V>(record, at, Space.Metadata, 1, visitor);
    case Letter.BasicBlock:     return Operand.absolute<V>(record, at, Space.BasicBlock, 0, visitor);
    case Letter.AttributeList:  return Operand.absolute<V>(record, at, Space.AttributeList, 1, visitor);
    case Letter.Group:          return Operand.absolute<V>(record, at, Space.AttributeGroup, 0, visitor);
    case Letter.Kind:           return Operand.absolute<V>(record, at, Space.MetadataKind, 0, visitor);
    case Letter.SyncScope:      return Operand.absolute<V>(record, at, Space.SyncScope, 0, visitor);
    case Letter.BundleTag:      return Operand.absolute<V>(record, at, Space.BundleTag, 0, visitor);
    case Letter.Call:           return walkCall<V>(record, at, visitor);
    case Letter.PhiPairs:       return walkPhiPairs<V>(record, at, visitor);
    case Letter.Blocks:         return walkCounted<V>(record, at, Space.BasicBlock, visitor);
    case Letter.Types:          return walkCounted<V>(record, at, Space.Type, visitor);
    case Letter.Attributes:     return walkAttributes<V>(record, at, visitor);
    case Letter.Operations:     return walkOperations<V>(record, at, visitor);
    case Letter.Range:          return skipRange(record, at + 1, Operand.get(record, at));
    case Letter.WideInteger:    return Operand.skip(record, at + 1, Operand.get(record, at) >> 32);
    case Letter.End:
      if (at < record.length) refuseSurplus<V>(record, visitor);
      return record.length;
    case Letter.BundleOperand:
      if (Operand.get(record, at) != METADATA_BUNDLE_OPERAND) return Operand.typed<V>(record, at, Space.Value, visitor);
      return Operand.relative<V>(record, at + 1, Space.Metadata, visitor);
  }
  return unreachable();
}

/** A fork's or a later release's further operands can be copied if they are 0, since 0 is how a record says "none". */
function checkSurplus<V>(record: Record, at: i32, visitor: V): void {
  for (; at < record.length; at++) if (record.operands[at] != 0) return refuseSurplus<V>(record, visitor);
}

export function walk<V>(pattern: string, record: Record, visitor: V): void {
  const length = record.length;
  const end = changetype<usize>(pattern) + (pattern.length << 1);
  let repeatFrom: usize = 0;
  let isOptional = false;
  let at = 0;
  for (let next = changetype<usize>(pattern); ;) {
    if (next == end) {
      if (at == length) return;
      if (repeatFrom == 0) return checkSurplus<V>(record, at, visitor);
      next = repeatFrom;
    }
    const letter = i32(load<u16>(next));
    next += 2;
    if (at == length && (isOptional || letter == Letter.Repeat)) return;
    if (letter == Letter.Number) {
      if (at++ == length) fail(Fault.MalformedRecord, record.code);
    } else if (letter == Letter.TypedValue) at = Operand.typed<V>(record, at, Space.Value, visitor);
    else if (letter == Letter.Relative) at = Operand.relative<V>(record, at, Space.Value, visitor);
    else if (letter == Letter.Type) at = Operand.absolute<V>(record, at, Space.Type, 0, visitor);
    else if (letter == Letter.Optional) isOptional = true;
    else if (letter == Letter.Repeat) {
      if (next + 2 == end && load<u16>(next) == Letter.Number) return;
      repeatFrom = next;
    } else at = walkRare<V>(letter, record, at, visitor);
  }
}

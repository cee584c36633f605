import { ConstantCode, Space, TypeCode } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { Limit } from '../../../src/abi/limits';
import { ArrayType, IntegerType } from '../../../src/abi/operands.generated';
import { checkLimit, fail, NONE, FaultSite } from '../../base/fault';
import { Ints, ints } from '../../base/list';
import { lengthOf, sameBytes, Span } from '../../base/span';
import { encodeSigned, Record } from '../../bitstream/record';
import { isBits } from '../module';
import { Constants } from './constants';
import { Output } from './output';
import { Share, Slot } from './slot';
import { Types } from './types';

const record = new Record();
const element = new Record();

export function elementTypeOf(share: Share): i32 {
  return share.source.module.types.parts.item(share.global.type, 0);
}

function blame(share: Share): void {
  FaultSite.set(share.source.module.id, NONE, share.global.name);
}

export function refuseShare(share: Share): void {
  blame(share);
  fail(Fault.BadAppendingGlobal);
}

/** Reads the share's elements as one constant. */
export function readShare(share: Share, into: Record): Record {
  const module = share.source.module;
  const elements = share.elements;
  if (elements == null) module.read(module.valueLocators[share.global.target], into);
  else {
    into.start(ConstantCode.Aggregate);
    for (let at = 0; at < elements.length; at++) into.add(elements[at]);
  }
  return into;
}

/** Joins the appending globals of one name, such as `llvm.global_ctors`. */
export class AppendingGlobals {
  private slots: Slot[] = [];
  private shares: Share[][] = [];

  constructor(output: Output) {
    for (let at = 0; at < output.shares.length; at++) {
      const share = output.shares[at];
      const module = share.source.module;
      const global = share.global;
      const isArray = !global.isIndirect && module.types.codes[global.type] == TypeCode.Array;
      if (!isArray || module.valueGlobals[global.target] != NONE) refuseShare(share);
      // One without a name is joined with no other.
      let list = lengthOf(global.name) == 0 ? NONE : this.find(global.name);
      if (list == NONE) {
        list = this.slots.length;
        this.slots.push(output.addGlobal(share.source, global));
        this.shares.push([]);
      }
      this.shares[list].push(share);
    }
  }

  slotNamed(name: Span): Slot | null {
    const list = this.find(name);
    return list == NONE ? null : this.slots[list];
  }

  /** Gives each joined global its type. References to it can be cast only after this. */
  addTypes(types: Types): void {
    for (let list = 0; list < this.slots.length; list++) {
      const shares = this.shares[list];
      const type = shares[0].source.map(Space.Type).ids[elementTypeOf(shares[0])];
      let count: u64 = 0;
      for (let at = 0; at < shares.length; at++) {
        const own = shares[at].source.map(Space.Type).ids[elementTypeOf(shares[at])];
        if (!types.areSame(own, type)) refuseShare(shares[at]);
        count += lengthOfShare(shares[at]);
        blame(shares[at]);
        checkLimit(count, Limit.RecordOperands);
      }
      this.slots[list].type = types.arrayOf(type, i32(count));
    }
  }

  addInitializers(constants: Constants): void {
    for (let list = 0; list < this.slots.length; list++) {
      const values = ints();
      for (let at = 0; at < this.shares[list].length; at++) addElements(this.shares[list][at], constants, values);
      record.start(values.length > 0 ? ConstantCode.Aggregate : ConstantCode.Null);
      for (let at = 0; at < values.length; at++) record.add(values[at]);
      this.slots[list].target = constants.add(this.slots[list].type, record);
    }
  }

  private find(name: Span): i32 {
    for (let list = 0; list < this.slots.length; list++) if (sameBytes(this.slots[list].name, name)) return list;
    return NONE;
  }
}

function lengthOfShare(share: Share): u64 {
  if (share.elements) return share.elements!.length;
  const module = share.source.module;
  module.read(module.types.locators[share.global.type], element);
  return min<u64>(element.operands[ArrayType.Length], u32.MAX_VALUE);
}

/** An array of numbers or of zeros has no constant for each element, so they are made here. */
function addElements(share: Share, constants: Constants, values: Ints): void {
  const source = share.source;
  const count = i32(lengthOfShare(share));
  source.module.read(source.module.types.locators[elementTypeOf(share)], element);
  const unusedBits = isBits(element.code) ? 64 - element.field(IntegerType.Width) : NONE;
  const scalarCode = element.code == TypeCode.Byte ? ConstantCode.Byte : ConstantCode.Integer;
  const type = source.map(Space.Type).ids[elementTypeOf(share)];
  readShare(share, record);
  if (record.code == ConstantCode.CString) record.add(0);
  if (record.length != count && record.length != 0) refuseShare(share);
  for (let at = 0; at < count; at++) {
    if (record.length == 0) element.start(record.code);
    else if (record.code == ConstantCode.Aggregate) {
      values.push(source.map(Space.Value).ids[record.field(at)]);
      continue;
    } else if (unusedBits == NONE) element.start(ConstantCode.Float).add(record.operands[at]);
    else element.start(scalarCode).add(encodeSigned((i64(record.operands[at]) << unusedBits) >> unusedBits));
    values.push(constants.add(type, element));
  }
}

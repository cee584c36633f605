import { ConstantCode, Linkage, Space, TypeCode } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { Limit } from '../../../src/abi/limits';
import { checkLimit, fail, NONE, Place } from '../../base/fault';
import { firstOf, Ints, ints, secondOf } from '../../base/list';
import { sameBytes } from '../../base/span';
import { encodeSigned, Record } from '../../bitstream/record';
import { Global } from '../global';
import { Collector } from './collect';
import { Constants } from './constants';
import { Output } from './output';
import { Slot } from './slot';
import { Source } from './source';
import { Types } from './types';

const record = new Record();
const element = new Record();

/** One source's share of a joined array: all of its initializer, or just one element. */
class Share {
  constructor(
    readonly source: Source,
    readonly global: Global,
    readonly onlyElement: i32,
  ) {}

  get elementType(): i32 {
    return this.source.module.types.parts.item(this.global.type, 0);
  }

  refuse(): void {
    Place.set(this.source.module.id, NONE, this.global.name);
    fail(Fault.BadAppendingGlobal);
  }

  /** Leaves the elements in `record`, as a constant. */
  read(): void {
    const module = this.source.module;
    if (this.onlyElement != NONE) record.start(ConstantCode.Aggregate).add(this.onlyElement);
    else module.read(module.valueLocators[this.global.target], record);
  }
}

/** Joins the appending globals of one name, such as `llvm.global_ctors`, and filters `llvm.used` to the output. */
export class AppendingGlobals {
  private slots: Slot[] = [];
  private shares: Share[][] = [];

  constructor(private output: Output) {
    for (let at = 0; at < output.appended.length; at++) {
      this.add(new Share(output.appended[at].source, output.appended[at].global, NONE));
    }
    for (let at = 0, count = output.slots.length; at < count; at++) {
      const slot = output.slots[at];
      if (slot.isDefinition && !slot.source.isWhole && slot.linkage != Linkage.Appending) this.addKept(slot);
    }
  }

  collect(collector: Collector): void {
    for (let list = 0; list < this.slots.length; list++) {
      for (let at = 0; at < this.shares[list].length; at++) {
        const share = this.shares[list][at];
        collector.use(share.source, Space.Type, share.elementType);
        share.read();
        if (record.code != ConstantCode.Aggregate) continue;
        for (let next = 0; next < record.length; next++) collector.use(share.source, Space.Value, record.field(next));
      }
    }
  }

  /** Gives each joined global its type. References to it can be cast only after this. */
  addTypes(types: Types): void {
    for (let list = 0; list < this.slots.length; list++) {
      const shares = this.shares[list];
      const type = shares[0].source.map(Space.Type).ids[shares[0].elementType];
      let count: u64 = 0;
      for (let at = 0; at < shares.length; at++) {
        if (shares[at].source.map(Space.Type).ids[shares[at].elementType] != type) shares[at].refuse();
        count += lengthOfShare(shares[at]);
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

  private addKept(slot: Slot): void {
    const anchors = slot.source.anchors;
    for (let at = anchors.keptOf.start(slot.global.index); at < anchors.keptOf.end(slot.global.index); at++) {
      const kept = anchors.kept[anchors.keptOf.items[at]];
      this.add(new Share(slot.source, slot.source.module.global(firstOf(kept)), secondOf(kept)));
    }
  }

  private add(share: Share): void {
    const module = share.source.module;
    const global = share.global;
    const isArray = !global.isIndirect && module.types.codes[global.type] == TypeCode.Array;
    if (!isArray || module.valueGlobals[global.target] != NONE) share.refuse();
    let list = 0;
    while (list < this.slots.length && !sameBytes(this.slots[list].name, global.name)) list++;
    if (list == this.slots.length) {
      this.slots.push(this.output.addGlobal(share.source, global));
      this.shares.push([]);
    }
    this.shares[list].push(share);
  }
}

function lengthOfShare(share: Share): u64 {
  if (share.onlyElement != NONE) return 1;
  const module = share.source.module;
  module.read(module.types.locators[share.global.type], element);
  return min<u64>(element.operands[0], u32.MAX_VALUE);
}

/** An array of numbers or of zeros has no constant for each element, so they are made here. */
function addElements(share: Share, constants: Constants, values: Ints): void {
  const source = share.source;
  const count = i32(lengthOfShare(share));
  source.module.read(source.module.types.locators[share.elementType], element);
  const unusedBits = element.code == TypeCode.Integer ? 64 - element.field(0) : NONE;
  const type = source.map(Space.Type).ids[share.elementType];
  share.read();
  if (record.code == ConstantCode.CString) record.add(0);
  if (record.length != count && record.length != 0) share.refuse();
  for (let at = 0; at < count; at++) {
    if (record.length == 0) element.start(record.code);
    else if (record.code == ConstantCode.Aggregate) {
      values.push(source.map(Space.Value).ids[record.field(at)]);
      continue;
    } else if (unusedBits == NONE) element.start(ConstantCode.Float).add(record.operands[at]);
    else element.start(ConstantCode.Integer).add(encodeSigned((i64(record.operands[at]) << unusedBits) >> unusedBits));
    values.push(constants.add(type, element));
  }
}

import { ConstantCode, Space } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { fail, NONE, FaultSite } from '../../base/fault';
import { Ints } from '../../base/list';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { Module, PointerStyle } from '../module';
import { constantPattern } from '../schema';
import { walk } from '../walk';
import { CONSTANTS } from './formats';
import { Output } from './output';
import { RecordList } from './record-list';
import { Remap } from './remap';
import { INTS, RECORDS } from './scratch';
import { Binding, Slot } from './slot';
import { Source } from './source';
import { Types } from './types';

const enum CastOpcode {
  Bit = 11,
  AddressSpace = 12,
}

const MAX_ALIASEE_CONSTANTS = 32;
const record = new Record();

export function typeOfSlot(slot: Slot): i32 {
  return slot.type == NONE ? slot.source.map(Space.Type).ids[slot.global.type] : slot.type;
}

/** The output's module-level constants: those of each source in their own order, then those made here. */
export class Constants {
  /** The number of values that the module has so far. */
  count: i32 = 0;
  private made: RecordList = RECORDS.take();
  private madeTypes: Ints = INTS.take();

  constructor(
    private output: Output,
    private types: Types,
  ) {}

  number(): void {
    const sources = this.output.sources;
    this.count = this.output.slots.length;
    for (let at = 0; at < sources.length; at++) {
      const map = sources[at].map(Space.Value);
      map.used.sort();
      for (let next = 0; next < map.used.length; next++) {
        if (sources[at].module.valueGlobals[map.used[next]] == NONE) map.ids[map.used[next]] = this.count++;
      }
    }
  }

  /** Takes a type and a record in the output's ids. */
  add(type: i32, record: Record): i32 {
    this.made.add(record);
    this.madeTypes.push(type);
    return this.count++;
  }

  addressTypeOf(slot: Slot): i32 {
    const isTyped = this.output.pointerStyle != PointerStyle.Opaque;
    return this.types.pointerTo(typeOfSlot(slot), slot.global.addressSpace, isTyped);
  }

  /** Where a reference expects another type than its slot has, it gets a cast of the slot, as in LLVM's linker. */
  castIfNeeded(binding: Binding): void {
    const slot = binding.slot;
    const wanted = binding.source.map(Space.Type).ids[binding.global.type];
    const isSameSpace = binding.global.addressSpace == slot.global.addressSpace;
    const user = binding.source.module;
    const isOpaque = this.output.pointerStyle == PointerStyle.Opaque;
    // An old atomic instruction takes its type from the variable that it points to, even where pointers are opaque.
    const needsPointee = !isOpaque || (user.types.hasTypedPointers && !user.isCallable(binding.global));
    if (isSameSpace && (!needsPointee || this.types.areSame(wanted, typeOfSlot(slot)))) return;
    const from = this.addressTypeOf(slot);
    const to = this.types.pointerTo(wanted, binding.global.addressSpace, needsPointee);
    record.start(ConstantCode.Cast).add(isSameSpace ? CastOpcode.Bit : CastOpcode.AddressSpace);
    binding.source.map(Space.Value).ids[binding.global.value] = this.add(to, record.add(from).add(slot.id));
  }

  /** Points an alias at `slot.aliasee`, through a copy of its own of whatever expression it has around that. */
  redirect(slot: Slot): void {
    FaultSite.set(slot.source.module.id, NONE, slot.name);
    slot.target = new Redirection(this, slot.source, slot.aliasee!.id).visit(Space.Value, slot.global.target, 0);
  }

  write(writer: Writer): void {
    const sources = this.output.sources;
    if (this.count == this.output.slots.length) return;
    writer.enter(CONSTANTS);
    let type = NONE;
    for (let at = 0; at < sources.length; at++) {
      const module = sources[at].module;
      const remap = new Remap(sources[at]);
      const used = sources[at].map(Space.Value).used;
      for (let next = 0; next < used.length; next++) {
        if (module.valueGlobals[used[next]] != NONE) continue;
        type = setType(writer, type, remap.visit(Space.Type, module.valueTypes[used[next]], 0));
        module.read(module.valueLocators[used[next]], record);
        writer.write(remap.apply(constantPattern(record), record));
      }
    }
    for (let at = 0; at < this.made.count; at++) {
      type = setType(writer, type, this.madeTypes[at]);
      writer.write(this.made.read(at, record));
    }
    writer.leave();
  }
}

function setType(writer: Writer, current: i32, wanted: i32): i32 {
  if (wanted != current) writer.write(record.start(ConstantCode.SetType).add(wanted));
  return wanted;
}

class Redirection {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  private visits: i32 = 0;

  constructor(
    private constants: Constants,
    private source: Source,
    private target: i32,
  ) {}

  get module(): Module {
    return this.source.module;
  }

  visit(space: Space, id: i32, at: i32): i32 {
    const module = this.module;
    if (space != Space.Value) return this.source.map(space).ids[id];
    if (module.valueGlobals[id] != NONE) return this.target;
    if (++this.visits > MAX_ALIASEE_CONSTANTS) fail(Fault.BadAliasee);
    const copy = new Record();
    module.read(module.valueLocators[id], copy);
    walk<Redirection>(constantPattern(copy), copy, this);
    return this.constants.add(this.source.map(Space.Type).ids[module.valueTypes[id]], copy);
  }
}

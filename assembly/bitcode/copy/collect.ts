import { ConstantCode, Linkage, MetadataCode, Space } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { fail, NONE, FaultSite } from '../../base/fault';
import { firstOf, pair, secondOf } from '../../base/list';
import { Record } from '../../bitstream/record';
import { Need } from '../debug-units';
import { Global } from '../global';
import { BLOCK_ADDRESS_USE } from '../scan-body';
import { AppendingGlobals, elementTypeOf, readShare } from './appending';
import { Output } from './output';
import { Sharing } from './sharing';
import { Binding, Slot } from './slot';
import { Source, UNUSED } from './source';

const elements = new Record();

/** Marks everything that an output needs of its sources, and declares the globals that it meets on the way. */
export class Collector {
  /** The slots before this one have had their own uses marked. */
  private nextSlot: i32 = 0;

  constructor(
    private output: Output,
    private appending: AppendingGlobals,
    private sharing: Sharing,
  ) {}

  use(source: Source, space: Space, id: i32): void {
    const pending = source.operands.found;
    pending.clear();
    pending.push(pair(space, id));
    this.drain(source);
  }

  useShares(): void {
    const shares = this.output.shares;
    for (let at = 0; at < shares.length; at++) {
      const source = shares[at].source;
      this.use(source, Space.Type, elementTypeOf(shares[at]));
      if (readShare(shares[at], elements).code != ConstantCode.Aggregate) continue;
      for (let next = 0; next < elements.length; next++) this.use(source, Space.Value, elements.field(next));
    }
  }

  /** Returns whether there was anything new. */
  useNewSlots(): bool {
    const slots = this.output.slots;
    const first = this.nextSlot;
    for (; this.nextSlot < slots.length; this.nextSlot++) {
      const slot = slots[this.nextSlot];
      const source = slot.source;
      // A joined appending global has a type and elements of its own.
      if (slot.linkage == Linkage.Appending) continue;
      if (slot.isStub) {
        this.use(source, Space.Type, slot.global.type);
        continue;
      }
      slot.records = this.output.rewrite(slot);
      source.operands.found.clear();
      source.operands.addGlobal(slot.records);
      source.units.addDescriptionsOf(source.operands.found, slot.global.index);
      // Scanning the body may have added nodes, and the hook anything.
      source.map(Space.Metadata).ids.grow(source.module.metadata.count, UNUSED);
      if (slot.records != slot.global) source.widen();
      this.drain(source);
    }
    const homes = this.sharing.unitsAtHome;
    const hasHomes = homes.length > 0;
    while (homes.length > 0) {
      const unit = homes.pop();
      this.use(unit.source, Space.Metadata, unit.node);
    }
    return first < slots.length || hasHomes;
  }

  private drain(source: Source): void {
    const module = source.module;
    const operands = source.operands;
    const pending = operands.found;
    FaultSite.set(module.id);
    for (let at = 0; at < pending.length; at++) {
      const space = firstOf(pending[at]);
      const id = secondOf(pending[at]);
      if (space == BLOCK_ADDRESS_USE || !source.map(space).use(id)) continue;
      if (space == Space.Type) operands.addType(id);
      else if (space == Space.Value || space == Space.Callee) {
        const global = module.globalOf(id);
        if (global) this.bind(source, global);
        else operands.addConstant(id);
      } else if (space == Space.Metadata) this.expandNode(source, id);
      else if (space == Space.AttributeList) operands.addAttributeList(id);
      else if (space == Space.AttributeGroup && source.encodedGroups[id] == 0) operands.addAttributeGroup(id);
    }
  }

  private bind(source: Source, global: Global): void {
    let slot: Slot | null = global.isLocal ? null : this.appending.slotNamed(global.name);
    if (slot && global.isDefinition && global.linkage != Linkage.Appending) {
      FaultSite.set(source.module.id, NONE, global.name);
      fail(Fault.BadAppendingGlobal);
    }
    if (slot == null) slot = this.output.bind(source, global);
    source.map(Space.Value).ids[global.value] = slot.id;
    if (slot.global == global && slot.linkage != Linkage.Appending) return;
    this.output.bindings.push(new Binding(source, global, slot));
    source.operands.found.push(pair(Space.Type, global.type));
  }

  private expandNode(source: Source, node: i32): void {
    const operands = source.operands;
    if (source.isWhole) return operands.addNode(node);
    const units = source.units;
    if (this.sharing.isRepeat(source, node)) units.addDependants(operands.found, node, Need.Always);
    else units.addNeeds(operands, node);
    if (source.module.metadata.codes[node] != MetadataCode.CompileUnit) return;
    if (this.sharing.isHomeOf(source, node)) units.addDependants(operands.found, node, Need.Once);
  }
}

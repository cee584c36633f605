import { Linkage, MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE, Place } from '../../base/fault';
import { firstOf, pair, secondOf } from '../../base/list';
import { sameBytes } from '../../base/span';
import { UNIT_VARIABLES } from '../debug-units';
import { Global } from '../global';
import { BLOCK_ADDRESS_USE } from '../scan-body';
import { Output } from './output';
import { Binding, Slot } from './slot';
import { Source, UNUSED } from './source';

/** Marks everything that an output needs of its sources, and declares the globals that it meets on the way. */
export class Collector {
  /** The slots before this one have had their own uses marked. */
  private nextSlot: i32 = 0;

  constructor(private output: Output) {}

  use(source: Source, space: Space, id: i32): void {
    const pending = source.operands.found;
    pending.clear();
    pending.push(pair(space, id));
    this.drain(source);
  }

  /** Returns whether there was a new slot. */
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
      source.operands.found.clear();
      source.operands.addGlobal(slot.global);
      // Scanning the body may have lengthened the table.
      source.map(Space.Metadata).ids.grow(source.module.metadata.count, UNUSED);
      this.drain(source);
    }
    return first < slots.length;
  }

  private drain(source: Source): void {
    const module = source.module;
    const operands = source.operands;
    const pending = operands.found;
    Place.set(module.id);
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
    let slot = global.linkage == Linkage.Appending ? this.joinedSlot(global) : null;
    if (slot == null) slot = this.output.bind(source, global);
    source.map(Space.Value).ids[global.value] = slot.id;
    if (slot.global == global && slot.linkage != Linkage.Appending) return;
    this.output.bindings.push(new Binding(source, global, slot));
    source.operands.found.push(pair(Space.Type, global.type));
  }

  private joinedSlot(global: Global): Slot | null {
    const slots = this.output.slots;
    for (let at = 0; at < slots.length; at++) {
      if (slots[at].linkage == Linkage.Appending && sameBytes(slots[at].name, global.name)) return slots[at];
    }
    return null;
  }

  private expandNode(source: Source, node: i32): void {
    const operands = source.operands;
    const units = source.units;
    const isUnit = source.module.metadata.codes[node] == MetadataCode.CompileUnit;
    if (isUnit && !source.isWhole && units.isTrimmed(node)) {
      operands.addNode(node, UNIT_VARIABLES);
      const unattached = units.unattachedOf(node);
      for (let at = 0; at < unattached.length; at++) operands.found.push(pair(Space.Metadata, unattached[at]));
      return;
    }
    operands.addNode(node);
    if (units.unitOf(node) != NONE) operands.found.push(pair(Space.Metadata, units.unitOf(node)));
  }
}

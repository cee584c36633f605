import { MetadataCode } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { firstOf, Ints, ints, pair, secondOf } from '../base/list';
import { Record } from '../bitstream/record';
import { readAttachments } from './filter';
import { Module } from './module';

/** The operand of a compile unit that lists its variables. */
export const UNIT_VARIABLES = 12;

/**
 * A compile unit lists the debug nodes of all its variables. A copy of it must list only those that the copy defines,
 * or a debugger finds the others "optimized out"; and a variable's node does not say which unit it belongs to.
 */
export class DebugUnits {
  hasUnits: bool = false;
  /** For a variable's node: its unit, and its place in that unit's list. */
  private listings: Map<i32, u64> = new Map<i32, u64>();
  /** For a unit: the listed nodes that no variable carries, such as folded constants. Every copy keeps them. */
  private unattached: Map<i32, Ints> = new Map<i32, Ints>();

  constructor(module: Module) {
    const table = module.metadata;
    const record = new Record();
    let attached: Set<i32> | null = null;
    for (let unit = 0; unit < table.count; unit++) {
      if (table.codes[unit] != MetadataCode.CompileUnit || table.owners[unit] != NONE) continue;
      this.hasUnits = true;
      if (attached == null) attached = attachedNodes(module, record);
      module.read(table.locators[unit], record);
      const list = record.field(UNIT_VARIABLES) - 1;
      if (list == NONE || !table.isTuple(list)) continue;
      module.read(table.locators[list], record);
      const unattached = ints();
      for (let at = 0; at < record.length; at++) {
        const node = record.field(at) - 1;
        if (node == NONE) continue;
        this.listings.set(node, pair(unit, at));
        if (!attached.has(node)) unattached.push(node);
      }
      if (unattached.length < record.length) this.unattached.set(unit, unattached);
    }
  }

  unitOf(node: i32): i32 {
    return this.listings.size > 0 && this.listings.has(node) ? firstOf(this.listings.get(node)) : NONE;
  }

  placeOf(node: i32): i32 {
    return secondOf(this.listings.get(node));
  }

  /** Whether copies of the unit get a list of their own. */
  isTrimmed(unit: i32): bool {
    return this.unattached.has(unit);
  }

  unattachedOf(unit: i32): Ints {
    return this.unattached.get(unit);
  }
}

function attachedNodes(module: Module, record: Record): Set<i32> {
  const attached = new Set<i32>();
  for (let index = 0; index < module.globals.length; index++) {
    if (!readAttachments(module, module.global(index), record)) continue;
    for (let at = 2; at < record.length; at += 2) attached.add(record.field(at));
  }
  return attached;
}

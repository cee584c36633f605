// The link's use of the copy routine's hook. LLVM upgrades each input before it links them, and we write them into one
// module as they are. So where the reader would then decide otherwise, a stand-in spells out what the source meant.
// A stand-in also gives a builtin the attributes of the kernel's compilation.
import { GlobalKind, Space } from '../../src/abi/bitcode';
import { FunctionRecord } from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { firstOf, secondOf } from '../base/list';
import { hashOf, mix, sameBytes, startsWith } from '../base/span';
import { Record } from '../bitstream/record';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { DataLayout } from '../bitcode/data-layout';
import { Global, layoutOf } from '../bitcode/global';
import { scanBody } from '../bitcode/scan-body';
import { keepGlobalRecord } from '../bitcode/streams';
import { BodyUpgrade } from './body-upgrade';
import { Changes, withAttributeRule, withoutNoCallback } from './changes';
import { LayoutDefaults } from './layout-defaults';
import { isIntrinsic } from './names';

const record = new Record();

export class Upgrades {
  /** LLVM refuses a module that has both debug records and calls of the debug intrinsics. */
  private usesDebugRecords: bool = false;
  private changes: Map<Source, Changes> = new Map<Source, Changes>();

  /** Needs every definition's slot added. */
  constructor(
    private output: Output,
    private isLink: bool,
    private attributeRule: u64,
  ) {
    const slots = output.slots;
    for (let at = 0; at < slots.length; at++) {
      if (!slots[at].isDefinition || !slots[at].global.hasBody) continue;
      scanBody(slots[at].source.module, slots[at].global);
      if (slots[at].global.hasDebugRecords) this.usesDebugRecords = true;
    }
  }

  apply(slot: Slot): Global {
    const source = slot.source;
    if (slot.global.kind != GlobalKind.Function) return slot.global;
    if (!this.changes.has(source)) this.changes.set(source, this.changesOf(source));
    const changes = this.changes.get(source);
    if (changes.key == 0) return slot.global;
    const key = mix(changes.key, slot.global.index);
    if (!source.standIns.has(key)) source.standIns.set(key, upgradeRecord(upgradeBody(slot.global, changes), changes));
    return source.standIns.get(key);
  }

  private changesOf(source: Source): Changes {
    const module = source.module;
    const output = this.output;
    const changes = new Changes(source);
    changes.makesDebugRecords = this.usesDebugRecords && source.units.hasUnits;
    changes.dropsNoCallback =
      this.isLink && module.release >= Since.NoCallback && output.newest.release >= Since.DroppedNoCallback;
    changes.key = u64(changes.makesDebugRecords) | (u64(changes.dropsNoCallback) << 1);
    if (source.place != NONE && this.attributeRule != 0) {
      changes.attributeRule = this.attributeRule;
      changes.key = mix(changes.key, this.attributeRule) | 8;
    }
    if (sameBytes(module.dataLayout, output.dataLayout)) return changes;
    const defaults = new LayoutDefaults(
      module,
      new DataLayout(module.dataLayout),
      new DataLayout(output.dataLayout),
      output.newest,
    );
    if (!defaults.mayDiffer) return changes;
    changes.defaults = defaults;
    changes.key = mix(mix(changes.key, hashOf(output.dataLayout)), output.newest.release) | 4;
    return changes;
  }
}

function mayChange(body: Global, changes: Changes): bool {
  const module = changes.source.module;
  if (changes.defaults) return true;
  for (let at = body.usesStart; at < body.usesEnd; at++) {
    const space = firstOf(module.uses[at]);
    const id = secondOf(module.uses[at]);
    if (space == Space.AttributeList && withoutNoCallback(changes, id) != id) return true;
    const callee = space == Space.Callee && changes.makesDebugRecords ? module.globalOf(id) : null;
    if (callee && startsWith(callee.name, 'llvm.dbg.')) return true;
  }
  return false;
}

function upgradeBody(global: Global, changes: Changes): Global {
  return global.hasBody && mayChange(global, changes) ? new BodyUpgrade(global, changes).run() : global;
}

function upgradeRecord(global: Global, changes: Changes): Global {
  const module = changes.source.module;
  const field = layoutOf(global.kind).attributes;
  const defaults = changes.defaults;
  module.readGlobal(global, record);
  const list = record.field(field) - 1;
  const newList = isIntrinsic(global.name)
    ? list
    : withAttributeRule(changes, list == NONE ? list : withoutNoCallback(changes, list));
  const needsSpace = defaults != null && defaults.differsForFunctions && record.length <= FunctionRecord.AddressSpace;
  if (newList == list && !needsSpace) return global;
  record.setField(field, newList + 1);
  if (needsSpace)
    record.operands.grow(FunctionRecord.AddressSpace + 1, 0)[FunctionRecord.AddressSpace] = global.addressSpace;
  const standIn = global.copy(global.index);
  standIn.locator = keepGlobalRecord(module, record);
  return standIn;
}

import { Space } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { List, pair } from '../base/list';
import { Record } from '../bitstream/record';
import { readAttachments, readNode } from './filter';
import { Global } from './global';
import { Module } from './module';
import { scanBody } from './scan-body';
import {
  ATTRIBUTE_GROUP_PATTERN,
  ATTRIBUTE_LIST_PATTERN,
  clearUnitLists,
  constantPattern,
  globalPattern,
  metadataPattern,
} from './schema';
import { walk } from './walk';

const lastRead = new Record();

/** Lists what a module's entries refer to directly, as pairs of a space and an id in the module's tables. */
export class Operands {
  readonly found: List<u64> = new List<u64>();
  /** The entry that any of them last read. With one each, every open section would keep room for its longest table. */
  readonly record: Record = lastRead;
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  private body: Global | null = null;

  constructor(readonly module: Module) {}

  visit(space: Space, id: i32, at: i32): i32 {
    const body = this.body;
    if (body == null) this.found.push(pair(space, id));
    else if (space == Space.Metadata) this.found.push(pair(space, body.nodeOf(id)));
    else if (space != Space.Value || id < body.valueBase) this.found.push(pair(space, id));
    return id;
  }

  /** Returns the constant's size in bits. */
  addConstant(value: i32): i32 {
    const bits = this.module.read(this.module.valueLocators[value], this.record);
    this.found.push(pair(Space.Type, this.module.valueTypes[value]));
    walk<Operands>(constantPattern(this.record), this.record, this);
    return bits;
  }

  addNode(node: i32, skipsUnitLists: bool = false): void {
    const module = this.module;
    if (module.metadata.isString(node)) return;
    const owner = module.ownerOf(node);
    // The table also holds the nodes of bodies that were replaced or refused, whose ids mean nothing.
    if (owner && (owner.usesStart == NONE || node < owner.metadataStart)) return;
    readNode(module, node, this.record);
    if (skipsUnitLists) clearUnitLists(this.record);
    this.body = owner;
    walk<Operands>(metadataPattern(this.record), this.record, this);
    this.body = null;
  }

  addType(type: i32): void {
    const parts = this.module.types.parts;
    for (let at = parts.start(type); at < parts.end(type); at++) this.found.push(pair(Space.Type, parts.items[at]));
  }

  addAttributeList(list: i32): void {
    this.module.read(this.module.attributeLists[list], this.record);
    walk<Operands>(ATTRIBUTE_LIST_PATTERN, this.record, this);
  }

  addAttributeGroup(group: i32): void {
    this.module.readAttributeGroup(group, this.record);
    walk<Operands>(ATTRIBUTE_GROUP_PATTERN, this.record, this);
  }

  /** Its record, its attachments and its body. Returns their size in bits. */
  addGlobal(global: Global): u64 {
    const module = this.module;
    const record = this.record;
    const bits = module.readGlobal(global, record);
    walk<Operands>(globalPattern(record), record, this);
    if (readAttachments(module, global, record)) {
      for (let at = 1; at < record.length; at += 2) {
        this.found.push(pair(Space.MetadataKind, record.field(at)));
        this.found.push(pair(Space.Metadata, record.field(at + 1)));
      }
    }
    if (global.hasBody) {
      scanBody(module, global);
      this.found.append(module.uses, global.usesStart, global.usesEnd);
    }
    return global.bodyEnd - global.bodyStart + bits;
  }
}

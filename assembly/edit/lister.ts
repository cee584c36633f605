// Turns records into listings; see src/abi/editing.ts.
import { Block, Code, ConstantCode, MetadataCode, Space } from '../../src/abi/bitcode';
import { Listing } from '../../src/abi/editing';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Cursor } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { readBody } from '../bitcode/body';
import { readAttachments } from '../bitcode/filter';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { scanBody } from '../bitcode/scan-body';
import {
  ATTRIBUTE_GROUP_PATTERN,
  ATTRIBUTE_LIST_PATTERN,
  attachmentPattern,
  constantPattern,
  metadataPattern,
  typePattern,
} from '../bitcode/schema';
import { walk } from '../bitcode/walk';

const record = new Record();

export class Lister {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  readsNames: bool = true;
  private listing: Ints = ints();
  // By operand of the record being walked.
  private spaces: Ints = ints();
  private ids: Ints = ints();
  private typedPlaces: Ints = ints();

  constructor(readonly module: Module) {}

  /** One entry of a table. A global has none among the values. */
  ofEntry(space: Space, id: i32): Ints {
    const module = this.module;
    this.listing.clear();
    if (space == Space.Metadata) this.addNode(id);
    else if (space == Space.Type) {
      module.read(module.types.locators[id], record);
      this.add(Block.Types, typePattern(record));
    } else if (space == Space.Value) {
      if (module.globalOf(id)) return this.listing;
      record.start(ConstantCode.SetType).add(module.valueTypes[id]);
      this.add(Block.Constants, constantPattern(record));
      module.read(module.valueLocators[id], record);
      this.add(Block.Constants, constantPattern(record));
    } else if (space == Space.AttributeList) {
      module.read(module.attributeLists[id], record);
      this.add(Block.Attributes, ATTRIBUTE_LIST_PATTERN);
    } else {
      module.readAttributeGroup(id, record);
      this.add(Block.AttributeGroups, ATTRIBUTE_GROUP_PATTERN);
    }
    return this.listing;
  }

  ofAttachments(global: Global): Ints {
    this.listing.clear();
    if (readAttachments(this.module, global, record)) this.add(Block.Metadata, attachmentPattern(record));
    return this.listing;
  }

  /** The body's own nodes, and then its records in their order. */
  ofBody(body: Global): Ints {
    scanBody(this.module, body);
    this.listing.clear();
    for (let node = body.metadataStart; node < body.metadataEnd; node++) this.addNode(node);
    readBody<Lister>(body, this);
    return this.listing;
  }

  visit(space: Space, id: i32, at: i32): i32 {
    this.spaces.grow(at + 1, Listing.Plain)[at] = space == Space.Callee ? Space.Value : space;
    this.ids.grow(at + 1, 0)[at] = id;
    return id;
  }

  meetsTyped(at: i32): void {
    this.typedPlaces.push(at);
  }

  record(block: i32, walked: Record, cursor: Cursor | null): void {
    const listing = this.listing;
    const spaces = this.spaces.grow(walked.length, Listing.Plain);
    this.addThree(block, walked.code, 0);
    const start = listing.length;
    for (let at = 0, typed = 0; at < walked.length; at++) {
      const isTyped = typed < this.typedPlaces.length && this.typedPlaces[typed] == at;
      typed += i32(isTyped);
      const hasType = isTyped && this.ids[at] >= this.nextValue;
      if (spaces[at] == Listing.Plain) this.addThree(Listing.Plain, walked.field(at), i32(walked.operands[at] >> 32));
      else this.addThree(spaces[at], this.ids[at], hasType ? this.ids[at + 1] : NONE);
      at += i32(hasType);
    }
    listing[start - 1] = (listing.length - start) / Listing.OperandSize;
    spaces.clear();
    this.typedPlaces.clear();
  }

  metadata(cursor: Cursor): void {
    cursor.skip();
  }

  useLists(cursor: Cursor): void {
    cursor.enter();
    while (cursor.nextRecord(record)) if (record.code == Code.BlockUseOrder) this.record(Block.UseLists, record, null);
  }

  enter(block: i32): void {}

  leave(block: i32): void {}

  private addNode(node: i32): void {
    const table = this.module.metadata;
    if (table.isString(node)) {
      return this.record(Block.Metadata, record.start(MetadataCode.String).addText(table.locators[node]), null);
    }
    this.module.read(table.locators[node], record);
    this.add(Block.Metadata, metadataPattern(record));
  }

  private add(block: i32, pattern: string): void {
    walk<Lister>(pattern, record, this);
    this.record(block, record, null);
  }

  private addThree(first: i32, second: i32, third: i32): void {
    this.listing.push(first);
    this.listing.push(second);
    this.listing.push(third);
  }
}

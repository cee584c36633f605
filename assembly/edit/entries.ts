// Appends types, constants, nodes, attributes and bodies to a scanned module.
import { Block, Code, MetadataCode } from '../../src/abi/bitcode';
import { Listing } from '../../src/abi/editing';
import { SetTypeConstant } from '../../src/abi/operands.generated';
import { NONE, FaultSite } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Marks } from '../base/marks';
import { Record } from '../bitstream/record';
import { BlockFormat } from '../bitstream/writer';
import { returnsValue } from '../bitcode/body';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { scanTypes } from '../bitcode/scan-types';
import {
  ATTRIBUTE_GROUP_PATTERN,
  ATTRIBUTE_LIST_PATTERN,
  attachmentPattern,
  BLOCK_NAME_PATTERN,
  constantPattern,
  Effect,
  effectOf,
  GLOBAL_ATTACHMENT_PATTERN,
  instructionPattern,
  metadataPattern,
  VALUE_NAME_PATTERN,
} from '../bitcode/schema';
import { calledType } from '../bitcode/walk';
import { keepRecord, keepStream, startStream } from '../bitcode/streams';
import { Unlister } from './unlister';

function firstRecord(module: Module, listing: Ints): Unlister {
  const unlister = new Unlister(module, listing);
  unlister.next();
  return unlister;
}

/** Takes a type's record, after that of its name if it has one. */
export function addType(module: Module, listing: Ints): i32 {
  const writer = startStream();
  writer.enter(new BlockFormat(Block.Types));
  for (const unlister = new Unlister(module, listing); unlister.next();) writer.write(unlister.record);
  writer.leave();
  const cursor = keepStream(module);
  cursor.enter();
  scanTypes(module, cursor, new Record());
  return module.types.count - 1;
}

export function addConstant(module: Module, listing: Ints): i32 {
  const unlister = firstRecord(module, listing);
  const type = unlister.record.field(SetTypeConstant.Type);
  unlister.next();
  module.valueLocators.push(keepRecord(module, unlister.finish(constantPattern(unlister.record))));
  module.valueTypes.push(type);
  module.valueGlobals.push(NONE);
  return module.valueGlobals.length - 1;
}

/** The nodes get the next ids, and may refer to each other by those. Returns the last. */
export function addNodes(module: Module, listing: Ints): i32 {
  for (const unlister = new Unlister(module, listing); unlister.next();) {
    const record = unlister.record;
    const isString = record.code == MetadataCode.String;
    const place = isString
      ? module.arena.keep(record.text())
      : keepRecord(module, unlister.finish(metadataPattern(record)));
    module.metadata.add(record.code, place, NONE);
  }
  return module.metadata.count - 1;
}

export function setNode(module: Module, node: i32, listing: Ints): i32 {
  const unlister = firstRecord(module, listing);
  module.metadata.locators[node] = keepRecord(module, unlister.finish(metadataPattern(unlister.record)));
  return node;
}

/** Puts null in place of these nodes in every tuple, as LLVM does for a global that is gone. */
export function loseNodes(module: Module, nodes: Ints): void {
  const table = module.metadata;
  const lost = new Marks().reset(table.count);
  for (let at = 0; at < nodes.length; at++) lost.add(nodes[at]);
  const tuple = new Record();
  for (let node = 0; node < table.count; node++) {
    if (!table.isTuple(node)) continue;
    const owner = table.owners[node];
    // A body numbers its own nodes from its base, which says nothing once the body has been replaced.
    const end = owner == NONE ? table.count : min(module.global(owner).metadataBase, table.count);
    module.read(table.locators[node], tuple);
    let isChanged = false;
    for (let at = 0; at < tuple.length; at++) {
      const operand = tuple.field(at) - 1;
      if (u32(operand) >= u32(end) || !lost.has(operand)) continue;
      tuple.setField(at, 0);
      isChanged = true;
    }
    if (isChanged) table.locators[node] = keepRecord(module, tuple);
  }
}

/** Replaces a row, or adds one where `row` is NONE. The copier joins the rows of one name. */
export function setNamedList(module: Module, row: i32, nodes: Ints): i32 {
  const lists = module.metadata.lists;
  if (row == NONE) {
    row = lists.count;
    lists.endRow();
  }
  const later = ints();
  later.append(lists.items, lists.end(row));
  const growth = nodes.length - lists.size(row);
  lists.items.length = lists.start(row);
  lists.items.append(nodes);
  lists.items.append(later);
  for (let next = row + 1; next < lists.offsets.length; next++) lists.offsets[next] += growth;
  return row;
}

export function addAttributeGroup(module: Module, listing: Ints): i32 {
  // Groups count from 1.
  const groups = module.attributeGroups.grow(1, 0);
  groups.push(keepRecord(module, firstRecord(module, listing).finish(ATTRIBUTE_GROUP_PATTERN)));
  return groups.length - 1;
}

export function addAttributeList(module: Module, listing: Ints): i32 {
  module.attributeLists.push(keepRecord(module, firstRecord(module, listing).finish(ATTRIBUTE_LIST_PATTERN)));
  return module.attributeLists.length - 1;
}

export function setAttachments(module: Module, global: Global, listing: Ints): void {
  global.attachments = keepRecord(module, firstRecord(module, listing).finish(GLOBAL_ATTACHMENT_PATTERN));
}

function patternInBody(block: i32, record: Record): string {
  if (block == Block.Function) return instructionPattern(record);
  if (block == Block.Metadata) return metadataPattern(record);
  if (block == Block.Attachments) return attachmentPattern(record);
  if (block == Block.Names) return record.code == Code.ValueName ? VALUE_NAME_PATTERN : BLOCK_NAME_PATTERN;
  return '*.';
}

/** The body has no constants of its own. It is scanned, and so checked, when it is copied. */
export function setBody(module: Module, body: Global, listing: Ints): void {
  FaultSite.set(module.id, Block.Function, body.name);
  const unlister = new Unlister(module, listing);
  const writer = startStream();
  writer.enter(new BlockFormat(Block.Function));
  unlister.nextValue = Listing.FirstLocal + module.types.parts.size(body.type) - 1;
  let block: i32 = Block.Function;
  while (unlister.next()) {
    if (unlister.block != block) {
      if (block != Block.Function) writer.leave();
      block = unlister.block;
      if (block != Block.Function) writer.enter(new BlockFormat(block));
    }
    writer.write(unlister.finish(patternInBody(block, unlister.record)));
    const effect = block == Block.Function ? effectOf(unlister.record.code) : Effect.Nothing;
    if (effect == Effect.Value || (effect == Effect.Call && returnsValue(module, calledType))) unlister.nextValue++;
  }
  if (block != Block.Function) writer.leave();
  writer.leave();
  const cursor = keepStream(module);
  body.bodyStart = cursor.position;
  body.bodyEnd = cursor.position + cursor.bitsLeft;
  body.valueBase = body.metadataBase = Listing.FirstLocal;
  body.usesStart = body.usesEnd = NONE;
}

import { Space } from '../../../src/abi/bitcode';
import { AttributeGroupRecord } from '../../../src/abi/operands.generated';
import { Interner } from '../../base/interner';
import { lengthOf, Span, startOf } from '../../base/span';
import { StandardId } from '../../bitstream/abbreviation';
import { Bits } from '../../bitstream/decode';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { ATTRIBUTE_GROUP_PATTERN, ATTRIBUTE_LIST_PATTERN } from '../schema';
import { ATTRIBUTE_GROUPS, ATTRIBUTE_LISTS } from './formats';
import { RecordList } from './record-list';
import { Remap } from './remap';
import { INTERNERS, RECORDS } from './scratch';
import { Source } from './source';

/** A shorter group would gain less as a blob than its padding costs. */
const SHORTEST_BLOB: u64 = 16;
const record = new Record();
const encoder = new Writer();

/** A group's record after its id, as `ATTRIBUTE_GROUPS` abbreviates it, and then a 1 bit to show where that ends. */
function encodeGroup(): Span {
  encoder.reset();
  encoder.vbr(record.operands[AttributeGroupRecord.Place], 6);
  encoder.vbr(record.length - 2, 6);
  for (let at = 2; at < record.length; at++) encoder.vbr(record.operands[at], 8);
  encoder.fixed(1, 1);
  encoder.alignToWord();
  return encoder.output.bytes;
}

function bitsIn(encoded: Span): u64 {
  return u64(lengthOf(encoded)) * 8 - clz(load<u32>(startOf(encoded) + lengthOf(encoded) - 4)) - 1;
}

/** Where every operand is a byte, the array is a blob but for its padding. LLVM unpacks that many times faster. */
function writeGroup(writer: Writer, id: i32, encoded: Span, mayBeBlob: bool): void {
  const start = u64(startOf(encoded)) << 3;
  const end = start + bitsIn(encoded);
  Bits.vbr(start, end, 6);
  const length = Bits.vbr(Bits.after, end, 6);
  const items = Bits.after;
  const isBlob = mayBeBlob && length >= SHORTEST_BLOB && length * 8 == end - items;
  writer.fixed(StandardId.FirstAbbreviation + i32(isBlob), ATTRIBUTE_GROUPS.idWidth);
  writer.vbr(id, 6);
  writer.copyBits(start, items - start);
  if (isBlob) writer.alignToWord();
  writer.copyBits(items, end - items);
  if (isBlob) writer.alignToWord();
}

/** The output's attribute groups and lists, each once however many sources hold it. */
export class Attributes {
  private groups: Interner = INTERNERS.take();
  private listKeys: Interner = INTERNERS.take();
  private lists: RecordList = RECORDS.take();

  /** Needs the source's types numbered. */
  number(source: Source): void {
    const module = source.module;
    const remap = new Remap(source);
    const groups = source.map(Space.AttributeGroup);
    for (let at = 0; at < groups.used.length; at++)
      groups.ids[groups.used[at]] = this.addGroup(remap, groups.used[at]) + 1;
    const lists = source.map(Space.AttributeList);
    for (let at = 0; at < lists.used.length; at++) {
      module.read(module.attributeLists[lists.used[at]], record);
      const id = this.listKeys.addCopy(remap.apply(ATTRIBUTE_LIST_PATTERN, record).operands.bytes);
      lists.ids[lists.used[at]] = id == this.lists.count ? this.lists.add(record) : id;
    }
  }

  write(writer: Writer, isSection: bool): void {
    if (this.lists.count == 0) return;
    writer.enter(ATTRIBUTE_GROUPS);
    for (let id = 0; id < this.groups.count; id++) writeGroup(writer, id + 1, this.groups.key(id), isSection);
    writer.leave();
    writer.enter(ATTRIBUTE_LISTS);
    for (let id = 0; id < this.lists.count; id++) writer.write(this.lists.read(id, record));
    writer.leave();
  }

  /** Nearly every section repeats the same long strings, so a group that names no type is encoded only once. */
  private addGroup(remap: Remap, group: i32): i32 {
    const source = remap.source;
    if (source.encodedGroups[group] != 0) return this.groups.add(source.encodedGroups[group]);
    source.operands.found.clear();
    source.operands.addAttributeGroup(group);
    source.module.readAttributeGroup(group, record);
    remap.apply(ATTRIBUTE_GROUP_PATTERN, record);
    if (source.operands.found.length > 0) return this.groups.addCopy(encodeGroup());
    source.encodedGroups[group] = source.module.arena.keep(encodeGroup());
    return this.groups.add(source.encodedGroups[group]);
  }
}

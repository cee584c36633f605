import { Code, Space } from '../../../src/abi/bitcode';
import { Interner } from '../../base/interner';
import { Record } from '../../bitstream/record';
import { BlockFormat, Writer } from '../../bitstream/writer';
import { ATTRIBUTE_GROUP_PATTERN, ATTRIBUTE_LIST_PATTERN } from '../schema';
import { ATTRIBUTE_GROUPS, ATTRIBUTE_LISTS } from './formats';
import { RecordList } from './record-list';
import { Remap } from './remap';
import { Source } from './source';

const record = new Record();

/** Records that are kept once, however many sources hold them. */
class DistinctRecords extends RecordList {
  private keys: Interner = new Interner();

  intern(record: Record): i32 {
    const id = this.keys.addCopy(record.operands.bytes);
    return id == this.count ? this.add(record) : id;
  }

  write(writer: Writer, format: BlockFormat): void {
    if (this.count == 0) return;
    writer.enter(format);
    for (let id = 0; id < this.count; id++) {
      if (this.read(id, record).code == Code.AttributeGroup) record.operands[0] = id + 1;
      writer.write(record);
    }
    writer.leave();
  }
}

export class Attributes {
  private groups: DistinctRecords = new DistinctRecords();
  private lists: DistinctRecords = new DistinctRecords();

  /** Needs the source's types numbered. */
  number(source: Source): void {
    const module = source.module;
    const remap = new Remap(source);
    const groups = source.map(Space.AttributeGroup);
    for (let at = 0; at < groups.used.length; at++) {
      module.readAttributeGroup(groups.used[at], record);
      record.operands[0] = 0;
      groups.ids[groups.used[at]] = this.groups.intern(remap.apply(ATTRIBUTE_GROUP_PATTERN, record)) + 1;
    }
    const lists = source.map(Space.AttributeList);
    for (let at = 0; at < lists.used.length; at++) {
      module.read(module.attributeLists[lists.used[at]], record);
      lists.ids[lists.used[at]] = this.lists.intern(remap.apply(ATTRIBUTE_LIST_PATTERN, record));
    }
  }

  write(writer: Writer): void {
    this.groups.write(writer, ATTRIBUTE_GROUPS);
    this.lists.write(writer, ATTRIBUTE_LISTS);
  }
}

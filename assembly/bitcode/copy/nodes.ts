import { MetadataCode, Space } from '../../../src/abi/bitcode';
import { Since } from '../../../src/abi/releases';
import { NONE } from '../../base/fault';
import { firstOf, Ints, secondOf } from '../../base/list';
import { lengthOf, Span } from '../../base/span';
import { Text } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { readNode } from '../filter';
import { Global } from '../global';
import { clearUnitLists, metadataPattern, UNIT_LISTS, UnitList } from '../schema';
import { BODY_METADATA, METADATA } from './formats';
import { NodeOrder } from './node-order';
import { Output } from './output';
import { RecordList } from './record-list';
import { Remap } from './remap';
import { INTS, RECORDS } from './scratch';
import { NodeRef } from './source';
import { UnitLists } from './unit-lists';

const record = new Record();
const lengths = new Writer();
const blob = new Text();

const SUBPROGRAMS = UNIT_LISTS.indexOf(UnitList.Subprograms);

function tupleOf(operands: Ints, isDistinct: bool): Record {
  record.start(isDistinct ? MetadataCode.DistinctTuple : MetadataCode.Tuple);
  for (let at = 0; at < operands.length; at++) record.add(operands[at] + 1);
  return record;
}

/** The output's metadata: strings first, then the sources' nodes, then nodes made here. */
export class Nodes {
  /** The number of module-level ids so far. */
  count: i32 = 0;
  private order: NodeOrder = new NodeOrder();
  private made: RecordList = RECORDS.take();
  private unitLists: UnitLists | null = null;
  /** For each of its units and each of `UNIT_LISTS`: a tuple, or NONE. */
  private unitTuples: Ints = INTS.take();

  constructor(private output: Output) {}

  /** The compile units that no whole source lists already. */
  get units(): Ints {
    return this.unitLists ? this.unitLists!.units : INTS.take();
  }

  /** Only before `number`. */
  addString(text: Span): i32 {
    this.order.strings.push(text);
    return this.count++;
  }

  /** Only after `number`, like the next. */
  addTuple(operands: Ints, isDistinct: bool = false): i32 {
    this.made.add(tupleOf(operands, isDistinct));
    return this.count++;
  }

  addValue(type: i32, value: i32): i32 {
    this.made.add(record.start(MetadataCode.Value).add(type).add(value));
    return this.count++;
  }

  /** Needs the sources' used nodes sorted. */
  number(repeats: NodeRef[]): void {
    const sources = this.output.sources;
    if (repeats.length > 0) this.order.numberOnce(sources, repeats);
    else this.order.numberAsGiven(sources);
    this.count = this.order.count;
    for (let at = 0; at < sources.length; at++) {
      if (sources[at].isWhole || !sources[at].units.hasUnits) continue;
      if (this.unitLists == null) this.unitLists = new UnitLists();
      this.unitLists!.add(sources[at]);
    }
    const lists = this.unitLists;
    for (let place = 0; lists && place < lists.units.length; place++) {
      for (let list = 0; list < UNIT_LISTS.length; list++) {
        const ids = lists.listOf(place, list);
        this.unitTuples.push(ids.length > 0 && list != SUBPROGRAMS ? this.addTuple(ids) : NONE);
      }
    }
    const oldUnits = this.order.oldUnits;
    for (let at = 0; at < oldUnits.length; at++) {
      this.unitTuples[lists!.placeOf(oldUnits[at].id) * UNIT_LISTS.length + SUBPROGRAMS] =
        this.order.strings.length + at;
    }
  }

  /** Writes into an open block. */
  write(writer: Writer): void {
    const sources = this.output.sources;
    const nodes = this.order.nodes;
    this.writeStrings(writer);
    for (let at = 0; at < this.order.oldUnits.length; at++) {
      const lists = this.unitLists!;
      writer.write(tupleOf(lists.listOf(lists.placeOf(this.order.oldUnits[at].id), SUBPROGRAMS), true));
    }
    let remap = new Remap(sources[0]);
    for (let at = 0; at < nodes.length; at++) {
      if (sources[firstOf(nodes[at])] != remap.source) remap = new Remap(sources[firstOf(nodes[at])]);
      this.writeNode(writer, remap, secondOf(nodes[at]));
    }
    for (let at = 0; at < this.made.count; at++) writer.write(this.made.read(at, record));
  }

  /** Numbers a body's own nodes and writes their block. */
  writeBody(writer: Writer, remap: Remap, body: Global): void {
    const table = remap.module.metadata;
    const map = remap.source.map(Space.Metadata);
    const first = map.used.lowerBound(body.metadataStart);
    const end = map.used.lowerBound(body.metadataEnd);
    if (first == end) return;
    this.order.strings.clear();
    for (let at = first; at < end; at++) {
      if (!table.isString(map.used[at])) continue;
      map.ids[map.used[at]] = this.count + this.order.strings.length;
      this.order.strings.push(table.locators[map.used[at]]);
    }
    for (let at = first, id = this.count + this.order.strings.length; at < end; at++) {
      if (!table.isString(map.used[at])) map.ids[map.used[at]] = id++;
    }
    writer.enter(this.order.strings.length > 0 ? METADATA : BODY_METADATA);
    this.writeStrings(writer);
    for (let at = first; at < end; at++) if (!table.isString(map.used[at])) this.writeNode(writer, remap, map.used[at]);
    writer.leave();
  }

  private writeNode(writer: Writer, remap: Remap, node: i32): void {
    readNode(remap.module, node, record);
    const lists = remap.source.units.isUnit(node) ? this.unitLists : null;
    const place = lists ? lists.placeOf(remap.source.map(Space.Metadata).ids[node]) : NONE;
    if (place != NONE) clearUnitLists(record);
    remap.apply(metadataPattern(record), record);
    for (let list = 0; place != NONE && list < UNIT_LISTS.length; list++) {
      record.setField(UNIT_LISTS[list], this.unitTuples[place * UNIT_LISTS.length + list] + 1);
    }
    writer.write(record);
  }

  private writeStrings(writer: Writer): void {
    const strings = this.order.strings;
    const newest = this.output.newest;
    const hasBulkStrings = newest.release >= Since.BulkMetadataStrings;
    if (!hasBulkStrings || strings.length == 0) {
      for (let at = 0; at < strings.length; at++) writer.write(record.start(MetadataCode.String).addText(strings[at]));
      return;
    }
    lengths.reset();
    for (let at = 0; at < strings.length; at++) lengths.vbr(lengthOf(strings[at]), 6);
    lengths.alignToWord();
    blob.clear().add(lengths.output.bytes);
    for (let at = 0; at < strings.length; at++) blob.add(strings[at]);
    record.start(MetadataCode.Strings).add(strings.length).add(lengths.output.length).blob = blob.bytes;
    writer.write(record);
  }
}

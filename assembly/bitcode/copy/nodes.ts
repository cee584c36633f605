import { MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Ints, ints, List, pair, secondOf } from '../../base/list';
import { lengthOf, Span } from '../../base/span';
import { Text } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { UNIT_VARIABLES } from '../debug-units';
import { readNode } from '../filter';
import { Global } from '../global';
import { metadataPattern } from '../schema';
import { BODY_METADATA, METADATA } from './formats';
import { Output } from './output';
import { RecordList } from './record-list';
import { Remap } from './remap';
import { INTS, RECORDS, SPANS } from './scratch';
import { Source } from './source';

const record = new Record();
const lengths = new Writer();
const blob = new Text();

/** The output's metadata: strings first, then each source's nodes in their own order, then tuples made here. */
export class Nodes {
  /** The number of module-level ids so far. */
  count: i32 = 0;
  /** The compile units that no whole source lists already. */
  readonly units: Ints = INTS.take();
  private strings: List<Span> = SPANS.take();
  private made: RecordList = RECORDS.take();
  /** For a unit's id, the tuple of its variables in this output, or NONE. */
  private variableLists: Map<i32, i32> = new Map<i32, i32>();

  constructor(
    private output: Output,
    private hasBulkStrings: bool,
  ) {}

  /** Only before `number`. */
  addString(text: Span): i32 {
    this.strings.push(text);
    return this.count++;
  }

  /** Only after `number`. */
  addTuple(operands: Ints): i32 {
    record.start(MetadataCode.Tuple);
    for (let at = 0; at < operands.length; at++) record.add(operands[at] + 1);
    this.made.add(record);
    return this.count++;
  }

  number(): void {
    const sources = this.output.sources;
    for (let at = 0; at < sources.length; at++) {
      const table = sources[at].module.metadata;
      const map = sources[at].map(Space.Metadata);
      map.used.sort();
      for (let next = 0; next < map.used.length; next++) {
        const node = map.used[next];
        if (table.owners[node] == NONE && table.isString(node)) map.ids[node] = this.addString(table.locators[node]);
      }
    }
    for (let at = 0; at < sources.length; at++) {
      const table = sources[at].module.metadata;
      const map = sources[at].map(Space.Metadata);
      for (let next = 0; next < map.used.length; next++) {
        const node = map.used[next];
        if (table.owners[node] == NONE && !table.isString(node)) map.ids[node] = this.count++;
      }
    }
    for (let at = 0; at < sources.length; at++) if (!sources[at].isWhole) this.listUnits(sources[at]);
  }

  /** Writes into an open block. */
  write(writer: Writer): void {
    const sources = this.output.sources;
    this.writeStrings(writer);
    for (let at = 0; at < sources.length; at++) {
      const table = sources[at].module.metadata;
      const remap = new Remap(sources[at]);
      const used = sources[at].map(Space.Metadata).used;
      for (let next = 0; next < used.length; next++) {
        if (table.owners[used[next]] == NONE && !table.isString(used[next])) this.writeNode(writer, remap, used[next]);
      }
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
    this.strings.clear();
    for (let at = first; at < end; at++) {
      if (!table.isString(map.used[at])) continue;
      map.ids[map.used[at]] = this.count + this.strings.length;
      this.strings.push(table.locators[map.used[at]]);
    }
    for (let at = first, id = this.count + this.strings.length; at < end; at++) {
      if (!table.isString(map.used[at])) map.ids[map.used[at]] = id++;
    }
    writer.enter(this.strings.length > 0 ? METADATA : BODY_METADATA);
    this.writeStrings(writer);
    for (let at = first; at < end; at++) if (!table.isString(map.used[at])) this.writeNode(writer, remap, map.used[at]);
    writer.leave();
  }

  private listUnits(source: Source): void {
    const table = source.module.metadata;
    const map = source.map(Space.Metadata);
    if (!source.units.hasUnits) return;
    const variables = new Map<i32, List<u64>>();
    for (let at = 0; at < map.used.length; at++) {
      const node = map.used[at];
      if (table.codes[node] != MetadataCode.CompileUnit || table.owners[node] != NONE) continue;
      this.units.push(map.ids[node]);
      if (source.units.isTrimmed(node)) variables.set(node, new List<u64>());
    }
    if (variables.size == 0) return;
    for (let at = 0; at < map.used.length; at++) {
      const node = map.used[at];
      const unit = source.units.unitOf(node);
      if (variables.has(unit)) variables.get(unit).push(pair(source.units.placeOf(node), map.ids[node]));
    }
    const units = variables.keys();
    for (let at = 0; at < units.length; at++) {
      const placed = variables.get(units[at]);
      const ids = ints();
      placed.sort();
      for (let next = 0; next < placed.length; next++) ids.push(secondOf(placed[next]));
      this.variableLists.set(map.ids[units[at]], ids.length > 0 ? this.addTuple(ids) : NONE);
    }
  }

  private writeNode(writer: Writer, remap: Remap, node: i32): void {
    readNode(remap.module, node, record);
    const id = remap.source.map(Space.Metadata).ids[node];
    const isTrimmed = record.code == MetadataCode.CompileUnit && this.variableLists.has(id);
    if (isTrimmed) record.setField(UNIT_VARIABLES, 0);
    remap.apply(metadataPattern(record), record);
    if (isTrimmed) record.setField(UNIT_VARIABLES, this.variableLists.get(id) + 1);
    writer.write(record);
  }

  private writeStrings(writer: Writer): void {
    const strings = this.strings;
    if (!this.hasBulkStrings || strings.length == 0) {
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

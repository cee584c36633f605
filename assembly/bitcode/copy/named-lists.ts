import { MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Interner } from '../../base/interner';
import { firstOf, Ints, ints, secondOf } from '../../base/list';
import { mix, Span, spells } from '../../base/span';
import { literal } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { FLAGS_LIST, UNITS_LIST } from '../anchors';
import { Collector } from './collect';
import { Flag, Flags, NodeRef } from './flags';
import { Nodes } from './nodes';
import { Output } from './output';
import { INTERNERS, INTS } from './scratch';
import { Slot } from './slot';
import { Source } from './source';

const FLAGS_NAME = literal(FLAGS_LIST);
const UNITS_NAME = literal(UNITS_LIST);
const record = new Record();

/** The output's named metadata: module flags, compile units, and every other list without repeats. */
export class NamedLists {
  readonly flags: Flags;
  private names: Interner = INTERNERS.take();
  private chosen: NodeRef[][] = [];
  /** In the output's ids. */
  private entries: Ints[] = [];
  private seen: Set<u64> = new Set<u64>();
  private nextSlot: i32 = 0;

  constructor(private output: Output) {
    this.flags = new Flags(output);
  }

  /** What does not depend on the globals that the output has. */
  collectCommon(collector: Collector): void {
    const sources = this.output.sources;
    for (let at = 0; at < sources.length; at++) {
      const source = sources[at];
      if (source.isWhole) this.chooseAll(collector, source);
      else {
        const common = source.anchors.common;
        for (let next = 0; next < common.length; next++) this.chooseEntry(collector, source, common[next]);
      }
    }
    const flags = this.flags.merged;
    for (let at = 0; at < flags.length; at++) {
      const elements = flags[at].elements;
      useAll(collector, flags[at].isRebuilt ? flags[at].parts : [flags[at].original]);
      if (elements) useAll(collector, elements);
    }
  }

  collectAnchored(collector: Collector): void {
    for (const slots = this.output.slots; this.nextSlot < slots.length; this.nextSlot++) {
      const slot = slots[this.nextSlot];
      if (!slot.isStub && !slot.source.isWhole) this.chooseAnchored(collector, slot);
    }
  }

  /** Needs the sources' nodes numbered. */
  number(nodes: Nodes, stamps: Ints): void {
    for (let list = 0; list < this.chosen.length; list++) {
      const chosen = this.chosen[list];
      for (let at = 0; at < chosen.length; at++) this.entries[list].push(idOf(chosen[at]));
    }
    const flags = this.flags.merged;
    for (let at = 0; at < flags.length; at++) this.add(FLAGS_NAME.bytes, idOfFlag(nodes, flags[at]));
    for (let at = 0; at < nodes.units.length; at++) this.add(UNITS_NAME.bytes, nodes.units[at]);
    for (let at = 0; at < stamps.length; at++) this.add(this.output.stampList, stamps[at]);
  }

  get isEmpty(): bool {
    return this.names.count == 0;
  }

  write(writer: Writer): void {
    for (let list = 0; list < this.names.count; list++) {
      writer.write(record.start(MetadataCode.Name).addText(this.names.key(list)));
      record.start(MetadataCode.NamedList);
      for (let at = 0; at < this.entries[list].length; at++) record.add(this.entries[list][at]);
      writer.write(record);
    }
  }

  private listOf(name: Span): i32 {
    const list = this.names.add(name);
    if (list == this.chosen.length) {
      this.chosen.push([]);
      this.entries.push(INTS.take());
    }
    return list;
  }

  private add(name: Span, id: i32): void {
    const list = this.listOf(name);
    this.entries[list].push(id);
  }

  private chooseAll(collector: Collector, source: Source): void {
    const table = source.module.metadata;
    for (let row = 0; row < table.lists.count; row++) {
      const list = this.listOf(table.listNames[row]);
      if (spells(table.listNames[row], FLAGS_LIST)) continue;
      for (let at = 0; at < table.lists.size(row); at++) {
        const entry = new NodeRef(source, table.lists.item(row, at));
        this.isNew(list, entry);
        this.choose(collector, list, entry);
      }
    }
  }

  private chooseAnchored(collector: Collector, slot: Slot): void {
    const entries = slot.source.anchors.entriesOf;
    const index = slot.global.index;
    for (let at = entries.start(index); at < entries.end(index); at++) {
      const entry = slot.source.anchors.entries[entries.items[at]];
      const list = this.listOf(slot.source.module.metadata.listNames[firstOf(entry)]);
      this.choose(collector, list, new NodeRef(slot.source, secondOf(entry)));
    }
  }

  private chooseEntry(collector: Collector, source: Source, index: i32): void {
    const entry = source.anchors.entries[index];
    const list = this.listOf(source.module.metadata.listNames[firstOf(entry)]);
    const node = new NodeRef(source, secondOf(entry));
    if (node.node != NONE && this.isNew(list, node)) this.choose(collector, list, node);
  }

  private isNew(list: i32, entry: NodeRef): bool {
    if (this.output.sources.length == 1) return true;
    const before = this.seen.size;
    return this.seen.add(mix(entry.fingerprint, list)).size > before;
  }

  private choose(collector: Collector, list: i32, entry: NodeRef): void {
    this.chosen[list].push(entry);
    collector.use(entry.source, Space.Metadata, entry.node);
  }
}

function useAll(collector: Collector, nodes: NodeRef[]): void {
  for (let at = 0; at < nodes.length; at++) {
    if (nodes[at].node != NONE) collector.use(nodes[at].source, Space.Metadata, nodes[at].node);
  }
}

function idOf(ref: NodeRef): i32 {
  return ref.node == NONE ? NONE : ref.source.map(Space.Metadata).ids[ref.node];
}

function idsOf(refs: NodeRef[]): Ints {
  const ids = ints();
  for (let at = 0; at < refs.length; at++) ids.push(idOf(refs[at]));
  return ids;
}

function idOfFlag(nodes: Nodes, flag: Flag): i32 {
  if (!flag.isRebuilt) return idOf(flag.original);
  const parts = idsOf(flag.parts);
  const elements = flag.elements;
  if (elements) parts[2] = nodes.addTuple(idsOf(elements));
  return nodes.addTuple(parts);
}

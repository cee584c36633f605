import { ConstantCode, MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Interner } from '../../base/interner';
import { firstOf, Ints, ints, secondOf } from '../../base/list';
import { mix, Span, spells } from '../../base/span';
import { literal } from '../../base/text';
import { encodeSigned, Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { Global } from '../global';
import { FLAGS_LIST, UNITS_LIST, valueOf } from '../read-nodes';
import { SHARED_LIST } from '../shared-nodes';
import { Collector } from './collect';
import { Constants } from './constants';
import { distinctPartOf } from './distinct-part';
import { Flag } from './flag';
import { Flags } from './flags';
import { Nodes } from './nodes';
import { Output } from './output';
import { INTERNERS, INTS } from './scratch';
import { SharedList } from './sharing';
import { NodeRef, Source } from './source';

const SHARED_NAME = literal(SHARED_LIST);
const FLAGS_NAME = literal(FLAGS_LIST);
const UNITS_NAME = literal(UNITS_LIST);
const record = new Record();

/** The output's named metadata: module flags, compile units, and every other list without repeats. */
export class NamedLists {
  readonly flags: Flags;
  /** Whether a source that is not whole has added an entry. */
  hasNewEntries: bool = false;
  private names: Interner = INTERNERS.take();
  private chosen: NodeRef[] = [];
  private listOfChosen: Ints = INTS.take();
  /** In the output's ids. */
  private entries: Ints[] = [];
  private seen: Set<u64> | null = null;
  private nextSlot: i32 = 0;
  private nextBinding: i32 = 0;
  private firstString: i32 = 0;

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
        const common = source.listEntries.common;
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

  collectOwned(collector: Collector): void {
    for (const slots = this.output.slots; this.nextSlot < slots.length; this.nextSlot++) {
      const slot = slots[this.nextSlot];
      if (!slot.isStub) this.chooseEntriesOf(collector, slot.source, slot.global);
    }
    // What a library says of a name that it only declares holds whoever defines it.
    const bindings = this.output.bindings;
    for (; this.output.joinsOrigins && this.nextBinding < bindings.length; this.nextBinding++) {
      const binding = bindings[this.nextBinding];
      if (!binding.global.isDefinition) this.chooseEntriesOf(collector, binding.source, binding.global);
    }
  }

  /** Comes before the sources' nodes are numbered. */
  addStrings(nodes: Nodes, shared: SharedList[]): void {
    const flags = this.flags.merged;
    const linkNotes = this.output.linkNotes;
    this.firstString = nodes.count;
    for (let at = 0; at < flags.length; at++)
      if (flags[at].isRebuilt && flags[at].hasNewKey) nodes.addString(flags[at].key);
    for (let at = 0; at < linkNotes.length; at++) nodes.addString(linkNotes[at].text.bytes);
    for (let at = 0; at < shared.length; at++) nodes.addString(shared[at].text.bytes);
  }

  /** Comes after that, and takes the strings in the same order. */
  number(nodes: Nodes, constants: Constants, shared: SharedList[]): void {
    for (let at = 0; at < this.chosen.length; at++) this.entries[this.listOfChosen[at]].push(this.chosen[at].id);
    const flags = this.flags.merged;
    const units = nodes.units;
    let string = this.firstString;
    for (let at = 0; at < flags.length; at++) {
      const flag = flags[at];
      const key = flag.isRebuilt && flag.hasNewKey ? string++ : NONE;
      this.add(FLAGS_NAME.bytes, flag.isRebuilt ? rebuild(flag, key, nodes, constants) : flag.original.id);
    }
    for (let at = 0; at < units.length; at++) this.add(UNITS_NAME.bytes, units[at]);
    for (let at = 0; at < this.output.linkNotes.length; at++) {
      const slot = this.output.linkNotes[at].slot;
      const ids = ints(1, string++);
      if (slot) ids.push(nodes.addValue(constants.addressTypeOf(slot), slot.id));
      this.add(this.output.linkNoteList, nodes.addTuple(ids));
    }
    for (let at = 0; at < shared.length; at++) {
      const ids = ints(1, string++);
      const map = shared[at].source.map(Space.Metadata);
      for (let next = 0; next < shared[at].nodes.length; next++) ids.push(map.ids[shared[at].nodes[next]]);
      this.add(SHARED_NAME.bytes, nodes.addTuple(ids));
    }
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
    if (list == this.entries.length) this.entries.push(INTS.take());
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

  private chooseEntriesOf(collector: Collector, source: Source, global: Global): void {
    if (source.isWhole) return;
    const entries = source.listEntries.entriesOf;
    for (let at = entries.start(global.index); at < entries.end(global.index); at++) {
      // A definition comes once, and a declaration from every section that uses it.
      this.chooseEntry(collector, source, entries.items[at], global.isDefinition);
    }
  }

  private chooseEntry(collector: Collector, source: Source, index: i32, isSurelyNew: bool = false): void {
    const entry = source.listEntries.entries[index];
    const list = this.listOf(source.module.metadata.listNames[firstOf(entry)]);
    const node = new NodeRef(source, secondOf(entry));
    if (node.node != NONE && (isSurelyNew || this.isNew(list, node))) this.choose(collector, list, node);
  }

  private isNew(list: i32, entry: NodeRef): bool {
    if (this.output.sources.length == 1) return true;
    const distinctPart = distinctPartOf(entry.source, entry.node);
    if (distinctPart != 0 && this.output.isLinkedAgain(entry.source)) return false;
    if (this.seen == null) this.seen = new Set<u64>();
    const before = this.seen!.size;
    return this.seen!.add(mix(mix(entry.fingerprint, distinctPart), list)).size > before;
  }

  private choose(collector: Collector, list: i32, entry: NodeRef): void {
    this.chosen.push(entry);
    this.listOfChosen.push(list);
    if (!entry.source.isWhole) this.hasNewEntries = true;
    collector.use(entry.source, Space.Metadata, entry.node);
  }
}

function useAll(collector: Collector, nodes: NodeRef[]): void {
  for (let at = 0; at < nodes.length; at++) {
    if (nodes[at].node != NONE) collector.use(nodes[at].source, Space.Metadata, nodes[at].node);
  }
}

function idsOf(refs: NodeRef[]): Ints {
  const ids = ints();
  for (let at = 0; at < refs.length; at++) ids.push(refs[at].id);
  return ids;
}

/** A node for a number of the type that `like` has. A malformed flag stays as it is, for LLVM's verifier to report. */
function addInteger(like: NodeRef, value: i32, nodes: Nodes, constants: Constants): i32 {
  const module = like.source.module;
  const own = valueOf(module, like.node);
  if (own == NONE || module.valueGlobals[own] != NONE) return like.id;
  const type = like.source.map(Space.Type).ids[module.valueTypes[own]];
  if (value == 0) record.start(ConstantCode.Null);
  else record.start(ConstantCode.Integer).add(encodeSigned(value));
  return nodes.addValue(type, constants.add(type, record));
}

function rebuild(flag: Flag, key: i32, nodes: Nodes, constants: Constants): i32 {
  const parts = idsOf(flag.parts);
  const elements = flag.elements;
  if (flag.hasNewRule) parts[0] = addInteger(flag.parts[0], flag.rule, nodes, constants);
  if (key != NONE) parts[1] = key;
  if (flag.isZeroed) parts[2] = addInteger(flag.value, 0, nodes, constants);
  if (elements) parts[2] = nodes.addTuple(idsOf(elements), flag.isDistinct);
  return nodes.addTuple(parts, flag.isDistinct);
}

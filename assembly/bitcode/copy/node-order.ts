// Decides the ids of an output's module-level nodes.
import { MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Interner } from '../../base/interner';
import { List, pair } from '../../base/list';
import { Span } from '../../base/span';
import { Record } from '../../bitstream/record';
import { readNode } from '../filter';
import { Module } from '../module';
import { metadataPattern } from '../schema';
import { walk } from '../walk';
import { SPANS } from './scratch';
import { NodeRef, Source, UNNUMBERED } from './source';

/** The id of a repeat, until the node that it repeats has one. */
const REPEAT = -3;
const record = new Record();

/** Gives a record the output's ids as far as they are known. */
class EarlyRemap {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  isComplete: bool = true;

  constructor(private source: Source) {}

  get module(): Module {
    return this.source.module;
  }

  visit(space: Space, id: i32, at: i32): i32 {
    const mapped = this.source.map(space).ids[id];
    if (mapped < 0) this.isComplete = false;
    return mapped;
  }
}

export class NodeOrder {
  readonly strings: List<Span> = SPANS.take();
  /** LLVM 3.8's units. A later reader needs their lists of subprograms first, so those get the ids after the strings. */
  readonly oldUnits: NodeRef[] = [];
  /** What follows: pairs of a source's place and a node. */
  readonly nodes: List<u64> = SPANS.take();

  get count(): i32 {
    return this.strings.length + this.oldUnits.length + this.nodes.length;
  }

  /** Strings first, then each source's nodes in their own order. */
  numberAsGiven(sources: Source[]): void {
    for (let at = 0; at < sources.length; at++) {
      const table = sources[at].module.metadata;
      const map = sources[at].map(Space.Metadata);
      for (let next = 0; next < map.used.length; next++) {
        const node = map.used[next];
        if (table.owners[node] != NONE || !table.isString(node)) continue;
        map.ids[node] = this.count;
        this.strings.push(table.locators[node]);
      }
    }
    this.findOldUnits(sources);
    for (let at = 0; at < sources.length; at++) {
      const table = sources[at].module.metadata;
      const used = sources[at].map(Space.Metadata).used;
      for (let next = 0; next < used.length; next++) {
        if (table.owners[used[next]] == NONE && !table.isString(used[next])) this.add(sources, at, used[next]);
      }
    }
  }

  /**
   * For sections of one input, which repeat most of its types: equal strings and equal uniqued nodes are written once.
   * The order is LLVM's, in which a uniqued node's operands have their ids before it does.
   */
  numberOnce(sources: Source[], repeats: NodeRef[]): void {
    for (let at = 0; at < repeats.length; at += 2)
      repeats[at].source.map(Space.Metadata).ids[repeats[at].node] = REPEAT;
    for (let kind = Kind.String; kind <= Kind.Uniqued; kind++) {
      if (kind == Kind.Value) this.findOldUnits(sources);
      const known = new Interner();
      const first = this.count;
      for (let at = 0; at < sources.length; at++) this.numberKind(sources, at, kind, known, first);
      for (let at = 0; at < repeats.length; at += 2) {
        const id = repeats[at + 1].id;
        if (id >= 0) repeats[at].source.map(Space.Metadata).ids[repeats[at].node] = id;
      }
    }
  }

  private findOldUnits(sources: Source[]): void {
    for (let at = 0; at < sources.length; at++) {
      const source = sources[at];
      const map = source.map(Space.Metadata);
      for (let next = 0; source.units.listsSubprograms && !source.isWhole && next < map.used.length; next++) {
        const node = map.used[next];
        if (!source.units.isUnit(node) || map.ids[node] == REPEAT) continue;
        this.oldUnits.push(new NodeRef(source, node));
      }
    }
  }

  /** A node's id is `first` plus its number in `known`. */
  private numberKind(sources: Source[], place: i32, kind: Kind, known: Interner, first: i32): void {
    const source = sources[place];
    const table = source.module.metadata;
    const map = source.map(Space.Metadata);
    for (let at = 0; at < map.used.length; at++) {
      const node = map.used[at];
      if (table.owners[node] != NONE || map.ids[node] != UNNUMBERED || kindOf(source, node) != kind) continue;
      const id = first + known.addCopy(kind == Kind.String ? table.locators[node] : this.keyOf(source, node, kind));
      if (id == this.count && kind == Kind.String) this.strings.push(table.locators[node]);
      else if (id == this.count) this.nodes.push(pair(place, node));
      map.ids[node] = id;
    }
  }

  /** What equal nodes have in common. A distinct node, or one in a cycle, equals no other. */
  private keyOf(source: Source, node: i32, kind: Kind): Span {
    if (kind != Kind.Distinct) {
      const remap = new EarlyRemap(source);
      readNode(source.module, node, record);
      walk<EarlyRemap>(metadataPattern(record), record, remap);
      if (remap.isComplete) return record.add(record.code).operands.bytes;
    }
    return record.start(0).add(this.count).add(0).operands.bytes;
  }

  private add(sources: Source[], place: i32, node: i32): void {
    sources[place].map(Space.Metadata).ids[node] = this.count;
    this.nodes.push(pair(place, node));
  }
}

const enum Kind {
  String,
  Value,
  Distinct,
  Uniqued,
}

function kindOf(source: Source, node: i32): Kind {
  const table = source.module.metadata;
  const shared = source.shared;
  if (table.isString(node)) return Kind.String;
  if (table.codes[node] == MetadataCode.Value) return Kind.Value;
  return table.isDistinct(node) || (shared && shared.identities.has(node)) ? Kind.Distinct : Kind.Uniqued;
}

import { Fault } from '../../src/abi/faults';
import { SymbolFlag, Table, View } from '../../src/abi/symbols';
import { fail, NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { Rows } from '../base/rows';
import { fnv1a, lengthOf, sameBytes, Span, spanOf } from '../base/span';
import { Text } from '../base/text';
import { Dictionary } from './dictionary';
import { Graph } from './graph';
import { Symbols } from './symbols';

/** A package's index in memory: all that can be known of it without reading a section. */
export class Catalog extends Symbols {
  readonly entrySections: Ints = ints();
  readonly sectionFlags: Ints = ints();
  /** By section, for each of its globals: twice its symbol, plus one if it is defined there; or NONE. */
  readonly members: Rows = new Rows();
  /** The names that symbols have in the package. */
  readonly text: Text = new Text();
  readonly nameOffsets: Ints = ints(1);
  /** A symbol's name in its input is the start of its name in the package. */
  readonly originalLengths: Ints = ints();
  /** A section that defines the symbol, and the symbol's place among that section's globals. */
  homes: Ints = ints();
  ordinals: Ints = ints();
  readonly roots: Ints = ints();
  /** An open-addressed table of the names that are not local. */
  readonly buckets: Ints = ints();
  /** For each view, by symbol: the list of the sections that hold what it reaches. */
  needs: Ints[] = [ints(), ints()];
  lists: Rows = new Rows();

  get sectionCount(): i32 {
    return this.sectionFlags.length;
  }

  packagedName(symbol: i32): Span {
    const start = this.nameOffsets[symbol];
    return spanOf(this.text.list.data + start, this.nameOffsets[symbol + 1] - start);
  }

  originalName(symbol: i32): Span {
    return spanOf(this.text.list.data + this.nameOffsets[symbol], this.originalLengths[symbol]);
  }

  /** The symbol that a name means in a view, defined or not, or NONE. */
  find(name: Span, view: View): i32 {
    const symbol = this.buckets[this.bucketOf(name)];
    return symbol == NONE ? NONE : this.inView(symbol, view);
  }

  /** Takes over a graph's symbols, under the names that the package gives them. */
  describe(graph: Graph, names: List<Span>, isCopied: List<bool>): void {
    this.twins = graph.twins;
    this.sizes = graph.sizes;
    this.edges = graph.edges;
    this.roots.append(graph.rootsInOrder());
    this.buckets.grow(1 << (32 - clz(graph.count + (graph.count >> 2))), NONE);
    for (let symbol = 0; symbol < graph.count; symbol++) {
      this.flags.push((graph.flags[symbol] & SymbolFlag.Stored) | (isCopied[symbol] ? SymbolFlag.Copied : 0));
      this.nameOffsets.push(this.text.add(names[symbol]).length);
      this.originalLengths.push(lengthOf(graph.nameOf(symbol)));
      if (!graph.isLocal(symbol)) this.buckets[this.bucketOf(names[symbol])] = symbol;
    }
  }

  setDictionary(dictionary: Dictionary): void {
    this.needs = dictionary.needs;
    this.lists = dictionary.lists;
  }

  /** By section: the symbols that it defines. */
  definitions(): Rows {
    const definitions = new Rows();
    for (let section = 0; section < this.sectionCount; section++) {
      for (let at = this.members.start(section); at < this.members.end(section); at++) {
        const member = this.members.items[at];
        if (member != NONE && member & 1) definitions.add(member >> 1);
      }
      for (let at = 0; at < this.roots.length && this.entrySections.includes(section); at++) {
        if (this.homes[this.roots[at]] == section) definitions.add(this.roots[at]);
      }
      definitions.endRow();
    }
    return definitions;
  }

  // prettier-ignore
  table(table: Table): Ints {
    switch (table) {
      case Table.EntrySections:   return this.entrySections;
      case Table.SectionFlags:    return this.sectionFlags;
      case Table.MemberOffsets:   return this.members.offsets;
      case Table.Members:         return this.members.items;
      case Table.SymbolFlags:     return this.flags;
      case Table.NameOffsets:     return this.nameOffsets;
      case Table.OriginalLengths: return this.originalLengths;
      case Table.Homes:           return this.homes;
      case Table.Ordinals:        return this.ordinals;
      case Table.Sizes:           return this.sizes;
      case Table.Twins:           return this.twins;
      case Table.EdgeOffsets:     return this.edges.offsets;
      case Table.Edges:           return this.edges.items;
      case Table.Roots:           return this.roots;
      case Table.Buckets:         return this.buckets;
      case Table.NarrowNeeds:     return this.needs[0];
      case Table.WideNeeds:       return this.needs[1];
      case Table.ListOffsets:     return this.lists.offsets;
    }
    return this.lists.items;
  }

  /** Checks tables that came from a file, so that nothing need check them again. */
  validate(sectionCount: i32): void {
    const symbols = this.count;
    const lists = this.lists.count;
    this.check(Table.EntrySections, 2, 0, sectionCount);
    this.check(Table.SectionFlags, sectionCount, 0, i32.MAX_VALUE >> 4);
    this.checkOffsets(Table.MemberOffsets, sectionCount, this.members.items.length);
    this.check(Table.Members, NONE, NONE, symbols * 2);
    this.checkOffsets(Table.NameOffsets, symbols, this.text.length);
    this.check(Table.OriginalLengths, symbols, 0, i32.MAX_VALUE);
    this.check(Table.Homes, symbols, NONE, sectionCount);
    this.check(Table.Ordinals, symbols, NONE, i32.MAX_VALUE);
    this.check(Table.Sizes, symbols, 0, i32.MAX_VALUE);
    this.check(Table.Twins, symbols, NONE, symbols);
    this.checkOffsets(Table.EdgeOffsets, symbols, this.edges.items.length);
    this.check(Table.Edges, NONE, 0, symbols);
    this.check(Table.Roots, NONE, 0, symbols);
    this.check(Table.Buckets, NONE, NONE, symbols);
    this.checkOffsets(Table.ListOffsets, max(lists, 1), this.lists.items.length);
    this.check(Table.NarrowNeeds, symbols, 0, lists);
    this.check(Table.WideNeeds, symbols, 0, lists);
    this.check(Table.Lists, NONE, 0, sectionCount);
    if (popcnt(this.buckets.length) != 1 || !this.buckets.includes(NONE)) fail(Fault.BadIndex, Table.Buckets);
    for (let symbol = 0; symbol < symbols; symbol++) {
      const home = this.homes[symbol];
      const isPlaced = home != NONE && u32(this.ordinals[symbol]) < u32(this.members.size(home));
      if (this.isDefined(symbol) && !isPlaced) fail(Fault.BadIndex, Table.Ordinals);
      if (this.originalLengths[symbol] > lengthOf(this.packagedName(symbol)))
        fail(Fault.BadIndex, Table.OriginalLengths);
    }
  }

  private check(table: Table, length: i32, lowest: i32, end: i32): void {
    const list = this.table(table);
    let isSound = length == NONE || list.length == length;
    for (let at = 0; at < list.length; at++) if (list[at] < lowest || list[at] >= end) isSound = false;
    if (!isSound) fail(Fault.BadIndex, table);
  }

  private checkOffsets(table: Table, rows: i32, total: i32): void {
    this.check(table, rows + 1, 0, total + 1);
    const offsets = this.table(table);
    for (let at = 0; at < rows; at++) if (offsets[at] > offsets[at + 1]) fail(Fault.BadIndex, table);
  }

  private bucketOf(name: Span): i32 {
    const buckets = this.buckets;
    const mask = buckets.length - 1;
    let bucket = i32(fnv1a(name)) & mask;
    while (buckets[bucket] != NONE && !sameBytes(this.packagedName(buckets[bucket]), name))
      bucket = (bucket + 1) & mask;
    return bucket;
  }
}

import { GlobalKind } from '../../src/abi/bitcode';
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

/** A few bits of a name's hash, which spare a search the pages of other names. */
export function hintOf(hash: u64): i32 {
  return i32(hash >> 32) & 63;
}

export function holdsOffsets(table: Table): bool {
  return (
    table == Table.MemberOffsets ||
    table == Table.EdgeOffsets ||
    table == Table.ListOffsets ||
    table == Table.NameOffsets
  );
}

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
  readonly hints: Ints = ints();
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
    const symbol = this.buckets[this.bucketOf(name, fnv1a(name))];
    return symbol == NONE ? NONE : this.inView(symbol, view);
  }

  /** Takes over a graph's symbols, under the names that the package gives them. */
  describe(graph: Graph, names: List<Span>, isCopied: List<bool>): void {
    this.twins = graph.twins;
    this.sizes = graph.sizes;
    this.edges = graph.edges;
    this.roots.append(graph.rootsInOrder());
    this.buckets.grow(1 << (32 - clz(graph.count + (graph.count >> 2))), NONE);
    this.hints.grow(this.buckets.length, 0);
    for (let symbol = 0; symbol < graph.count; symbol++) {
      this.flags.push((graph.flags[symbol] & SymbolFlag.Stored) | (isCopied[symbol] ? SymbolFlag.Copied : 0));
      this.nameOffsets.push(this.text.add(names[symbol]).length);
      this.originalLengths.push(lengthOf(graph.nameOf(symbol)));
      if (graph.isLocal(symbol)) continue;
      const hash = fnv1a(names[symbol]);
      const bucket = this.bucketOf(names[symbol], hash);
      this.buckets[bucket] = symbol;
      this.hints[bucket] = hintOf(hash);
    }
    for (let alias = 0; alias < graph.count; alias++) {
      if (graph.kindOf(alias) != GlobalKind.Alias) continue;
      for (let edge = this.edges.start(alias); edge < this.edges.end(alias); edge++) {
        this.flags[this.edges.items[edge]] |= SymbolFlag.Aliased;
      }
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
      case Table.Hints:           return this.hints;
    }
    return this.lists.items;
  }

  /** Checks tables that came whole from a file, so that nothing need check them again. */
  validate(sectionCount: i32): void {
    this.checkLengths(sectionCount);
    for (let table = 0; table < Table.Count; table++) {
      if (!this.admits(table, this.table(table))) fail(Fault.BadIndex, table);
    }
    if (!this.areSound(0, this.count)) fail(Fault.BadIndex, Table.SymbolFlags);
    this.checkAcrossPages();
  }

  checkLengths(sectionCount: i32): void {
    for (let table = 0; table < Table.Count; table++) {
      if (!this.fits(table, this.table(table).length, sectionCount)) fail(Fault.BadIndex, table);
    }
  }

  /** Whether these numbers, all of a table or a stretch of it, point only to what exists. */
  admits(table: Table, numbers: Ints): bool {
    const end = this.endOf(table);
    const mayBeNone =
      table == Table.Members ||
      table == Table.Homes ||
      table == Table.Ordinals ||
      table == Table.Twins ||
      table == Table.Buckets;
    const ascends = holdsOffsets(table);
    for (let at = 0, lowest = mayBeNone ? NONE : 0; at < numbers.length; at++) {
      if (numbers[at] < lowest || numbers[at] >= end) return false;
      if (ascends) lowest = numbers[at];
    }
    return true;
  }

  /** Whether the tables agree about each of these symbols. */
  areSound(from: i32, to: i32): bool {
    for (let symbol = from; symbol < to; symbol++) {
      if (this.isDefined(symbol) && this.homes[symbol] == NONE) return false;
      if (this.originalLengths[symbol] > lengthOf(this.packagedName(symbol))) return false;
    }
    return true;
  }

  checkAcrossPages(): void {
    if (!this.buckets.includes(NONE)) fail(Fault.BadIndex, Table.Buckets);
    for (let symbol = 0; symbol < this.count; symbol++) {
      if (this.isDefined(symbol) && u32(this.ordinals[symbol]) >= u32(this.members.size(this.homes[symbol])))
        fail(Fault.BadIndex, Table.Ordinals);
    }
  }

  /** Every number of the table is below this. */
  // prettier-ignore
  endOf(table: Table): i32 {
    switch (table) {
      case Table.EntrySections: case Table.Homes: case Table.Lists:             return this.sectionCount;
      case Table.Twins: case Table.Edges: case Table.Roots: case Table.Buckets: return this.count;
      case Table.NarrowNeeds: case Table.WideNeeds:                             return this.lists.count;
      case Table.MemberOffsets: case Table.EdgeOffsets: case Table.ListOffsets: return this.table(table + 1).length + 1;
      case Table.NameOffsets:                                                   return this.text.length + 1;
      case Table.Members:                                                       return this.count * 2;
      case Table.SectionFlags:                                                  return i32.MAX_VALUE >> 4;
    }
    return i32.MAX_VALUE;
  }

  // prettier-ignore
  private fits(table: Table, length: i32, sectionCount: i32): bool {
    switch (table) {
      case Table.EntrySections:                       return length == 2;
      case Table.SectionFlags:                        return length == sectionCount;
      case Table.MemberOffsets:                       return length == sectionCount + 1;
      case Table.NameOffsets: case Table.EdgeOffsets: return length == this.count + 1;
      case Table.ListOffsets:                         return length > 1;
      case Table.Buckets:                             return popcnt(length) == 1;
      case Table.Hints:                               return length == 0 || length == this.buckets.length;
      case Table.Members: case Table.Edges: case Table.Roots: case Table.Lists: return true;
    }
    return length == this.count;
  }

  private bucketOf(name: Span, hash: u64): i32 {
    const buckets = this.buckets;
    const mask = buckets.length - 1;
    let bucket = i32(hash) & mask;
    while (buckets[bucket] != NONE && !sameBytes(this.packagedName(buckets[bucket]), name))
      bucket = (bucket + 1) & mask;
    return bucket;
  }
}

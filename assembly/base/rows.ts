import { firstOf, Ints, ints, List, secondOf } from './list';

/** A list of lists in two flat arrays: a graph's edges, say, with one row for each node. */
export class Rows {
  constructor(
    readonly offsets: Ints = ints(1),
    readonly items: Ints = ints(),
  ) {}

  /** Puts each pair's second number in the row that its first names, keeping their order. */
  static fromPairs(count: i32, pairs: List<u64>): Rows {
    const offsets = ints(count + 2);
    for (let at = 0; at < pairs.length; at++) offsets[firstOf(pairs[at]) + 2] += 1;
    for (let row = 2; row < offsets.length; row++) offsets[row] += offsets[row - 1];
    const items = ints(pairs.length);
    for (let at = 0; at < pairs.length; at++) {
      const next = firstOf(pairs[at]) + 1;
      items[offsets[next]] = secondOf(pairs[at]);
      offsets[next] += 1;
    }
    offsets.pop();
    return new Rows(offsets, items);
  }

  @inline get count(): i32 {
    return this.offsets.length - 1;
  }

  @inline start(row: i32): i32 {
    return this.offsets[row];
  }

  @inline end(row: i32): i32 {
    return this.offsets[row + 1];
  }

  @inline size(row: i32): i32 {
    return this.end(row) - this.start(row);
  }

  @inline item(row: i32, at: i32): i32 {
    return this.items[this.offsets[row] + at];
  }

  /** For a row that is sorted. */
  holds(row: i32, item: i32): bool {
    const at = this.items.lowerBound(item, this.start(row), this.end(row));
    return at < this.end(row) && this.items[at] == item;
  }

  @inline add(item: i32): void {
    this.items.push(item);
  }

  @inline endRow(): void {
    this.offsets.push(this.items.length);
  }

  /** Row `n` of the result lists the rows that hold `n`, ascending. */
  transposed(count: i32): Rows {
    const pairs = new List<u64>();
    pairs.reserve(this.items.length);
    for (let row = 0; row < this.count; row++) {
      for (let at = this.start(row); at < this.end(row); at++) pairs.push((u64(this.items[at]) << 32) | u64(row));
    }
    return Rows.fromPairs(count, pairs);
  }
}

import { NONE } from './fault';
import { Ints, ints, List } from './list';
import { hashOf, sameBytes, Span } from './span';
import { Arena, Text } from './text';

/** Every section makes a dozen tables that hold a handful of keys, and those need no buckets. */
const MOST_KEYS_WITHOUT_BUCKETS = 24;

/** Numbers distinct byte strings from 0, in order of arrival. */
export class Interner {
  count: i32 = 0;
  /** Each key, then its hash. */
  private entries: List<u64> = new List<u64>();
  private buckets: Ints | null = null;
  private arena: Arena | null = null;
  private nextSuffix: i32 = 0;

  @inline key(id: i32): Span {
    return this.entries[id * 2];
  }

  clear(): void {
    this.count = this.nextSuffix = 0;
    this.entries.clear();
    this.buckets = null;
    if (this.arena) this.arena!.clear();
  }

  find(key: Span): i32 {
    return this.search(key, hashOf(key));
  }

  /** For a key that outlives the table. */
  add(key: Span): i32 {
    const hash = hashOf(key);
    const known = this.search(key, hash);
    if (known != NONE) return known;
    this.entries.push(key);
    this.entries.push(hash);
    const buckets = this.buckets;
    if (++this.count > (buckets ? buckets.length >> 1 : MOST_KEYS_WITHOUT_BUCKETS)) this.rehash();
    else if (buckets) this.file(buckets, this.count - 1);
    return this.count - 1;
  }

  /** For a key in scratch memory. */
  addCopy(key: Span): i32 {
    const before = this.count;
    const id = this.add(key);
    if (id != before) return id;
    if (this.arena == null) this.arena = new Arena();
    this.entries[id * 2] = this.arena!.keep(key);
    return id;
  }

  /** Adds `name`, or else `name.N` with the next N that makes it new, as LLVM names structs, and returns what it added. */
  addUnique(name: Span): Span {
    let candidate = name;
    while (this.find(candidate) != NONE) {
      candidate = scratch.clear().add(name).addAscii('.').addNumber(this.nextSuffix++).bytes;
    }
    return this.key(this.addCopy(candidate));
  }

  @inline private matches(id: i32, key: Span, hash: u64): bool {
    return this.entries[id * 2 + 1] == hash && sameBytes(this.key(id), key);
  }

  private search(key: Span, hash: u64): i32 {
    const buckets = this.buckets;
    if (buckets == null) {
      for (let id = 0; id < this.count; id++) if (this.matches(id, key, hash)) return id;
      return NONE;
    }
    const mask = buckets.length - 1;
    let bucket = i32(hash) & mask;
    while (buckets[bucket] != NONE && !this.matches(buckets[bucket], key, hash)) bucket = (bucket + 1) & mask;
    return buckets[bucket];
  }

  private file(buckets: Ints, id: i32): void {
    const mask = buckets.length - 1;
    let bucket = i32(this.entries[id * 2 + 1]) & mask;
    while (buckets[bucket] != NONE) bucket = (bucket + 1) & mask;
    buckets[bucket] = id;
  }

  private rehash(): void {
    const buckets = ints(4 << (32 - clz(this.count)), NONE);
    for (let id = 0; id < this.count; id++) this.file(buckets, id);
    this.buckets = buckets;
  }
}

const scratch = new Text();

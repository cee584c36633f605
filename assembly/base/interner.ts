import { NONE } from './fault';
import { Ints, ints, List } from './list';
import { hashOf, sameBytes, Span } from './span';
import { Arena, Text } from './text';

/** Numbers distinct byte strings from 0, in order of arrival. */
export class Interner {
  readonly keys: List<Span> = new List<Span>();
  private hashes: Ints = ints();
  private buckets: Ints = ints(16, NONE);
  private arena: Arena = new Arena();

  get count(): i32 {
    return this.keys.length;
  }

  find(key: Span): i32 {
    return this.buckets[this.bucketOf(key, i32(hashOf(key)))];
  }

  /** For a key that outlives the table. */
  add(key: Span): i32 {
    const hash = i32(hashOf(key));
    const bucket = this.bucketOf(key, hash);
    if (this.buckets[bucket] != NONE) return this.buckets[bucket];
    this.buckets[bucket] = this.count;
    this.keys.push(key);
    this.hashes.push(hash);
    if (this.count * 2 > this.buckets.length) this.rehash();
    return this.count - 1;
  }

  /** For a key in scratch memory. */
  addCopy(key: Span): i32 {
    const before = this.count;
    const id = this.add(key);
    if (id == before) this.keys[id] = this.arena.keep(key);
    return id;
  }

  /** Adds `name`, or else `name.N` for some N that makes it new, and returns what it added. */
  addUnique(name: Span): Span {
    let candidate = name;
    for (let suffix = this.count; this.find(candidate) != NONE; suffix++) {
      candidate = scratch.clear().add(name).addAscii('.').addNumber(suffix).bytes;
    }
    const id = this.addCopy(candidate);
    return this.keys[id];
  }

  private bucketOf(key: Span, hash: i32): i32 {
    const mask = this.buckets.length - 1;
    let bucket = hash & mask;
    for (let id = this.buckets[bucket]; id != NONE; id = this.buckets[bucket]) {
      if (this.hashes[id] == hash && sameBytes(this.keys[id], key)) break;
      bucket = (bucket + 1) & mask;
    }
    return bucket;
  }

  private rehash(): void {
    const buckets = ints(this.buckets.length * 4, NONE);
    const mask = buckets.length - 1;
    for (let id = 0; id < this.count; id++) {
      let bucket = this.hashes[id] & mask;
      while (buckets[bucket] != NONE) bucket = (bucket + 1) & mask;
      buckets[bucket] = id;
    }
    this.buckets = buckets;
  }
}

const scratch = new Text();

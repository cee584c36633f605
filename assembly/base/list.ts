import { SORT } from 'util/sort';
import { Fault } from '../../src/abi/faults';
import { fail } from './fault';
import { copyBytes, Span, spanOf } from './span';

/**
 * From 512 MiB on, AssemblyScript's allocator takes any free block of a request's size class, even one that is too
 * small. So such a request is raised to the first size of the next class, which is 4 bytes short of a multiple of this.
 */
const LARGE_CLASS_BYTES: u64 = 1 << 25;
const LARGE_ALLOCATION: u64 = 15 * LARGE_CLASS_BYTES;
const LARGEST_ALLOCATION: u64 = 31 * LARGE_CLASS_BYTES - 4;
/** A scanned section keeps dozens of lists, and most have a few entries. Nearly all the others fit the second size. */
const FIRST_ALLOCATION: u64 = 32;
const SECOND_ALLOCATION: u64 = 256;

/** Uninitialised memory, so that pages nobody writes cost nothing. */
export function allocate(bytes: u64): ArrayBuffer {
  if (bytes > LARGEST_ALLOCATION) fail(Fault.OutOfMemory);
  if (bytes > LARGE_ALLOCATION) bytes = ((bytes + 3) | (LARGE_CLASS_BYTES - 1)) - 3;
  return changetype<ArrayBuffer>(__new(usize(bytes), idof<ArrayBuffer>()));
}

/**
 * A growable array of numbers. Ids from a file are checked once, when it is scanned, so only the fuzzer's build checks
 * an index.
 */
export class List<T> {
  length: i32 = 0;
  private capacity: i32 = 0;
  private storage: ArrayBuffer | null = null;

  @inline get data(): usize {
    return changetype<usize>(this.storage);
  }

  @inline @operator('[]') get(at: i32): T {
    assert(u32(at) < u32(this.length));
    return load<T>(this.data + (usize(at) << alignof<T>()));
  }

  @inline @operator('[]=') set(at: i32, value: T): void {
    assert(u32(at) < u32(this.length));
    store<T>(this.data + (usize(at) << alignof<T>()), value);
  }

  @inline push(value: T): void {
    if (this.length == this.capacity) this.reallocate(this.length + 1);
    this.set(this.length++, value);
  }

  @inline pop(): T {
    const value = this.last;
    this.length--;
    return value;
  }

  @inline get last(): T {
    return this.get(this.length - 1);
  }

  @inline clear(): void {
    this.length = 0;
  }

  @inline reserve(count: i32): void {
    if (u32(count) > u32(this.capacity)) this.reallocate(count);
  }

  private reallocate(count: i32): void {
    const doubled = min<u64>(u64(this.capacity) * 2, LARGEST_ALLOCATION >> alignof<T>());
    const least = this.capacity == 0 ? FIRST_ALLOCATION : SECOND_ALLOCATION;
    const capacity = max<u64>(max<u64>(u64(u32(count)), doubled), least >> alignof<T>());
    const storage = allocate(capacity << alignof<T>());
    copyBytes(changetype<usize>(storage), this.data, usize(this.length) << alignof<T>());
    this.storage = storage;
    this.capacity = i32(capacity);
  }

  /** Makes the list at least `count` long; new entries hold `value`. */
  grow(count: i32, value: T): List<T> {
    this.reserve(count);
    const before = this.length;
    this.length = max(before, count);
    for (let at = before; at < count; at++) this.set(at, value);
    return this;
  }

  /** Adds `count` entries, and returns the address at which the caller must write them. */
  @inline extend(count: i32): usize {
    this.reserve(this.length + count);
    this.length += count;
    return this.data + (usize(this.length - count) << alignof<T>());
  }

  append(other: List<T>, from: i32 = 0, to: i32 = other.length): void {
    const added = this.extend(to - from);
    copyBytes(added, other.data + (usize(from) << alignof<T>()), usize(to - from) << alignof<T>());
  }

  includes(value: T): bool {
    for (let at = 0; at < this.length; at++) if (this.get(at) == value) return true;
    return false;
  }

  sort(): void {
    // The library's sort calls its comparison indirectly, which is most of the cost for a short list.
    if (this.length > 32) return SORT<T>(this.data, this.length, (a: T, b: T): i32 => i32(a > b) - i32(a < b));
    for (let next = 1; next < this.length; next++) {
      const value = this.get(next);
      let at = next;
      for (; at > 0 && this.get(at - 1) > value; at--) this.set(at, this.get(at - 1));
      this.set(at, value);
    }
  }

  sortDistinct(): void {
    this.sort();
    let kept = min(1, this.length);
    for (let at = 1; at < this.length; at++) if (this.get(at) != this.get(kept - 1)) this.set(kept++, this.get(at));
    this.length = kept;
  }

  /** In a sorted list: the first position that holds `value` or more. */
  lowerBound(value: T, low: i32 = 0, high: i32 = this.length): i32 {
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.get(middle) < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The entries' bytes, until the list next grows. */
  get bytes(): Span {
    return spanOf(this.data, this.length * i32(sizeof<T>()));
  }
}

export type Ints = List<i32>;

export function ints(count: i32 = 0, value: i32 = 0): Ints {
  return new List<i32>().grow(count, value);
}

/** Two non-negative numbers as one, which sorts by the first and then by the second. */
export function pair(first: i32, second: i32): u64 {
  // Not `u64(u32(second))`: where that comes straight from memory, the optimiser of asc 0.28 extends its sign.
  return (u64(first) << 32) | (u64(second) & 0xffffffff);
}

export function firstOf(both: u64): i32 {
  return i32(both >> 32);
}

export function secondOf(both: u64): i32 {
  return i32(both);
}

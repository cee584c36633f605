import { Ints, ints } from '../base/list';
import { Writer } from '../bitstream/writer';

const MOST_SYMBOLS = 288;
const LONGEST_CODE = 15;

// Scratch. The first `MOST_SYMBOLS` nodes of a tree are its leaves.
const sorted = ints(MOST_SYMBOLS);
const halfSorted = ints(MOST_SYMBOLS);
const starts = ints(257);
const weights = ints(2 * MOST_SYMBOLS);
const parents = ints(2 * MOST_SYMBOLS);
const countOfLength = ints(LONGEST_CODE + 1);
const nextCode = ints(LONGEST_CODE + 1);

/** A canonical prefix code, as RFC 1951 defines it. */
export class Huffman {
  /** How often each symbol comes, which must be less than 2 ** 16. */
  readonly counts: Ints;
  readonly lengths: Ints;
  /** With their bits in the order of the stream. */
  readonly codes: Ints;

  constructor(
    symbolCount: i32,
    private longest: i32 = LONGEST_CODE,
  ) {
    this.counts = ints(symbolCount);
    this.lengths = ints(symbolCount);
    this.codes = ints(symbolCount);
  }

  clear(): void {
    memory.fill(this.counts.data, 0, this.counts.length << 2);
  }

  /** Chooses the lengths that suit the counts. */
  fit(): void {
    const leaves = this.sortByCount();
    this.countLengths(leaves);
    memory.fill(this.lengths.data, 0, this.lengths.length << 2);
    for (let length = this.longest, leaf = 0; length > 0; length--) {
      for (let left = countOfLength[length]; left > 0; left--) this.lengths[sorted[leaf++]] = length;
    }
    this.assignCodes();
  }

  /** Needs the lengths. */
  assignCodes(): void {
    const lengths = this.lengths;
    memory.fill(countOfLength.data, 0, countOfLength.length << 2);
    for (let symbol = 0; symbol < lengths.length; symbol++) countOfLength[lengths[symbol]]++;
    for (let length = 1, code = 0; length <= LONGEST_CODE; length++) {
      nextCode[length] = code;
      code = (code + countOfLength[length]) << 1;
    }
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      const length = lengths[symbol];
      if (length > 0) this.codes[symbol] = reversed(nextCode[length]++) >> (16 - length);
    }
  }

  /** The bits that symbols of these counts take. */
  costOf(counts: Ints): i32 {
    let bits = 0;
    for (let symbol = 0; symbol < counts.length; symbol++) bits += counts[symbol] * this.lengths[symbol];
    return bits;
  }

  /** The symbols up to the last that has a code, and no fewer than `least`. */
  usedCount(least: i32): i32 {
    let count = this.lengths.length;
    while (count > least && this.lengths[count - 1] == 0) count--;
    return count;
  }

  @inline write(writer: Writer, symbol: i32, extra: i32 = 0, extraBits: i32 = 0): void {
    const length = this.lengths[symbol];
    writer.fixed(this.codes[symbol] | (extra << length), length + extraBits);
  }

  /** Leaves the symbols in `sorted`, the rarest first. A complete code needs two, so it may add unused ones. */
  private sortByCount(): i32 {
    const counts = this.counts;
    let used = 0;
    for (let symbol = 0; symbol < counts.length; symbol++) if (counts[symbol] > 0) sorted[used++] = symbol;
    for (let symbol = 0; used < 2; symbol++) if (counts[symbol] == 0) sorted[used++] = symbol;
    sortByByte(counts, 0, sorted, halfSorted, used);
    sortByByte(counts, 8, halfSorted, sorted, used);
    return used;
  }

  /** Fills in `countOfLength`. */
  private countLengths(leaves: i32): void {
    const root = 2 * leaves - 2;
    for (let leaf = 0; leaf < leaves; leaf++) weights[leaf] = this.counts[sorted[leaf]];
    // Inner nodes come into being in order of weight, so the lightest node heads one of two queues.
    for (let node = leaves, leaf = 0, inner = leaves; node <= root; node++) {
      weights[node] = 0;
      for (let side = 0; side < 2; side++) {
        const child = leaf < leaves && (inner == node || weights[leaf] <= weights[inner]) ? leaf++ : inner++;
        weights[node] += weights[child];
        parents[child] = node;
      }
    }
    const depths = weights;
    depths[root] = 0;
    for (let node = root - 1; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
    const longest = this.longest;
    let excess = -(1 << longest);
    memory.fill(countOfLength.data, 0, countOfLength.length << 2);
    for (let leaf = 0; leaf < leaves; leaf++) {
      const length = min(depths[leaf], longest);
      countOfLength[length]++;
      excess += 1 << (longest - length);
    }
    // Cutting lengths short leaves too many codes. Each round pairs one of the longest with a shorter one.
    for (; excess > 0; excess--) {
      let length = longest - 1;
      while (countOfLength[length] == 0) length--;
      countOfLength[length]--;
      countOfLength[length + 1] += 2;
      countOfLength[longest]--;
    }
  }
}

function sortByByte(keys: Ints, shift: i32, from: Ints, to: Ints, count: i32): void {
  memory.fill(starts.data, 0, starts.length << 2);
  for (let at = 0; at < count; at++) starts[((keys[from[at]] >> shift) & 255) + 1]++;
  for (let byte = 1; byte < 256; byte++) starts[byte] += starts[byte - 1];
  for (let at = 0; at < count; at++) to[starts[(keys[from[at]] >> shift) & 255]++] = from[at];
}

/** Of sixteen bits. */
function reversed(bits: i32): i32 {
  bits = ((bits & 0x5555) << 1) | ((bits >> 1) & 0x5555);
  bits = ((bits & 0x3333) << 2) | ((bits >> 2) & 0x3333);
  bits = ((bits & 0x0f0f) << 4) | ((bits >> 4) & 0x0f0f);
  return ((bits & 0xff) << 8) | (bits >> 8);
}

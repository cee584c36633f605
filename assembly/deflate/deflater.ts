// Raw deflate against a preset dictionary. zlib's bytes differ between its builds, and it hashes the preset anew for
// each stream.
import { Ints, ints, List } from '../base/list';
import { lengthOf, Span, spanOf, startOf } from '../base/span';
import { Writer } from '../bitstream/writer';
import { DeflateBlock, LONGEST_MATCH } from './block';

/** Deflate looks no further back. */
export const WINDOW = 1 << 15;
/** A hash is of this many bytes. A match of three seldom costs less than its literals. */
const SHORTEST_MATCH = 4;
const HASH_BITS = 15;
const MOST_CANDIDATES = 64;
/** After a match of this length, a longer one at the next byte is looked for less, and after the next not at all. */
const GOOD_MATCH = 16;
const SUFFICIENT_MATCH = 128;
/** Comparisons read a word at a time. */
const PADDING = 16;
/** A position that is out of every window. */
const NOWHERE = -WINDOW - 1;

/** For each hash, the positions that have it, the latest first. */
class Chains {
  readonly heads: Ints = ints(1 << HASH_BITS, NOWHERE);
  /** By position, in a ring of two windows: how far back the next one is. */
  readonly steps: List<u16> = new List<u16>().grow(2 * WINDOW, 0);

  /** Returns the position that was the latest. */
  @inline insert(text: usize, position: i32): i32 {
    const hash = (load<u32>(text + position) * 0x9e3779b1) >> (32 - HASH_BITS);
    const latest = this.heads[hash];
    this.heads[hash] = position;
    this.steps[position & (2 * WINDOW - 1)] = u16(min(position - latest, 0xffff));
    return latest;
  }
}

function commonLength(a: usize, b: usize, most: i32): i32 {
  let length = 0;
  for (; length < most; length += 8) {
    const difference = load<u64>(a + length) ^ load<u64>(b + length);
    if (difference != 0) return min(length + i32(ctz(difference) >> 3), most);
  }
  return most;
}

export class Deflater {
  /** The preset, and after it the bytes in hand. */
  private text: List<u8> = new List<u8>();
  private ofPreset: Chains = new Chains();
  private chains: Chains = new Chains();
  private block: DeflateBlock = new DeflateBlock();
  private writer: Writer = new Writer();
  private hasPresetSteps: bool = false;
  /** Of the last match that was found. */
  private distance: i32 = 0;

  constructor(readonly preset: List<u8>) {
    this.text.append(preset);
    for (let at = 0; at + SHORTEST_MATCH <= preset.length; at++) this.ofPreset.insert(preset.data, at);
  }

  /** The stream is valid until the next. */
  deflate(bytes: Span): List<u8> {
    this.start(bytes);
    const block = this.block;
    const chains = this.chains;
    const text = this.text.data;
    const end = this.text.length;
    const hashedEnd = end - SHORTEST_MATCH + 1;
    let position = this.preset.length;
    let blockStart = position;
    while (position < end) {
      if (block.isFull) {
        block.write(this.writer, spanOf(text + blockStart, position - blockStart), false);
        blockStart = position;
      }
      let length = position < hashedEnd ? this.findLonger(position, SHORTEST_MATCH - 1) : 0;
      if (length == 0) {
        block.addLiteral(load<u8>(text + position++));
        continue;
      }
      let hashed = position + 1;
      // A match is put off for as long as the next byte starts a longer one.
      while (length < SUFFICIENT_MATCH && hashed < hashedEnd) {
        const longer = this.findLonger(hashed++, length);
        if (longer == 0) break;
        block.addLiteral(load<u8>(text + position++));
        length = longer;
      }
      block.addMatch(length, this.distance);
      position += length;
      for (const last = min(position, hashedEnd); hashed < last; hashed++) chains.insert(text, hashed);
    }
    block.write(this.writer, spanOf(text + blockStart, end - blockStart), true);
    return this.writer.output;
  }

  private start(bytes: Span): void {
    const text = this.text;
    const chains = this.chains;
    text.length = this.preset.length;
    text.reserve(text.length + lengthOf(bytes) + PADDING);
    memory.copy(text.extend(lengthOf(bytes)), startOf(bytes), lengthOf(bytes));
    memory.copy(chains.heads.data, this.ofPreset.heads.data, chains.heads.length << 2);
    if (!this.hasPresetSteps) memory.copy(chains.steps.data, this.ofPreset.steps.data, this.preset.length << 1);
    this.hasPresetSteps = text.length <= chains.steps.length;
    this.writer.reset();
  }

  /** Hashes the position. Returns the length of its longest match if that exceeds `known`, or else 0. */
  @inline private findLonger(position: i32, known: i32): i32 {
    const text = this.text.data;
    const steps = this.chains.steps;
    const most = min(this.text.length - position, LONGEST_MATCH);
    let candidate = this.chains.insert(text, position);
    let best = known;
    let left = known >= GOOD_MATCH ? MOST_CANDIDATES >> 2 : MOST_CANDIDATES;
    for (const first = max(position - WINDOW, 0); candidate >= first && left > 0 && best < most; left--) {
      // Most candidates differ in the last bytes that a longer match would need.
      if (load<u32>(text + candidate + best - 3) == load<u32>(text + position + best - 3)) {
        const length = commonLength(text + candidate, text + position, most);
        if (length > best) {
          best = length;
          this.distance = position - candidate;
        }
      }
      candidate -= steps[candidate & (2 * WINDOW - 1)];
    }
    return best > known ? best : 0;
  }
}

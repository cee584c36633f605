// One block of a deflate stream (RFC 1951): its literals and matches, and the shortest of the three ways to write them.
import { Ints, ints } from '../base/list';
import { lengthOf, Span, startOf } from '../base/span';
import { Writer } from '../bitstream/writer';
import { Huffman } from './huffman';

export const LONGEST_MATCH = 258;
const MOST_TOKENS = 1 << 14;
const MOST_STORED_BYTES = 0xffff;
const END_OF_BLOCK = 256;
const FIRST_LENGTH = 257;
const LITERAL_SYMBOLS = 286;
const DISTANCE_SYMBOLS = 30;
const LENGTH_ORDER: StaticArray<i32> = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

const enum Kind {
  Stored,
  Fixed,
  Dynamic,
}

/** The symbols that stand for runs of code lengths. */
const enum Run {
  Same = 16,
  FewZeros,
  ManyZeros,
}

// Lengths from 3 and distances from 1 are coded like floating-point numbers: a symbol gives the leading bits of one,
// three of a length and two of a distance, and the rest follow as they are.

function extraBitsOf(value: i32, leadingBits: i32): i32 {
  return max(32 - clz(value) - leadingBits, 0);
}

function symbolOf(value: i32, leadingBits: i32): i32 {
  const extraBits = extraBitsOf(value, leadingBits);
  return (extraBits << (leadingBits - 1)) + (value >> extraBits);
}

function lengthSymbolOf(length: i32): i32 {
  return length == LONGEST_MATCH ? LITERAL_SYMBOLS - 1 : FIRST_LENGTH + symbolOf(length - 3, 3);
}

function lengthBitsOf(length: i32): i32 {
  return length == LONGEST_MATCH ? 0 : extraBitsOf(length - 3, 3);
}

function runBitsOf(symbol: i32): i32 {
  return symbol < Run.Same ? 0 : symbol == Run.ManyZeros ? 7 : symbol - Run.Same + 2;
}

export class DeflateBlock {
  /** A literal, or a match's length above its distance. */
  private tokens: Ints = ints();
  private extraBits: i32 = 0;
  private literals: Huffman = new Huffman(LITERAL_SYMBOLS);
  private distances: Huffman = new Huffman(DISTANCE_SYMBOLS);
  private fixedLiterals: Huffman = new Huffman(LITERAL_SYMBOLS + 2);
  private fixedDistances: Huffman = new Huffman(DISTANCE_SYMBOLS);
  /** The code in which the lengths of the other two are written. */
  private header: Huffman = new Huffman(LENGTH_ORDER.length, 7);
  private codeLengths: Ints = ints();
  /** The extra bits of each of the header's symbols, above the symbol. */
  private runs: Ints = ints();

  constructor() {
    for (let symbol = 0; symbol < LITERAL_SYMBOLS + 2; symbol++)
      this.fixedLiterals.lengths[symbol] = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8;
    for (let symbol = 0; symbol < DISTANCE_SYMBOLS; symbol++) this.fixedDistances.lengths[symbol] = 5;
    this.fixedLiterals.assignCodes();
    this.fixedDistances.assignCodes();
  }

  @inline get isFull(): bool {
    return this.tokens.length >= MOST_TOKENS;
  }

  @inline addLiteral(byte: i32): void {
    this.tokens.push(byte);
    this.literals.counts[byte]++;
  }

  addMatch(length: i32, distance: i32): void {
    this.tokens.push((length << 16) | distance);
    this.literals.counts[lengthSymbolOf(length)]++;
    this.distances.counts[symbolOf(distance - 1, 2)]++;
    this.extraBits += lengthBitsOf(length) + extraBitsOf(distance - 1, 2);
  }

  /** Also empties the block. @param bytes what its tokens stand for */
  write(writer: Writer, bytes: Span, isLast: bool): void {
    const literals = this.literals;
    const distances = this.distances;
    literals.counts[END_OF_BLOCK] = 1;
    literals.fit();
    distances.fit();
    const dynamicBits = this.planHeader() + literals.costOf(literals.counts) + distances.costOf(distances.counts);
    const fixedBits = this.fixedLiterals.costOf(literals.counts) + this.fixedDistances.costOf(distances.counts);
    const size = lengthOf(bytes);
    const isStored = size <= MOST_STORED_BYTES && (size + 5) * 8 < min(dynamicBits, fixedBits) + this.extraBits;
    const kind = isStored ? Kind.Stored : fixedBits <= dynamicBits ? Kind.Fixed : Kind.Dynamic;
    writer.fixed(i32(isLast) | (kind << 1), 3);
    if (kind == Kind.Stored) {
      alignToByte(writer);
      writer.fixed((u64(MOST_STORED_BYTES - size) << 16) | size, 32);
      writer.copyBits(u64(startOf(bytes)) << 3, size << 3);
    } else if (kind == Kind.Fixed) this.writeTokens(writer, this.fixedLiterals, this.fixedDistances);
    else {
      this.writeHeader(writer);
      this.writeTokens(writer, literals, distances);
    }
    if (isLast) alignToByte(writer);
    this.tokens.clear();
    this.extraBits = 0;
    literals.clear();
    distances.clear();
  }

  private writeTokens(writer: Writer, literals: Huffman, distances: Huffman): void {
    const tokens = this.tokens;
    for (let at = 0; at < tokens.length; at++) {
      const length = tokens[at] >> 16;
      if (length == 0) {
        literals.write(writer, tokens[at]);
        continue;
      }
      const distance = (tokens[at] & 0xffff) - 1;
      const lengthBits = lengthBitsOf(length);
      const distanceBits = extraBitsOf(distance, 2);
      literals.write(writer, lengthSymbolOf(length), (length - 3) & ((1 << lengthBits) - 1), lengthBits);
      distances.write(writer, symbolOf(distance, 2), distance & ((1 << distanceBits) - 1), distanceBits);
    }
    literals.write(writer, END_OF_BLOCK);
  }

  /** Returns the header's size in bits. */
  private planHeader(): i32 {
    const lengths = this.codeLengths;
    const header = this.header;
    lengths.clear();
    lengths.append(this.literals.lengths, 0, this.literals.usedCount(FIRST_LENGTH));
    lengths.append(this.distances.lengths, 0, this.distances.usedCount(1));
    header.clear();
    this.runs.clear();
    let bits = 0;
    for (let at = 0; at < lengths.length;) {
      const length = lengths[at];
      const most = length == 0 ? 138 : at > 0 && lengths[at - 1] == length ? 6 : 1;
      let count = 1;
      while (count < most && at + count < lengths.length && lengths[at + count] == length) count++;
      const symbol = count < 3 ? length : length != 0 ? Run.Same : count < 11 ? Run.FewZeros : Run.ManyZeros;
      this.runs.push((max(count - (symbol == Run.ManyZeros ? 11 : 3), 0) << 8) | symbol);
      header.counts[symbol]++;
      bits += runBitsOf(symbol);
      at += count < 3 ? 1 : count;
    }
    header.fit();
    return 14 + 3 * this.headerLengthCount + header.costOf(header.counts) + bits;
  }

  private get headerLengthCount(): i32 {
    let count = LENGTH_ORDER.length;
    while (count > 4 && this.header.lengths[LENGTH_ORDER[count - 1]] == 0) count--;
    return count;
  }

  private writeHeader(writer: Writer): void {
    const count = this.headerLengthCount;
    writer.fixed(this.literals.usedCount(FIRST_LENGTH) - FIRST_LENGTH, 5);
    writer.fixed(this.distances.usedCount(1) - 1, 5);
    writer.fixed(count - 4, 4);
    for (let at = 0; at < count; at++) writer.fixed(this.header.lengths[LENGTH_ORDER[at]], 3);
    for (let at = 0; at < this.runs.length; at++) {
      const symbol = this.runs[at] & 255;
      this.header.write(writer, symbol, this.runs[at] >> 8, runBitsOf(symbol));
    }
  }
}

function alignToByte(writer: Writer): void {
  writer.fixed(0, -writer.lend(1) & 7);
}

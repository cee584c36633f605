import { Block, Code } from '../../src/abi/bitcode';
import { Limit } from '../../src/abi/limits';
import { checkLimit, NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { copyBytes, lengthOf, startOf } from '../base/span';
import { Encoding, encodingOf, fieldOf, StandardId, valueOf } from './abbreviation';
import { Bits, PEEK_BITS } from './decode';
import { Record } from './record';

const SMALL_NUMBER = fieldOf(Encoding.Vbr, 6);
const MAX_CODE = 127;
/** A 64-bit operand in chunks of six. */
const MAX_OPERAND_BYTES = 10;

/** A block's abbreviations. A record takes the first of its code that it fits. */
export class BlockFormat {
  readonly idWidth: i32;
  /** For each abbreviation: the fields before its array or blob, without the code. */
  readonly scalarCounts: Ints = ints();
  /** For each record code, a bit for every abbreviation that could take it. */
  readonly candidates: Ints = ints(MAX_CODE + 1);
  /** Holds the records that define the abbreviations, once they have been needed. */
  definitions: Writer | null = null;

  /** @param isInherited whether the block-info block defines the abbreviations, rather than each block for itself */
  constructor(
    readonly block: i32,
    readonly abbreviations: StaticArray<u64>[] = [],
    readonly isInherited: bool = false,
  ) {
    this.idWidth = 32 - clz(StandardId.Unabbreviated + abbreviations.length);
    for (let index = 0; index < abbreviations.length; index++) {
      const fields = abbreviations[index];
      const field = fields[0];
      let scalars = 0;
      while (scalars + 1 < fields.length && encodingOf(fields[scalars + 1]) <= Encoding.Vbr) scalars++;
      this.scalarCounts.push(scalars);
      // Only `copyBits` writes characters of six bits.
      if (encodingOf(fields[fields.length - 1]) == Encoding.Char6) continue;
      for (let code = 0; code <= MAX_CODE; code++) {
        if (encodingOf(field) != Encoding.Literal || valueOf(field) == u64(code)) this.candidates[code] |= 1 << index;
      }
    }
  }

  /** The first abbreviation that could take a record of this code and length, or NONE. */
  firstFor(code: i32, length: i32): i32 {
    for (let candidates = this.candidates[code]; candidates != 0; candidates &= candidates - 1) {
      const scalars = this.scalarCounts[ctz(candidates)];
      const hasArray = this.abbreviations[ctz(candidates)].length == scalars + 3;
      if (hasArray ? length >= scalars : length == scalars) return ctz(candidates);
    }
    return NONE;
  }
}

/** The id of an unabbreviated record, and its code in one chunk or two. */
export function unabbreviatedHead(code: u64, idWidth: u64): u64 {
  return StandardId.Unabbreviated | (((code & 31) | (u64(code >= 32) << 5) | ((code >> 5) << 6)) << idWidth);
}

const TOP_LEVEL = new BlockFormat(-1);
const INFO = new BlockFormat(Block.Info);

export class Writer {
  /** Whole bytes. Fewer than eight more bits wait in `pending`. */
  readonly output: List<u8> = new List<u8>();
  private pending: u64 = 0;
  private pendingBits: u64 = 0;
  private format: BlockFormat = TOP_LEVEL;
  private outer: BlockFormat[] = [];
  private lengthOffsets: Ints = ints();

  reset(): void {
    this.output.clear();
    this.pending = this.pendingBits = 0;
    this.format = TOP_LEVEL;
    this.outer.length = 0;
    this.lengthOffsets.clear();
  }

  /** At most `PEEK_BITS` at once. */
  fixed(value: u64, width: u64): void {
    const output = this.output;
    output.reserve(output.length + 16);
    const bits = this.pendingBits + width;
    const pending = this.pending | (value << this.pendingBits);
    store<u64>(output.data + output.length, pending);
    output.length += i32(bits >> 3);
    this.pending = pending >> (bits & 56);
    this.pendingBits = bits & 7;
  }

  vbr(value: u64, width: u64): void {
    const more = u64(1) << (width - 1);
    for (; value >= more; value >>= width - 1) this.fixed((value & (more - 1)) | more, width);
    this.fixed(value, width);
  }

  alignToWord(): void {
    this.fixed(0, -((u64(this.output.length) << 3) + this.pendingBits) & 31);
  }

  enter(format: BlockFormat): void {
    this.fixed(StandardId.EnterBlock, this.format.idWidth);
    this.vbr(format.block, 8);
    this.vbr(format.idWidth, 4);
    this.alignToWord();
    this.fixed(0, 32);
    this.lengthOffsets.push(this.output.length);
    this.outer.push(this.format);
    this.format = format;
    if (!format.isInherited) this.copyDefinitions(format);
  }

  leave(): void {
    this.fixed(StandardId.EndBlock, this.format.idWidth);
    this.alignToWord();
    this.close();
  }

  private close(): void {
    checkLimit(this.output.length, Limit.ModuleBytes);
    const start = this.lengthOffsets.pop();
    store<u32>(this.output.data + start - 4, (this.output.length - start) >> 2);
    this.format = this.outer.pop();
  }

  /** The content of a block-info block, for `writeInfo`. It is the same in every module. */
  static encodeInfo(formats: BlockFormat[]): List<u8> {
    const writer = new Writer();
    writer.format = INFO;
    for (let at = 0; at < formats.length; at++) {
      writer.write(new Record().start(Code.SetBlockId).add(formats[at].block));
      writer.define(formats[at]);
    }
    writer.fixed(StandardId.EndBlock, INFO.idWidth);
    writer.alignToWord();
    return writer.output;
  }

  writeInfo(content: List<u8>): void {
    this.enter(INFO);
    this.output.append(content);
    this.close();
  }

  write(record: Record): void {
    this.output.reserve(this.output.length + (record.length + 8) * MAX_OPERAND_BYTES);
    let candidates = record.code <= MAX_CODE ? this.format.candidates[record.code] : 0;
    for (; candidates != 0; candidates &= candidates - 1) {
      if (this.tryAbbreviated(ctz(candidates), record)) return;
    }
    const idWidth = this.format.idWidth;
    const headBits = idWidth + (record.code < 32 ? 6 : 12);
    this.writeArray(unabbreviatedHead(record.code, idWidth), headBits, record.operands, 0, SMALL_NUMBER);
  }

  /** Returns the bit address at which the caller may write up to `bytes` itself, until `takeBack`. */
  @inline lend(bytes: i32): u64 {
    const output = this.output;
    output.reserve(output.length + bytes);
    store<u8>(output.data + output.length, this.pending);
    return (u64(output.data + output.length) << 3) + this.pendingBits;
  }

  /** For the caller of `lend`. The bits from `position` on in its byte must be 0, and are so again after these. */
  @inline static put(position: u64, bits: u64): void {
    const address = usize(position >> 3);
    store<u64>(address, u64(load<u8>(address)) | (bits << (position & 7)));
  }

  /** Goes on from a bit address. What the caller wrote beyond it does not count. */
  @inline takeBack(position: u64): void {
    this.output.length = i32(usize(position >> 3) - this.output.data);
    this.pendingBits = position & 7;
    this.pending = u64(load<u8>(usize(position >> 3))) & ((u64(1) << (position & 7)) - 1);
  }

  /** Appends bits from anywhere in memory. */
  copyBits(position: u64, count: u64): void {
    const output = this.output;
    output.reserve(output.length + i32(count >> 3) + 16);
    let out = output.data + output.length;
    let pending = this.pending;
    const bits = this.pendingBits;
    for (; count >= PEEK_BITS; count -= PEEK_BITS, position += PEEK_BITS, out += 7) {
      pending |= Bits.fixed(position, PEEK_BITS) << bits;
      store<u64>(out, pending);
      pending >>= PEEK_BITS;
    }
    this.commit(out, pending | (Bits.fixed(position, count) << bits), bits + count);
  }

  /** Each small section would otherwise encode them all again. */
  private copyDefinitions(format: BlockFormat): void {
    let known = format.definitions;
    if (known == null) {
      format.definitions = known = new Writer();
      known.format = format;
      known.define(format);
    }
    this.output.append(known.output);
    this.fixed(known.pending, known.pendingBits);
  }

  private define(format: BlockFormat): void {
    for (let index = 0; index < format.abbreviations.length; index++) {
      const fields = format.abbreviations[index];
      this.fixed(StandardId.DefineAbbreviation, this.format.idWidth);
      this.vbr(fields.length, 5);
      for (let at = 0; at < fields.length; at++) {
        const encoding = encodingOf(fields[at]);
        if (encoding == Encoding.Literal) {
          this.fixed(1, 1);
          this.vbr(valueOf(fields[at]), 8);
          continue;
        }
        this.fixed(encoding << 1, 4);
        if (encoding == Encoding.Fixed || encoding == Encoding.Vbr) this.vbr(valueOf(fields[at]), 5);
      }
    }
  }

  // The two writers below keep their state in locals, which is twice as fast as going through `fixed`.

  /** Returns false, with nothing written, if the record does not fit. */
  @inline private tryAbbreviated(index: i32, record: Record): bool {
    const fields = unchecked(this.format.abbreviations[index]);
    const scalars = this.format.scalarCounts[index];
    const operands = record.operands;
    const tail = fields.length - 1 - scalars;
    if (tail == 2 ? operands.length < scalars : operands.length != scalars) return false;
    // Every abbreviation's scalars fit one word, or else the record is left to a later one.
    let head = u64(index + StandardId.FirstAbbreviation);
    let bits = u64(this.format.idWidth);
    for (let at = i32(encodingOf(unchecked(fields[0])) == Encoding.Literal); at <= scalars; at++) {
      const field = unchecked(fields[at]);
      const width = valueOf(field);
      let value = at == 0 ? u64(record.code) : operands[at - 1];
      if (encodingOf(field) == Encoding.Vbr) {
        for (const more = u64(1) << (width - 1); value >= more; value >>= width - 1, bits += width) {
          head |= ((value & (more - 1)) | more) << bits;
        }
      } else if (value >> width != 0) return false;
      head |= value << bits;
      bits += width;
    }
    if (bits > PEEK_BITS && tail != 1) return false;
    if (tail == 2) return this.writeArray(head, bits, operands, scalars, unchecked(fields[fields.length - 1]));
    if (tail == 1) this.writeBlob(index, fields, record);
    else
      this.commit(
        this.output.data + this.output.length,
        this.pending | (head << this.pendingBits),
        this.pendingBits + bits,
      );
    return true;
  }

  /** Writes `head`, a count, and the operands from `from` on. Returns false, with nothing written, if one is too wide. */
  private writeArray(head: u64, headBits: u64, operands: List<u64>, from: i32, element: u64): bool {
    let out = this.output.data + this.output.length;
    let pending = this.pending | (head << this.pendingBits);
    let bits = this.pendingBits + headBits;
    let value = u64(operands.length - from);
    let width: u64 = 6;
    let limit: u64 = 32;
    const elementWidth = valueOf(element);
    const elementLimit = u64(1) << (elementWidth - u64(encodingOf(element) == Encoding.Vbr));
    for (let next = operands.data + (usize(from) << 3), end = operands.data + (usize(operands.length) << 3); ;) {
      store<u64>(out, pending);
      out += usize(bits >> 3);
      pending >>= bits & 56;
      bits &= 7;
      if (value >= limit) {
        if (limit >> width != 0) return false;
        pending |= ((value & (limit - 1)) | limit) << bits;
        bits += width;
        value >>= width - 1;
        continue;
      }
      pending |= value << bits;
      bits += width;
      if (next == end) break;
      value = load<u64>(next);
      next += 8;
      width = elementWidth;
      limit = elementLimit;
    }
    this.commit(out, pending, bits);
    return true;
  }

  @inline private commit(out: usize, pending: u64, bits: u64): void {
    store<u64>(out, pending);
    this.output.length = i32(out - this.output.data) + i32(bits >> 3);
    this.pending = pending >> (bits & 56);
    this.pendingBits = bits & 7;
  }

  /** A blob has no unabbreviated form, so its scalars are written one by one, however long they are. */
  private writeBlob(index: i32, fields: StaticArray<u64>, record: Record): void {
    const output = this.output;
    const blob = record.blob;
    this.fixed(index + StandardId.FirstAbbreviation, this.format.idWidth);
    if (encodingOf(fields[0]) != Encoding.Literal) this.vbr(record.code, valueOf(fields[0]));
    for (let at = 0; at < record.length; at++) this.vbr(record.operands[at], valueOf(fields[at + 1]));
    this.vbr(lengthOf(blob), 6);
    this.alignToWord();
    output.reserve(output.length + lengthOf(blob));
    copyBytes(output.data + output.length, startOf(blob), lengthOf(blob));
    output.length += lengthOf(blob);
    this.alignToWord();
  }
}

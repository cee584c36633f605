import { Block, Code } from '../../src/abi/bitcode';
import { Limit } from '../../src/abi/limits';
import { checkLimit } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { lengthOf, Span, startOf } from '../base/span';
import { CHAR6_ENCODING, Encoding, encodingOf, NOT_CHAR6, StandardId, valueOf } from './abbreviation';
import { Record } from './record';

const MAX_CODE = 127;
/** A 64-bit operand in chunks of six. */
const MAX_OPERAND_BYTES = 10;

/** A block's abbreviations. A record takes the first of its code that it fits. */
export class BlockFormat {
  readonly idWidth: i32;
  /** For each record code, a bit for every abbreviation that could take it. */
  readonly candidates: Ints = ints(MAX_CODE + 1);

  /** @param isInherited whether the block-info block defines the abbreviations, rather than each block for itself */
  constructor(
    readonly block: i32,
    readonly abbreviations: StaticArray<u64>[] = [],
    readonly isInherited: bool = false,
  ) {
    this.idWidth = 32 - clz(StandardId.Unabbreviated + abbreviations.length);
    for (let index = 0; index < abbreviations.length; index++) {
      const field = abbreviations[index][0];
      for (let code = 0; code <= MAX_CODE; code++) {
        if (encodingOf(field) != Encoding.Literal || valueOf(field) == u64(code)) this.candidates[code] |= 1 << index;
      }
    }
  }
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
    if (!format.isInherited) this.define(format);
  }

  leave(): void {
    this.fixed(StandardId.EndBlock, this.format.idWidth);
    this.alignToWord();
    checkLimit(this.output.length, Limit.ModuleBytes);
    const start = this.lengthOffsets.pop();
    store<u32>(this.output.data + start - 4, (this.output.length - start) >> 2);
    this.format = this.outer.pop();
  }

  writeInfo(formats: BlockFormat[], record: Record): void {
    this.enter(INFO);
    for (let at = 0; at < formats.length; at++) {
      this.write(record.start(Code.SetBlockId).add(formats[at].block));
      this.define(formats[at]);
    }
    this.leave();
  }

  write(record: Record): void {
    const format = this.format;
    this.output.reserve(this.output.length + (record.length + 8) * MAX_OPERAND_BYTES);
    let candidates = record.code <= MAX_CODE ? format.candidates[record.code] : 0;
    for (; candidates != 0; candidates &= candidates - 1) {
      if (this.tryAbbreviated(ctz(candidates), record)) return;
    }
    this.writeUnabbreviated(record);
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

  private writeUnabbreviated(record: Record): void {
    const output = this.output;
    const operands = record.operands;
    let out = output.data + output.length;
    let pending = this.pending | (u64(StandardId.Unabbreviated) << this.pendingBits);
    let bits = this.pendingBits + this.format.idWidth;
    for (let at = -2, count = operands.length; at < count; at++) {
      let value = at >= 0 ? operands[at] : u64(at == -1 ? count : record.code);
      do {
        const rest = value >> 5;
        pending |= ((value & 31) | (u64(rest != 0) << 5)) << bits;
        bits += 6;
        store<u64>(out, pending);
        out += usize(bits >> 3);
        pending >>= bits & 56;
        bits &= 7;
        value = rest;
      } while (value != 0);
    }
    this.commit(out, pending, bits);
  }

  /** Returns false, with nothing written, if the record does not fit. */
  private tryAbbreviated(index: i32, record: Record): bool {
    const fields = unchecked(this.format.abbreviations[index]);
    const operands = record.operands;
    const count = operands.length;
    const hasBlob = encodingOf(unchecked(fields[fields.length - 1])) == Encoding.Blob;
    const hasArray = fields.length > 2 && encodingOf(unchecked(fields[fields.length - 2])) == Encoding.Array;
    const scalars = fields.length - 1 - (hasArray ? 2 : i32(hasBlob));
    if (hasArray ? count < scalars : count != scalars) return false;

    let out = this.output.data + this.output.length;
    let pending = this.pending | (u64(index + StandardId.FirstAbbreviation) << this.pendingBits);
    let bits = this.pendingBits + this.format.idWidth;
    // Step -1 is the code; an array adds a step for its length.
    for (let step = -1, steps = count + i32(hasArray); step < steps; step++) {
      let field = unchecked(fields[min(step + 1, fields.length - 1)]);
      let value: u64;
      if (step == scalars) {
        field = (6 << 3) | Encoding.Vbr;
        value = count - scalars;
      } else value = step < 0 ? u64(record.code) : operands[step - i32(step > scalars)];
      const encoding = encodingOf(field);
      let width = valueOf(field);
      let rest: u64 = 0;
      if (encoding == Encoding.Literal) {
        if (value != width) return false;
        value = width = 0;
      } else if (encoding == Encoding.Char6) {
        value = value < 256 ? u64(load<u8>(CHAR6_ENCODING + usize(value))) : NOT_CHAR6;
        if (value == NOT_CHAR6) return false;
        width = 6;
      } else if (encoding == Encoding.Fixed && value >> width != 0) return false;
      do {
        if (encoding == Encoding.Vbr) {
          rest = value >> (width - 1);
          value = (value & ((u64(1) << (width - 1)) - 1)) | (u64(rest != 0) << (width - 1));
        }
        pending |= value << bits;
        bits += width;
        store<u64>(out, pending);
        out += usize(bits >> 3);
        pending >>= bits & 56;
        bits &= 7;
        value = rest;
      } while (value != 0);
    }
    this.commit(out, pending, bits);
    if (hasBlob) this.writeBlob(record.blob);
    return true;
  }

  @inline private commit(out: usize, pending: u64, bits: u64): void {
    this.output.length = i32(out - this.output.data);
    this.pending = pending;
    this.pendingBits = bits;
  }

  private writeBlob(blob: Span): void {
    const output = this.output;
    this.vbr(lengthOf(blob), 6);
    this.alignToWord();
    output.reserve(output.length + lengthOf(blob));
    memory.copy(output.data + output.length, startOf(blob), lengthOf(blob));
    output.length += lengthOf(blob);
    this.alignToWord();
  }
}

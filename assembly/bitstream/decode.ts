// Positions are bit addresses in linear memory. Every buffer that is read has PADDING bytes after its end, so a read
// may run over before the check that follows it.
import { Code, MetadataCode } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { Limit } from '../../src/abi/limits';
import { fail } from '../base/fault';
import { lengthOf, Span, spanOf, startOf } from '../base/span';
import { CHAR6_DECODING, Encoding, encodingOf, valueOf } from './abbreviation';
import { Record } from './record';

export const PADDING = 32;
/** What one load gives at any position. */
export const PEEK_BITS: u64 = 56;

export class Bits {
  /** Where the last `vbr` ended: a second result, kept out of the callers' one-chunk path. */
  static after: u64 = 0;

  @inline static peek(position: u64): u64 {
    return load<u64>(usize(position >> 3)) >> (position & 7);
  }

  @inline static fixed(position: u64, width: u64): u64 {
    return Bits.peek(position) & ((u64(1) << width) - 1);
  }

  static vbr(position: u64, end: u64, width: u64): u64 {
    const more = u64(1) << (width - 1);
    let value: u64 = 0;
    for (let shift: u64 = 0; shift < 64; shift += width - 1) {
      const chunk = Bits.peek(position);
      position += width;
      if (position > end) fail(Fault.Truncated);
      value |= (chunk & (more - 1)) << shift;
      if ((chunk & more) == 0) {
        Bits.after = position;
        return value;
      }
    }
    fail(Fault.BadNumber);
    return 0;
  }
}

export function alignToWord(position: u64): u64 {
  return (position + 31) & ~u64(31);
}

export class Items {
  /** Reads how many items of at least `width` bits follow, and checks that the block can hold them. */
  @inline static count(position: u64, end: u64, width: u64): u64 {
    let count = Bits.fixed(position, 6);
    if (count < 32) Bits.after = position + 6;
    else {
      count = Bits.vbr(position, end, 6);
      if (count > end) fail(Fault.Truncated);
    }
    if (Bits.after + count * width > end) fail(Fault.Truncated);
    return count;
  }

  /** Makes room for more operands, and returns where they go. */
  @inline static extend(record: Record, count: u64): usize {
    const operands = record.operands;
    const before = operands.length;
    if (count + before > u64(Limit.RecordOperands)) fail(Fault.OverLimit, Limit.RecordOperands);
    operands.reserve(before + i32(count));
    operands.length = before + i32(count);
    return operands.data + (usize(before) << 3);
  }
}

function decodeVbrs(position: u64, end: u64, width: u64, record: Record): u64 {
  const count = Items.count(position, end, width);
  position = Bits.after;
  const more = u64(1) << (width - 1);
  let out = Items.extend(record, count);
  for (const last = out + (usize(count) << 3); out < last; out += 8) {
    let bits = Bits.peek(position);
    let value = bits & (more - 1);
    let size = width;
    // All the chunks of all but the largest numbers are in this one load.
    for (let shift = width - 1; bits & more && size + width <= PEEK_BITS; shift += width - 1, size += width) {
      bits >>= width;
      value |= (bits & (more - 1)) << shift;
    }
    if (bits & more) {
      value = Bits.vbr(position, end, width);
      position = Bits.after;
    } else position += size;
    if (position > end) fail(Fault.Truncated);
    store<u64>(out, value);
  }
  return position;
}

function decodeArray(position: u64, end: u64, element: u64, record: Record): u64 {
  if (encodingOf(element) == Encoding.Vbr) return decodeVbrs(position, end, valueOf(element), record);
  const isChar6 = encodingOf(element) == Encoding.Char6;
  const width = isChar6 ? 6 : valueOf(element);
  const count = Items.count(position, end, width);
  position = Bits.after;
  let out = Items.extend(record, count);
  for (const last = out + (usize(count) << 3); out < last; out += 8, position += width) {
    const value = Bits.fixed(position, width);
    store<u64>(out, isChar6 ? u64(load<u8>(CHAR6_DECODING + usize(value))) : value);
  }
  return position;
}

function decodeBlob(position: u64, end: u64, record: Record): u64 {
  const length = Bits.vbr(position, end, 6);
  position = alignToWord(Bits.after);
  if (position > end || length > (end - position) >> 3) fail(Fault.Truncated);
  const blob = spanOf(usize(position >> 3), i32(length));
  // To LLVM, a blob where none is expected is so many more operands.
  if (record.code == Code.StringTable || record.code == MetadataCode.Strings) record.blob = blob;
  else record.addText(blob);
  return alignToWord(position + (length << 3));
}

/** Decodes the record whose abbreviation id ends at `position`, and returns where it ends. */
export function decodeRecord(position: u64, end: u64, abbreviation: Span, record: Record): u64 {
  const operands = record.operands;
  operands.clear();
  record.blob = 0;
  if (abbreviation == 0) {
    const bits = Bits.peek(position);
    if ((bits & 0x820) == 0x820) {
      record.code = i32(min<u64>(Bits.vbr(position, end, 6), i32.MAX_VALUE));
      return decodeVbrs(Bits.after, end, 6, record);
    }
    // One chunk or two, without a branch that half of all instructions would take.
    const isLong = (bits >> 5) & 1;
    record.code = i32((bits & 31) | (((bits >> 1) & 0x3e0) * isLong));
    return decodeVbrs(position + (u64(6) << isLong), end, 6, record);
  }
  const first = startOf(abbreviation);
  for (let next = first, last = first + lengthOf(abbreviation); next < last; next += 8) {
    const field = load<u64>(next);
    const encoding = encodingOf(field);
    let value = valueOf(field);
    if (encoding == Encoding.Fixed) {
      const width = value;
      value = Bits.fixed(position, width);
      position += width;
    } else if (encoding == Encoding.Vbr) {
      const width = value;
      value = Bits.fixed(position, width);
      if (value >> (width - 1) == 0) position += width;
      else {
        value = Bits.vbr(position, end, width);
        position = Bits.after;
      }
    } else if (encoding == Encoding.Array) return decodeArray(position, end, load<u64>(next, 8), record);
    else if (encoding == Encoding.Blob) return decodeBlob(position, end, record);
    else if (encoding == Encoding.Char6) {
      value = load<u8>(CHAR6_DECODING + usize(Bits.fixed(position, 6)));
      position += 6;
    } else if (encoding == Encoding.Unusable) fail(Fault.BadAbbreviation);
    if (position > end) fail(Fault.Truncated);
    if (next == first) record.code = i32(min<u64>(value, i32.MAX_VALUE));
    else operands.push(value);
  }
  return position;
}

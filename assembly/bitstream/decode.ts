// Positions are bit addresses in linear memory. Every buffer that is read has PADDING bytes after its end, so a read
// may run over before the check that follows it.
import { Fault } from '../../src/abi/faults';
import { Limit } from '../../src/abi/limits';
import { checkLimit, fail } from '../base/fault';
import { lengthOf, Span, spanOf, startOf } from '../base/span';
import { CHAR6_DECODING, Encoding, encodingOf, valueOf } from './abbreviation';
import { Record } from './record';

export const PADDING = 32;

export class Bits {
  /** Where the last `vbr` ended: a second result, kept out of the callers' one-chunk path. */
  static after: u64 = 0;

  /** At least 57 bits. */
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

/** Makes room for `count` more operands of at least `width` bits each, if the block can hold that many. */
function extend(record: Record, count: u64, width: u64, position: u64, end: u64): usize {
  if (count > end - position || count * width > end - position) fail(Fault.Truncated);
  const operands = record.operands;
  const before = operands.length;
  checkLimit(count + before, Limit.RecordOperands);
  operands.reserve(before + i32(count));
  operands.length = before + i32(count);
  return operands.data + (usize(before) << 3);
}

function decodeVbrs(position: u64, end: u64, width: u64, record: Record): u64 {
  const count = Bits.vbr(position, end, 6);
  position = Bits.after;
  const more = u64(1) << (width - 1);
  let out = extend(record, count, width, position, end);
  for (const last = out + (usize(count) << 3); out < last; out += 8) {
    const bits = Bits.peek(position);
    if ((bits & more) == 0 && position + width <= end) {
      store<u64>(out, bits & (more - 1));
      position += width;
    } else {
      store<u64>(out, Bits.vbr(position, end, width));
      position = Bits.after;
    }
  }
  return position;
}

function decodeArray(position: u64, end: u64, element: u64, record: Record): u64 {
  if (encodingOf(element) == Encoding.Vbr) return decodeVbrs(position, end, valueOf(element), record);
  const count = Bits.vbr(position, end, 6);
  position = Bits.after;
  const isChar6 = encodingOf(element) == Encoding.Char6;
  const width = isChar6 ? 6 : valueOf(element);
  let out = extend(record, count, width, position, end);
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
  record.blob = spanOf(usize(position >> 3), i32(length));
  return alignToWord(position + (length << 3));
}

/** Decodes the record whose abbreviation id ends at `position`, and returns where it ends. */
export function decodeRecord(position: u64, end: u64, abbreviation: Span, record: Record): u64 {
  const operands = record.operands;
  operands.clear();
  record.blob = 0;
  if (abbreviation == 0) {
    record.code = i32(min<u64>(Bits.vbr(position, end, 6), i32.MAX_VALUE));
    return decodeVbrs(Bits.after, end, 6, record);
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
    }
    if (position > end) fail(Fault.Truncated);
    if (next == first) record.code = i32(min<u64>(value, i32.MAX_VALUE));
    else operands.push(value);
  }
  return position;
}

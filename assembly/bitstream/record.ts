import { List } from '../base/list';
import { byteAt, lengthOf, Span } from '../base/span';
import { Text } from '../base/text';

/** One decoded record. Readers fill the same one again and again. */
export class Record {
  code: i32 = 0;
  readonly operands: List<u64> = new List<u64>();
  blob: Span = 0;

  @inline get length(): i32 {
    return this.operands.length;
  }

  /** The operand's low half, or 0 where an older release wrote a shorter record. */
  @inline field(at: i32): i32 {
    return at < this.operands.length ? i32(this.operands[at]) : 0;
  }

  /** Like `field`, but all 64 bits. */
  @inline operand(at: i32): u64 {
    return at < this.operands.length ? this.operands[at] : 0;
  }

  /** Sets an operand, lengthening the record only if the value is not the default. */
  setField(at: i32, value: i32): void {
    if (value != 0) this.operands.grow(at + 1, 0);
    if (at < this.length) this.operands[at] = u32(value);
  }

  start(code: i32): Record {
    this.code = code;
    this.operands.clear();
    this.blob = 0;
    return this;
  }

  add(operand: u64): Record {
    this.operands.push(operand);
    return this;
  }

  addText(text: Span): Record {
    const length = lengthOf(text);
    const added = this.operands.extend(length);
    for (let at = 0; at < length; at++) store<u64>(added + (usize(at) << 3), byteAt(text, at));
    return this;
  }

  /** Makes a blob of the operands if each is a byte. It is valid until the next call of `text`. */
  packBlob(): Record {
    for (let at = 0; at < this.length; at++) if (this.operands[at] > 255) return this;
    this.blob = this.text();
    this.operands.clear();
    return this;
  }

  /** The operands from `from` on as bytes, valid until the next call. */
  text(from: i32 = 0): Span {
    const operands = this.operands;
    const length = max(0, operands.length - from);
    const bytes = scratch.clear().list.extend(length);
    for (let at = 0; at < length; at++) store<u8>(bytes + usize(at), u8(operands[from + at]));
    return scratch.bytes;
  }
}

const scratch = new Text();

/** Signed numbers are stored with their sign in the lowest bit. */
export function decodeSigned(operand: u64): i64 {
  if (operand == 1) return i64.MIN_VALUE;
  return operand & 1 ? -i64(operand >> 1) : i64(operand >> 1);
}

export function encodeSigned(value: i64): u64 {
  return value < 0 ? (u64(-value) << 1) | 1 : u64(value) << 1;
}

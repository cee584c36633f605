import { allocate, List } from './list';
import { copyBytes, lengthOf, Span, spanOf, startOf } from './span';

/** What is kept may be read a word at a time. */
const SLACK = 8;

/** Keeps copies of bytes at addresses that never move. */
export class Arena {
  private chunks: ArrayBuffer[] = [];
  private next: usize = 0;
  private room: i32 = 0;
  private chunkSize: i32 = 128;

  /** Forgets all that it keeps, and reuses its last chunk. */
  clear(): void {
    if (this.chunks.length == 0) return;
    const last = this.chunks[this.chunks.length - 1];
    this.chunks.length = 1;
    this.chunks[0] = last;
    this.room += i32(this.next - changetype<usize>(last));
    this.next = changetype<usize>(last);
  }

  keep(bytes: Span): Span {
    const length = lengthOf(bytes);
    if (length > this.room) {
      this.chunkSize = min(this.chunkSize * 2, 1 << 20);
      this.room = max(length, this.chunkSize);
      const chunk = allocate(this.room + SLACK);
      this.chunks.push(chunk);
      this.next = changetype<usize>(chunk);
    }
    const kept = spanOf(this.next, length);
    copyBytes(this.next, startOf(bytes), length);
    this.next += length;
    this.room -= length;
    return kept;
  }
}

/** Bytes being put together. */
export class Text {
  readonly list: List<u8> = new List<u8>();

  get bytes(): Span {
    return this.list.bytes;
  }

  get length(): i32 {
    return this.list.length;
  }

  clear(): Text {
    this.list.clear();
    return this;
  }

  add(bytes: Span): Text {
    copyBytes(this.list.extend(lengthOf(bytes)), startOf(bytes), lengthOf(bytes));
    return this;
  }

  addAscii(ascii: string): Text {
    for (let at = 0; at < ascii.length; at++) this.list.push(u8(ascii.charCodeAt(at)));
    return this;
  }

  /** For a number that is not negative. */
  addNumber(value: i32): Text {
    const list = this.list;
    let digits = 1;
    for (let rest = u32(value); rest >= 10; rest /= 10) digits++;
    list.extend(digits);
    for (let at = 1, rest = u32(value); at <= digits; at++, rest /= 10) list[list.length - at] = u8(48 + (rest % 10));
    return this;
  }
}

/** The bytes of a literal. Keep the result in a global, which keeps them alive. */
export function literal(ascii: string): Text {
  return new Text().addAscii(ascii);
}

// How the host hands numbers and bytes to the core, and reads them back.
import { Ints, ints, List } from '../base/list';
import { Span } from '../base/span';

export function newBytes(length: i32, spare: i32): List<u8> {
  const bytes = new List<u8>();
  bytes.reserve(length + spare);
  bytes.length = length;
  return bytes;
}

export function resizeBytes(bytes: List<u8>, length: i32): void {
  bytes.reserve(length);
  bytes.length = length;
}

export function bytesSpan(bytes: List<u8>): Span {
  return bytes.bytes;
}

export function newInts(): Ints {
  return ints();
}

export function resizeInts(list: Ints, length: i32): void {
  list.reserve(length);
  list.length = length;
}

export function intsSpan(list: Ints): Span {
  return list.bytes;
}

export function longsSpan(list: List<u64>): Span {
  return list.bytes;
}

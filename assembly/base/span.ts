/** Bytes that someone else owns: their address in the high half, their length in the low. */
export type Span = u64;

export function spanOf(start: usize, length: i32): Span {
  return (u64(start) << 32) | u64(u32(length));
}

export function startOf(span: Span): usize {
  return usize(span >> 32);
}

export function lengthOf(span: Span): i32 {
  return i32(span);
}

export function byteAt(span: Span, at: i32): i32 {
  return load<u8>(startOf(span) + at);
}

/** Most copies are of a few words, for which `memory.copy` is a costly call out of WASM. The two may not overlap. */
export function copyBytes(to: usize, from: usize, length: usize): void {
  if (length > 64) return memory.copy(to, from, length);
  let at: usize = 0;
  for (; at + 8 < length; at += 8) store<u64>(to + at, load<u64>(from + at));
  if (length >= 8) store<u64>(to + length - 8, load<u64>(from + length - 8));
  else for (; at < length; at++) store<u8>(to + at, load<u8>(from + at));
}

export function sameBytes(a: Span, b: Span): bool {
  const length = lengthOf(a);
  if (length != lengthOf(b)) return false;
  let at = 0;
  for (; at + 8 <= length; at += 8) if (load<u64>(startOf(a) + at) != load<u64>(startOf(b) + at)) return false;
  if (length >= 8) return load<u64>(startOf(a) + length - 8) == load<u64>(startOf(b) + length - 8);
  for (; at < length; at++) if (byteAt(a, at) != byteAt(b, at)) return false;
  return true;
}

export function startsWith(span: Span, ascii: string): bool {
  if (lengthOf(span) < ascii.length) return false;
  for (let at = 0; at < ascii.length; at++) if (byteAt(span, at) != ascii.charCodeAt(at)) return false;
  return true;
}

export function spells(span: Span, ascii: string): bool {
  return lengthOf(span) == ascii.length && startsWith(span, ascii);
}

export function mix(hash: u64, value: u64): u64 {
  const product = (rotl<u64>(hash, 23) ^ value) * 0x9e3779b97f4a7c15 + 0x632be59bd9b4e019;
  return product ^ (product >> 29);
}

/** A quick hash for tables in memory. It is never stored. */
export function hashOf(span: Span): u64 {
  let hash = u64(lengthOf(span));
  let at = startOf(span);
  const end = at + lengthOf(span);
  for (; at + 8 <= end; at += 8) hash = mix(hash, load<u64>(at));
  if (lengthOf(span) >= 8) return mix(hash, load<u64>(end - 8));
  let tail: u64 = 0;
  for (; at < end; at++) tail = (tail << 8) | load<u8>(at);
  return mix(hash, tail);
}

/** The hash that the index and the headers store. */
export function fnv1a(span: Span): u64 {
  let hash: u64 = 0xcbf29ce484222325;
  for (let at = 0; at < lengthOf(span); at++) hash = (hash ^ u64(byteAt(span, at))) * 0x100000001b3;
  return hash;
}

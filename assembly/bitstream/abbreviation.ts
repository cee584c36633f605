// An abbreviation is a run of fields, the first for the record's code. A field is one u64: its encoding in the low
// three bits, and its width or literal value above them.

export const enum Encoding {
  Literal = 0,
  Fixed = 1,
  Vbr = 2,
  Array = 3,
  Char6 = 4,
  Blob = 5,
  /** Not in the format: the only field of a definition that no record may use. */
  Unusable = 7,
}

export const enum StandardId {
  EndBlock = 0,
  EnterBlock = 1,
  DefineAbbreviation = 2,
  Unabbreviated = 3,
  FirstAbbreviation = 4,
}

export function fieldOf(encoding: Encoding, value: u64 = 0): u64 {
  return (value << 3) | u64(encoding);
}

export function encodingOf(field: u64): Encoding {
  return i32(field & 7);
}

export function valueOf(field: u64): u64 {
  return field >> 3;
}

const ALPHABET = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._';
/** One byte for each of the 64 codes. */
export const CHAR6_DECODING = memory.data(64);
for (let code = 0; code < 64; code++) store<u8>(CHAR6_DECODING + code, ALPHABET.charCodeAt(code));

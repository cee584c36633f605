// IGC's container: a table of 24-byte records, then the sections.
import { Limit } from '../abi/limits.js';
import { overLimit } from '../base/sizes.js';
import { fileError } from '../base/diagnostics.js';
import { type ByteSource, read } from '../base/byte-source.js';

const RECORD_BYTES = 24;
const RECORD_WORDS = RECORD_BYTES / 4;
const HIGH_WORD = 2 ** 32;
const ENTRY_ID = -1;

/** A range of the package's file. */
export interface Extent {
  readonly offset: number;
  readonly size: number;
}

/** Where sections of these sizes lie. Bitcode comes in whole words, so none needs padding. */
export function layOut(sizes: readonly number[]): Extent[] {
  let end = RECORD_BYTES * (sizes.length + 1);
  return sizes.map((size) => ({ offset: (end += size) - size, size }));
}

export function writeTable(extents: readonly Extent[]): Buffer {
  const words = new Uint32Array(RECORD_WORDS * (extents.length + 1));
  const tableSize = words.byteLength;
  words.set([ENTRY_ID, 0, 0, 0, tableSize]);
  for (let id = 0, at = RECORD_WORDS; id < extents.length; id++, at += RECORD_WORDS) {
    const { offset, size } = extents[id];
    words[at] = id;
    words[at + 2] = offset - tableSize;
    words[at + 3] = (offset - tableSize) / HIGH_WORD;
    words[at + 4] = size;
  }
  return Buffer.from(words.buffer);
}

export function readTable(file: ByteSource): Extent[] {
  const damaged = (cause: string) => fileError('damaged-package', file.name, `the package is ${cause}`);
  if (file.size < RECORD_BYTES) throw damaged('truncated inside its table');
  const entry = read(file, 0, RECORD_BYTES);
  const tableSize = Number(entry.readBigUInt64LE(16));
  if (tableSize > file.size) throw damaged('truncated inside its table');
  const count = tableSize / RECORD_BYTES - 1;
  if (!Number.isInteger(count) || count < 1 || entry.readBigUInt64LE(8) !== 0n)
    throw damaged('damaged in its first record');
  if (count > Limit.Sections) throw fileError('over-limit', file.name, overLimit(Limit.Sections));
  const words = new Uint32Array(read(file, RECORD_BYTES, count * RECORD_BYTES).buffer);
  const extents: Extent[] = [];
  // IGC's tool leaves the word after each id uninitialised.
  // Every link runs this before V8 has compiled anything, so it calls nothing.
  for (let id = 0, at = 0, end = tableSize; id < count; id++, at += RECORD_WORDS) {
    const offset = tableSize + words[at + 2] + (words[at + 3] && words[at + 3] * HIGH_WORD);
    const size = words[at + 4] + (words[at + 5] && words[at + 5] * HIGH_WORD);
    if (words[at] !== id || offset < end) throw damaged(`damaged in section ${id}'s record`);
    end = offset + size;
    if (end > file.size) throw damaged(`truncated in section ${id}`);
    extents[id] = { offset, size };
  }
  return extents;
}

// IGC's container: a table of 24-byte records, then the sections.
import { Limit } from '../abi/limits.js';
import { overLimit } from '../core/fault.js';
import { fileError } from '../diagnostics.js';
import { type ByteSource, read } from '../input/byte-source.js';

const RECORD_BYTES = 24;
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
  const table = Buffer.alloc(RECORD_BYTES * (extents.length + 1));
  [{ offset: table.length, size: table.length }, ...extents].forEach(({ offset, size }, record) => {
    table.writeInt32LE(record + ENTRY_ID, record * RECORD_BYTES);
    table.writeUIntLE(offset - table.length, record * RECORD_BYTES + 8, 6);
    table.writeUIntLE(size, record * RECORD_BYTES + 16, 6);
  });
  return table;
}

function readNumber(bytes: DataView, at: number): number {
  return bytes.getUint32(at, true) + bytes.getUint32(at + 4, true) * 2 ** 32;
}

export function readTable(file: ByteSource): Extent[] {
  const damaged = (cause: string) => fileError('damaged-package', file.name, `the package is ${cause}`);
  const viewAt = (offset: number, size: number) => new DataView(read(file, offset, size).buffer);
  const entry = viewAt(0, RECORD_BYTES);
  const tableSize = entry.byteLength === RECORD_BYTES ? readNumber(entry, 16) : Infinity;
  if (tableSize > file.size) throw damaged('truncated inside its table');
  const count = tableSize / RECORD_BYTES - 1;
  if (!Number.isInteger(count) || count < 1 || readNumber(entry, 8) !== 0) throw damaged('damaged in its first record');
  if (count > Limit.Sections) throw fileError('over-limit', file.name, overLimit(Limit.Sections));
  const table = viewAt(RECORD_BYTES, count * RECORD_BYTES);
  let end = tableSize;
  return Array.from({ length: count }, (_, id) => {
    const offset = tableSize + readNumber(table, id * RECORD_BYTES + 8);
    const size = readNumber(table, id * RECORD_BYTES + 16);
    if (readNumber(table, id * RECORD_BYTES) !== id || offset < end) throw damaged(`damaged in section ${id}'s record`);
    end = offset + size;
    if (end > file.size) throw damaged(`truncated in section ${id}`);
    return { offset, size };
  });
}

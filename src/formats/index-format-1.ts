// The index that bifpack 0.1 wrote: fixed parts under one checksum.
import { Table } from '../abi/symbols.js';
import { type ByteSource, read } from '../base/byte-source.js';
import { crc32 } from './deflate.js';
import { parseFacts } from './facts.js';
import { damagedIndex, idOf, type Index } from './package-index.js';

/** The package's id, the facts, the sections' checksums and the names, and then the tables that it had. */
const PART_COUNT = 4 + Table.Hints;

export function readFormat1(index: ByteSource, checksum: number, sectionCount: number): Index {
  const body = read(index);
  if (crc32(body) !== checksum) throw damagedIndex(index, 'fails its checksum');
  let offset = 4 * (PART_COUNT + 1);
  if (body.length < offset || body.readUInt32LE(0) !== PART_COUNT) throw damagedIndex(index, 'has a damaged directory');
  const [id, json, checksums, text, ...tables] = Array.from({ length: PART_COUNT }, (_, part) => {
    const start = offset;
    const length = body.readUInt32LE(4 * (part + 1));
    offset += Math.ceil(length / 4) * 4;
    if (offset > body.length) throw damagedIndex(index, 'has a damaged directory');
    return body.subarray(start, start + length);
  });
  const facts = parseFacts(json);
  if (!facts || checksums.length !== 4 * sectionCount) throw damagedIndex(index, 'does not describe these sections');
  const numbers = tables.map((table) => new Int32Array(table.buffer, table.byteOffset, table.length >> 2));
  return {
    version: 1,
    id: id.toString('hex'),
    facts,
    checksums: new Uint32Array(checksums.buffer, checksums.byteOffset, sectionCount),
    catalog: { tables: numbers, text },
    checkOptionalParts() {},
    computeId: () => idOf([json, checksums, text, ...tables]),
  };
}

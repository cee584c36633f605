// The index that follows the last section. docs/formats.md describes its bytes.
import { crc32 } from 'node:zlib';
import { Table, View } from '../abi/symbols.js';
import type { Target } from '../base/target.js';
import { fileError } from '../base/diagnostics.js';
import { type ByteSource, read } from '../base/byte-source.js';

export const FORMAT_VERSION = 1;
const MAGIC = 'BIFINDEX';
const ID_BYTES = 8;
/** The index's size, its checksum, the version and the magic number. */
const FOOTER_BYTES = 20;
/** The package's id, the facts, the sections' checksums and the names come before the tables. */
const LEADING_PARTS = 4;

/** What is known of a package beyond its symbols. */
export interface Facts {
  readonly producers: readonly string[];
  /** Those of the two entry sections. */
  readonly targets: { readonly 32: Target; readonly 64: Target };
  readonly hasSizeModule: { readonly 32: boolean; readonly 64: boolean };
  readonly strategy?: string;
}

/** A catalog's tables, in the order of `Table`, and its names. */
export interface StoredCatalog {
  readonly tables: readonly Int32Array[];
  readonly text: Buffer;
}

export interface Index {
  /** Sixteen hexadecimal digits that change whenever anything in the package does. */
  readonly id: string;
  readonly facts: Facts;
  readonly checksums: Uint32Array;
  readonly catalog: StoredCatalog;
}

/** @param views for each module, those that it serves */
export function factsOf(modules: readonly (Target & { readonly producer: string })[], views: readonly View[]): Facts {
  const targetFor = (view: View) => {
    const { triple, dataLayout } = modules[Math.max(0, views.indexOf(view))];
    return { triple, dataLayout };
  };
  return {
    producers: [...new Set(modules.map(({ producer }) => producer))],
    targets: { 32: targetFor(View.Narrow), 64: targetFor(View.Wide) },
    hasSizeModule: { 32: views.includes(View.Narrow), 64: views.includes(View.Wide) },
  };
}

function bytesOf(numbers: Int32Array | Uint32Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

export function idOf(parts: readonly Uint8Array[]): string {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, ID_BYTES * 2);
}

export function writeIndex({ facts, checksums, catalog }: Omit<Index, 'id'>): { id: string; pieces: Uint8Array[] } {
  const content = [
    Buffer.from(JSON.stringify(facts)),
    bytesOf(checksums),
    catalog.text,
    ...catalog.tables.map(bytesOf),
  ];
  const id = idOf(content);
  const parts = [Buffer.from(id, 'hex'), ...content];
  const directory = bytesOf(Uint32Array.of(parts.length, ...parts.map((part) => part.length)));
  const padded = [directory, ...parts].flatMap((part) => [part, new Uint8Array(-part.length & 3)]);
  const pieces = padded.filter((piece) => piece.length > 0);
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const checksum = pieces.reduce((sum, piece) => crc32(piece, sum), 0);
  return { id, pieces: [...pieces, bytesOf(Uint32Array.of(size, checksum, FORMAT_VERSION)), Buffer.from(MAGIC)] };
}

function parseFacts(json: Buffer): Facts | undefined {
  try {
    const facts = JSON.parse(json.toString()) as Facts;
    const texts = [
      ...facts.producers,
      ...[facts.targets[32], facts.targets[64]].flatMap((to) => [to.triple, to.dataLayout]),
    ];
    const isSound = [...texts, facts.strategy ?? ''].every((text) => typeof text === 'string');
    return isSound && Array.isArray(facts.producers) && facts.hasSizeModule ? facts : undefined;
  } catch {
    return undefined;
  }
}

/** Returns nothing for a package that ends with its last section, as IGC's own do. */
export function readIndex(file: ByteSource, sectionsEnd: number, sectionCount: number): Index | undefined {
  const damaged = (cause: string) => fileError('damaged-package', file.name, `the package's index ${cause}`);
  if (file.size - sectionsEnd < 4) return undefined;
  const footer = read(file, Math.max(sectionsEnd, file.size - FOOTER_BYTES));
  if (footer.toString('latin1', 12) !== MAGIC) throw damaged('is truncated or damaged');
  const version = footer.readUInt32LE(8);
  if (version !== FORMAT_VERSION) {
    throw fileError(
      'newer-package',
      file.name,
      `the package has format ${version}, and this bifpack reads ${FORMAT_VERSION}`,
    );
  }
  if (sectionsEnd + footer.readUInt32LE(0) + FOOTER_BYTES !== file.size) throw damaged('has the wrong size');
  const body = read(file, sectionsEnd, footer.readUInt32LE(0));
  if (crc32(body) !== footer.readUInt32LE(4)) throw damaged('fails its checksum');

  const partCount = LEADING_PARTS + Table.Count;
  let offset = 4 * (partCount + 1);
  if (body.length < offset || body.readUInt32LE(0) !== partCount) throw damaged('has a damaged directory');
  const [id, json, checksums, text, ...tables] = Array.from({ length: partCount }, (_, part) => {
    const start = offset;
    const length = body.readUInt32LE(4 * (part + 1));
    offset += Math.ceil(length / 4) * 4;
    if (offset > body.length) throw damaged('has a damaged directory');
    return body.subarray(start, start + length);
  });
  const facts = parseFacts(json);
  if (!facts || checksums.length !== 4 * sectionCount) throw damaged('does not describe these sections');
  const numbers = tables.map((table) => new Int32Array(table.buffer, table.byteOffset, table.length >> 2));
  return {
    id: id.toString('hex'),
    facts,
    checksums: new Uint32Array(checksums.buffer, checksums.byteOffset, sectionCount),
    catalog: { tables: numbers, text },
  };
}

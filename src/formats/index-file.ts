// The index that follows the last section. docs/formats.md describes its bytes.
import { INDEX_MAGIC, IndexFrame, Table, TABLE_TAGS } from '../abi/symbols.js';
import { type ByteSource, read, slice } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import type { Extent } from './container.js';
import { crc32, GREATEST_GROWTH, WINDOW_BYTES } from './deflate.js';
import { parseFacts } from './facts.js';
import { readFormat1 } from './index-format-1.js';
import { PartReader, type StoredPage, writeParts } from './index-parts.js';
import { type CatalogPages, type Compression, damagedIndex, idOf, type Index } from './package-index.js';

export const TAGS = { facts: 'FACT', checksums: 'SUMS', lengths: 'LENS', preset: 'DICT', sizes: 'SIZE' } as const;

export interface IndexContent extends Pick<Index, 'facts' | 'checksums'> {
  readonly catalog: CatalogPages;
  readonly compression?: Compression & {
    /** Returns the page itself where deflating is not worth it. */
    shrink(page: Uint8Array): Uint8Array;
  };
}

export interface WrittenIndex {
  readonly id: string;
  readonly pieces: Uint8Array[];
  readonly size: number;
  /** From the start of the index. */
  readonly presetOffset: number | undefined;
}

function bytesOf(numbers: Int32Array | Uint32Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

export function writeIndex({ facts, checksums, catalog, compression }: IndexContent): WrittenIndex {
  const asItIs = (bytes: Uint8Array) => [{ bytes, size: bytes.length }];
  const parts = new Map<string, StoredPage[]>([
    [TAGS.facts, asItIs(Buffer.from(JSON.stringify(facts)))],
    [TAGS.lengths, asItIs(bytesOf(catalog.lengths))],
    [TAGS.checksums, asItIs(bytesOf(checksums))],
  ]);
  if (compression)
    parts.set(TAGS.sizes, asItIs(bytesOf(compression.sizes))).set(TAGS.preset, asItIs(compression.preset));
  const stored = (page: Uint8Array) => ({ bytes: compression?.shrink(page) ?? page, size: page.length });
  catalog.parts.forEach((pages, part) => parts.set(TABLE_TAGS[part], pages.map(stored)));
  const { bytes, directoryBytes, starts } = writeParts(parts);
  const id = idOf([bytes.subarray(IndexFrame.IdBytes)]);
  bytes.write(id, 'hex');
  const footer = Uint32Array.of(bytes.length, crc32(bytes.subarray(0, directoryBytes)), IndexFrame.Version);
  const pieces = [bytes, bytesOf(footer), Buffer.from(INDEX_MAGIC)];
  return { id, pieces, size: bytes.length + IndexFrame.FooterBytes, presetOffset: starts.get(TAGS.preset) };
}

function readFormat2(index: ByteSource, checksum: number, start: number, sections: readonly Extent[]): Index {
  const parts = new PartReader(index, checksum, [...Object.values(TAGS), ...TABLE_TAGS]);
  const wrong = () => damagedIndex(index, 'does not describe these sections');
  const numbersIn = (tag: string, count: number) => {
    const bytes = parts.page(tag);
    if (bytes.length !== 4 * count) throw wrong();
    return new Uint32Array(bytes.buffer);
  };
  const facts = parseFacts(parts.page(TAGS.facts));
  const checksums = numbersIn(TAGS.checksums, sections.length);
  const lengths = numbersIn(TAGS.lengths, Table.Count + 1);
  const compression = parts.has(TAGS.preset)
    ? {
        preset: parts.page(TAGS.preset),
        presetExtent: { ...parts.extentOf(TAGS.preset), offset: start + parts.extentOf(TAGS.preset).offset },
        sizes: numbersIn(TAGS.sizes, sections.length),
      }
    : undefined;
  // Only now, so that none of the above can be deflated.
  parts.preset = compression?.preset;
  // An entry takes a byte at least, so no file can ask for much more memory than it fills.
  const entries = lengths.reduce((sum, length) => sum + length);
  if (!facts || entries > Math.min(index.size * (compression ? GREATEST_GROWTH : 1), 2 ** 30)) throw wrong();
  if (compression && compression.preset.length > WINDOW_BYTES) throw wrong();
  return {
    version: IndexFrame.Version,
    id: parts.id,
    facts,
    checksums,
    compression,
    catalog: {
      lengths: new Int32Array(lengths.buffer),
      page: (part, page) => parts.page(TABLE_TAGS[part], page),
      inOneRead: (work) => parts.inOneRead(work),
    },
    checkOptionalParts: () => parts.checkUnknownParts(),
    computeId: () => idOf([read(index, IndexFrame.IdBytes)]),
  };
}

/** Returns nothing for a package that ends with its last section, as IGC's own do. */
export function readIndex(file: ByteSource, sections: readonly Extent[]): Index | undefined {
  const last = sections[sections.length - 1];
  const start = last.offset + last.size;
  if (file.size - start < 4) return undefined;
  const footer = read(file, Math.max(start, file.size - IndexFrame.FooterBytes));
  if (footer.toString('latin1', 12) !== INDEX_MAGIC) throw damagedIndex(file, 'is truncated or damaged');
  const [size, checksum, version] = [0, 4, 8].map((at) => footer.readUInt32LE(at));
  if (version < 1 || version > IndexFrame.Version) {
    const cause = `the package has format ${version}, and this bifpack reads 1 and ${IndexFrame.Version}`;
    throw fileError('newer-package', file.name, cause);
  }
  if (start + size + IndexFrame.FooterBytes !== file.size) throw damagedIndex(file, 'has the wrong size');
  const index = slice(file, start, size);
  return version === 1 ? readFormat1(index, checksum, sections.length) : readFormat2(index, checksum, start, sections);
}

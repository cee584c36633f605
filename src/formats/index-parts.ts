// The frame of an index: tagged parts, each of pages that are read and checked one at a time.
import { IndexFrame } from '../abi/symbols.js';
import { type ByteSource, read, sourceOfBytes } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import type { Extent } from './container.js';
import { crc32, inflate } from './deflate.js';
import { damagedIndex } from './package-index.js';

/** A page as it is stored. It is deflated if `size` is not its length. */
export interface StoredPage {
  readonly bytes: Uint8Array;
  readonly size: number;
}

export interface Frame {
  /** Its first bytes, which are left for the id, are zeros. */
  readonly bytes: Buffer;
  readonly directoryBytes: number;
  /** Where each part starts. */
  readonly starts: ReadonlyMap<string, number>;
}

export function writeParts(parts: ReadonlyMap<string, readonly StoredPage[]>): Frame {
  const pages = [...parts.values()].flat();
  const directoryBytes = IndexFrame.HeadBytes + IndexFrame.EntryBytes * parts.size;
  let end = directoryBytes + 4 * IndexFrame.RecordWords * pages.length;
  const bytes = Buffer.alloc(pages.reduce((sum, page) => sum + page.bytes.length, end));
  const records = new Uint32Array(
    bytes.buffer,
    bytes.byteOffset + directoryBytes,
    IndexFrame.RecordWords * pages.length,
  );
  const starts = new Map<string, number>();
  let word = 0;
  bytes.writeUInt32LE(parts.size, IndexFrame.IdBytes);
  for (const [tag, part] of parts) {
    const entry = IndexFrame.HeadBytes + IndexFrame.EntryBytes * starts.size;
    bytes.write(tag, entry, 'latin1');
    bytes.writeUInt32LE(part.length, entry + 4);
    starts.set(tag, end);
    for (const page of part) {
      bytes.set(page.bytes, end);
      records[word++] = end += page.bytes.length;
      records[word++] = page.size;
      records[word++] = crc32(page.bytes, page.size);
    }
  }
  return { bytes, directoryBytes, starts };
}

export class PartReader {
  readonly id: string;
  /** Without one, no page may be deflated. */
  preset: Uint8Array | undefined;
  readonly #parts = new Map<string, { first: number; count: number }>();
  readonly #records: Uint32Array;
  readonly #pagesStart: number;

  /** @param known the tags that the caller understands */
  constructor(
    private source: ByteSource,
    checksum: number,
    private readonly known: readonly string[],
  ) {
    const head = read(source, 0, IndexFrame.HeadBytes + IndexFrame.EntryBytes * IndexFrame.MostParts);
    const end =
      IndexFrame.HeadBytes +
      IndexFrame.EntryBytes * (head.length < IndexFrame.HeadBytes ? 0 : head.readUInt32LE(IndexFrame.IdBytes));
    if (end > head.length) throw damagedIndex(source, 'has a damaged directory');
    if (crc32(head.subarray(0, end)) !== checksum) throw damagedIndex(source, 'fails its checksum');
    this.id = head.toString('hex', 0, IndexFrame.IdBytes);
    let pageCount = 0;
    for (let at = IndexFrame.HeadBytes; at < end; at += IndexFrame.EntryBytes) {
      const [tag, count] = [head.toString('latin1', at, at + 4), head.readUInt32LE(at + 4)];
      if (this.#parts.has(tag)) throw damagedIndex(source, 'has a damaged directory');
      if (!known.includes(tag) && !/^[a-z]/.test(tag))
        throw fileError(
          'newer-package',
          source.name,
          `the package needs a newer bifpack, for its part ${printable(tag)}`,
        );
      this.#parts.set(tag, { first: pageCount, count });
      pageCount += count;
    }
    this.#pagesStart = end + 4 * IndexFrame.RecordWords * pageCount;
    if (this.#pagesStart > source.size) throw damagedIndex(source, 'has a damaged directory');
    this.#records = new Uint32Array(read(source, end, this.#pagesStart - end).buffer);
  }

  has(tag: string): boolean {
    return this.#parts.has(tag);
  }

  /** Within the index. */
  extentOf(tag: string, page = 0): Extent {
    const record = this.#recordOf(tag, page);
    const offset = record === 0 ? this.#pagesStart : this.#records[record - IndexFrame.RecordWords];
    const end = this.#records[record];
    if (offset > end || end > this.source.size) throw this.#damaged('is damaged', tag, page);
    return { offset, size: end - offset };
  }

  page(tag: string, page = 0): Buffer {
    const record = this.#recordOf(tag, page);
    const extent = this.extentOf(tag, page);
    const stored = read(this.source, extent.offset, extent.size);
    const size = this.#records[record + 1];
    if (crc32(stored, size) !== this.#records[record + 2]) throw this.#damaged('fails its checksum', tag, page);
    const bytes = size === stored.length ? stored : this.preset && inflate(stored, size, this.preset);
    if (!bytes) throw this.#damaged('cannot be inflated', tag, page);
    return bytes;
  }

  inOneRead<T>(work: () => T): T {
    const { source } = this;
    this.source = sourceOfBytes(source.name, read(source));
    try {
      return work();
    } finally {
      this.source = source;
    }
  }

  checkUnknownParts(): void {
    for (const [tag, { count }] of this.#parts) {
      for (let page = 0; page < count && !this.known.includes(tag); page++) this.page(tag, page);
    }
  }

  #recordOf(tag: string, page: number): number {
    const part = this.#parts.get(tag);
    if (!part || page >= part.count) throw damagedIndex(this.source, `lacks page ${page} of ${tag}`);
    return IndexFrame.RecordWords * (part.first + page);
  }

  #damaged(cause: string, tag: string, page: number): Error {
    return damagedIndex(this.source, `${cause} in page ${page} of ${printable(tag)}`);
  }
}

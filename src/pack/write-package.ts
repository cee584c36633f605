import { crc32 } from 'node:zlib';
import type { Placement } from '../core/exports.js';
import { IndexTables } from '../core/catalog.js';
import type { HeaderSubject } from '../header/subject.js';
import { layOut, writeTable } from '../formats/container.js';
import { writeIndex } from '../formats/index-file.js';
import type { ScannedLibrary } from '../core/scanned-library.js';

/** Where sections wait for the table that must come before them. */
export interface SectionStore extends Iterable<Uint8Array> {
  clear(): void;
  /** Must copy the bytes. */
  add(bytes: Uint8Array): void;
}

export interface WriteOptions {
  /** Default: memory. */
  readonly store?: SectionStore | undefined;
  readonly strategy: string;
  readonly discardValueNames: boolean;
  /** Called before each few sections, and once more at the end. It may throw to stop the work. */
  readonly onSection?: ((done: number, total: number) => void) | undefined;
}

/** Its catalog lasts until the core next collects. */
export interface WrittenPackage extends HeaderSubject {
  /** The file, in pieces. */
  readonly pieces: Iterable<Uint8Array>;
  readonly size: number;
}

export function writePackage(library: ScannedLibrary, placement: Placement, options: WriteOptions): WrittenPackage {
  const { core } = library;
  const count = core.wasm.sectionCountOf(placement);
  const packer = core.keep(core.wasm.newPacker(placement, !options.discardValueNames));
  // A collection costs in proportion to the library, and each section leaves some garbage.
  const collectEvery = Math.max(1024, library.symbolCount >> 5);
  const { store } = options;
  store?.clear();
  const batches: Buffer[] = [];
  const sizes: number[] = [];
  const checksums = new Uint32Array(count);
  for (let collectAt = 0; sizes.length < count;) {
    options.onSection?.(sizes.length, count);
    if (sizes.length >= collectAt) {
      core.collect();
      collectAt = sizes.length + collectEvery;
    }
    const written = core.wasm.writeBatch(packer);
    const batchSizes = core.ints(core.wasm.batchSizes(packer));
    const batch = core.borrow(written);
    let end = 0;
    for (const size of batchSizes) {
      checksums[sizes.push(size) - 1] = crc32(
        new Uint8Array(batch.buffer, batch.byteOffset + (end += size) - size, size),
      );
    }
    if (store) store.add(batch);
    else batches.push(Buffer.from(batch));
  }
  options.onSection?.(count, count);
  core.collect();
  core.release(packer);

  const catalog = core.wasm.packedCatalog(packer);
  const tables = IndexTables.read(core, catalog);
  const extents = layOut(sizes);
  const index = writeIndex({ facts: { ...library.facts, strategy: options.strategy }, checksums, tables });
  const pieces = {
    *[Symbol.iterator]() {
      yield writeTable(extents);
      yield* store ?? batches;
      yield* index.pieces;
    },
  };
  const last = extents[count - 1];
  const size = index.pieces.reduce((sum, piece) => sum + piece.length, last.offset + last.size);
  return { core, catalog, tables, extents, id: index.id, pieces, size };
}

import { crc32 } from 'node:zlib';
import type { Placement } from '../core/exports.js';
import { IndexTables } from '../core/index-tables.js';
import type { HeaderSubject } from '../header/subject.js';
import { layOut, writeTable } from './container.js';
import { writeIndex } from './index-file.js';
import type { ScannedLibrary } from './scanned-library.js';

export interface WriteOptions {
  readonly strategy: string;
  readonly discardValueNames: boolean;
  /** Called before each few sections, and once more at the end. It may throw to stop the work. */
  readonly onSection?: ((done: number, total: number) => void) | undefined;
}

/** Its catalog lasts until the core next collects. */
export interface WrittenPackage extends HeaderSubject {
  /** The file, in pieces. */
  readonly pieces: readonly Uint8Array[];
  readonly size: number;
}

export function writePackage(library: ScannedLibrary, placement: Placement, options: WriteOptions): WrittenPackage {
  const { core } = library;
  const count = core.wasm.sectionCountOf(placement);
  const packer = core.keep(core.wasm.newPacker(placement, !options.discardValueNames));
  // A collection costs in proportion to the library, and each section leaves some garbage.
  const collectEvery = Math.max(512, library.symbolCount >> 5);
  const batches: Buffer[] = [];
  const sizes: number[] = [];
  const checksums = new Uint32Array(count);
  for (let collectAt = 0; sizes.length < count;) {
    options.onSection?.(sizes.length, count);
    if (sizes.length >= collectAt) {
      core.collect();
      collectAt = sizes.length + collectEvery;
    }
    const batch = core.bytes(core.wasm.writeBatch(packer));
    let end = 0;
    for (const size of core.ints(core.wasm.batchSizes(packer))) {
      checksums[sizes.push(size) - 1] = crc32(
        new Uint8Array(batch.buffer, batch.byteOffset + (end += size) - size, size),
      );
    }
    batches.push(batch);
  }
  options.onSection?.(count, count);
  core.release(packer);

  const catalog = core.wasm.packedCatalog(packer);
  const tables = IndexTables.read(core, catalog);
  const extents = layOut(sizes);
  const index = writeIndex({ facts: { ...library.facts, strategy: options.strategy }, checksums, tables });
  const pieces = [writeTable(extents), ...batches, ...index.pieces];
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return { core, catalog, tables, extents, id: index.id, pieces, size };
}

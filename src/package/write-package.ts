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
  /** Called before each section, and once more at the end. It may throw to stop the work. */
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
  const collectEvery = Math.max(256, library.symbolCount >> 6);
  const sections: Buffer[] = [];
  for (let id = 0; id < count; id++) {
    options.onSection?.(id, count);
    if (id % collectEvery === 0) core.collect();
    sections.push(core.bytes(core.wasm.writeNextSection(packer)));
  }
  options.onSection?.(count, count);
  core.release(packer);

  const catalog = core.wasm.packedCatalog(packer);
  const tables = IndexTables.read(core, catalog);
  const extents = layOut(sections.map((section) => section.length));
  const checksums = Uint32Array.from(sections, (section) => crc32(section));
  const index = writeIndex({ facts: { ...library.facts, strategy: options.strategy }, checksums, tables });
  const pieces = [writeTable(extents), ...sections, ...index.pieces];
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return { core, catalog, tables, extents, id: index.id, pieces, size };
}

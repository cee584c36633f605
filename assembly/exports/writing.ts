import { Loader } from '../../src/abi/symbols';
import { Ints, ints, List } from '../base/list';
import { Span, spanOf } from '../base/span';
import { ALIGNED_BODIES, DENSE_BODIES } from '../bitcode/copy/bodies';
import { Deflater } from '../deflate/deflater';
import { Catalog } from '../graph/catalog';
import { Batches } from '../package/batches';
import { Packer } from '../package/packer';
import { Placement } from '../partition/placement';

/** Bytes that the host sees without a copy, until its next call. */
type Borrowed = Span;

class Packing {
  batches!: Batches;
  batchCount: i32 = 0;
  sectionCount: i32 = 0;
  /** Whole once every batch is noted. */
  catalog!: Catalog;
}

export function startPacking(placement: Placement, discardValueNames: bool, compress: bool, loader: Loader): Packing {
  const packer = new Packer(placement, discardValueNames, compress ? ALIGNED_BODIES : DENSE_BODIES, loader);
  const batches = new Batches(packer);
  return { batches, batchCount: batches.count, sectionCount: placement.sectionCount, catalog: packer.catalog };
}

/** Returns the preset. */
export function compressBatches(batches: Batches): List<u8> {
  return batches.compress().preset;
}

/** Only then may the batches be written in any order. */
export function settleUnits(batches: Batches): void {
  batches.packer.settleUnits();
}

export function writeBatch(batches: Batches, batch: i32): Borrowed {
  return batches.write(batch).bytes;
}

class SectionSizes {
  sizes!: Ints;
  /** Once deflated. */
  storedSizes!: Ints;
}

export function noteBatch(batches: Batches, notes: Ints): SectionSizes {
  const noted: SectionSizes = { sizes: ints(), storedSizes: ints() };
  batches.note(notes, noted.sizes, noted.storedSizes);
  return noted;
}

export function sizesOfSections(placement: Placement, discardValueNames: bool, loader: Loader, sections: Ints): Ints {
  const packer = new Packer(placement, discardValueNames, DENSE_BODIES, loader);
  const sizes = ints();
  for (let at = 0; at < sections.length; at++) sizes.push(packer.trySection(sections[at]).length);
  return sizes;
}

class Deflation {
  deflater: Deflater;

  constructor(
    preset: List<u8>,
    readonly bytes: List<u8>,
    readonly offsets: Ints,
  ) {
    this.deflater = new Deflater(preset);
  }
}

/** @param offsets where each piece of the bytes starts, and where the last ends */
export function startDeflating(preset: List<u8>, bytes: List<u8>, offsets: Ints): Deflation {
  return new Deflation(preset, bytes, offsets);
}

export function deflatePiece(deflation: Deflation, piece: i32): Borrowed {
  const start = deflation.offsets[piece];
  return deflation.deflater.deflate(spanOf(deflation.bytes.data + start, deflation.offsets[piece + 1] - start)).bytes;
}

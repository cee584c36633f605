import { crc32, deflate } from '../formats/deflate.js';
import { choosePreset, sampledSections, sampleOf } from './preset.js';
import { assemble, type WrittenPackage } from './write-package.js';

/** Inflating a page costs a reader more than this share of its bytes would. */
const LEAST_SAVING = 1 / 4;

/** Each section lasts until the next is asked for. */
function* sectionsOf({ sections: pieces, extents }: WrittenPackage): Generator<[id: number, bytes: Uint8Array]> {
  let [id, filled] = [0, 0];
  const section = Buffer.allocUnsafe(extents.reduce((most, { size }) => Math.max(most, size), 0));
  for (const piece of pieces) {
    for (let at = 0; at < piece.length;) {
      const share = piece.subarray(at, at + extents[id].size - filled);
      section.set(share, filled);
      at += share.length;
      filled += share.length;
      if (filled < extents[id].size) break;
      yield [id++, section.subarray(0, filled)];
      filled = 0;
    }
  }
}

/**
 * The same sections and index, each deflated on its own against one preset.
 * @param onSection may throw to stop the work
 */
export function compressPackage(plain: WrittenPackage, onSection?: () => void): WrittenPackage {
  const sizes = plain.extents.map(({ size }) => size);
  const isSampled = sampledSections(sizes);
  const samples: Buffer[] = [];
  for (const [id, bytes] of sectionsOf(plain)) if (isSampled(id)) samples.push(sampleOf(bytes));
  const preset = choosePreset(samples, plain.size);

  const sections = Array.from(sectionsOf(plain), ([, bytes]) => {
    onSection?.();
    return deflate(bytes, preset);
  });
  const shrink = (page: Uint8Array) => {
    const stream = deflate(page, preset);
    return stream.length < page.length * (1 - LEAST_SAVING) ? stream : page;
  };
  const index = {
    ...plain.index,
    checksums: Uint32Array.from(sections, (stream) => crc32(stream)),
    compression: { preset, sizes: Uint32Array.from(sizes), shrink },
  };
  const storedSizes = sections.map(({ length }) => length);
  return { ...plain, ...assemble(sections, storedSizes, index) };
}

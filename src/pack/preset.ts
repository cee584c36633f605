// Chooses the preset dictionary that a package's sections are deflated against: the stretches that most of them share.
import { WINDOW_BYTES } from '../formats/deflate.js';

const SAMPLE_BYTES = 1 << 21;
/** A preset costs its own size, which a small package would not win back. */
const SHARE_OF_SECTIONS = 1 / 16;
const STRETCH_BYTES = 256;
const HASH_BITS = 20;

/** The sections to learn from, which are spread evenly over the package. */
export function sampledSections(sizes: readonly number[]): (id: number) => boolean {
  const useful = sizes.reduce((sum, size) => sum + Math.min(size, WINDOW_BYTES), 0);
  const step = Math.ceil(useful / SAMPLE_BYTES);
  return (id) => id % step === 0;
}

/** A copy of the part of a section from which deflate can reach the preset. */
export const sampleOf = (section: Uint8Array) => Buffer.from(section.subarray(0, WINDOW_BYTES));

/** Hashes the eight bytes at each position, and counts for each hash the further samples that have it. */
function countRepeats(samples: readonly Buffer[], text: Buffer) {
  const hashes = new Uint32Array(text.length);
  const repeats = new Uint32Array(1 << HASH_BITS);
  const lastSeenIn = new Int32Array(1 << HASH_BITS).fill(-1);
  let start = 0;
  samples.forEach(({ length }, sample) => {
    for (let at = start; at < Math.min(start + length, text.length - 7); at++) {
      const mixed = Math.imul(text.readInt32LE(at), 0x9e3779b1) ^ text.readInt32LE(at + 4);
      const hash = (hashes[at] = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> (32 - HASH_BITS));
      if (lastSeenIn[hash] !== sample && lastSeenIn[hash] >= 0) repeats[hash]++;
      lastSeenIn[hash] = sample;
    }
    start += length;
  });
  return { hashes, repeats };
}

/** The stretch whose distinct hashes have the most repeats. `held` is all zeros, before and after. */
function bestStretch(hashes: Uint32Array, repeats: Uint32Array, held: Uint16Array) {
  const best = { start: 0, score: 0 };
  for (let at = 0, score = 0; at < hashes.length + STRETCH_BYTES; at++) {
    const left = at - STRETCH_BYTES;
    if (left >= 0 && --held[hashes[left]] === 0) score -= repeats[hashes[left]];
    if (at < hashes.length && held[hashes[at]]++ === 0) score += repeats[hashes[at]];
    if (score > best.score) Object.assign(best, { start: Math.max(0, left + 1), score });
  }
  return best;
}

/** Takes the best stretch from each of many equal shares of the samples. What one has taken counts for no other. */
export function choosePreset(samples: readonly Buffer[], sectionBytes: number): Buffer {
  const text = Buffer.concat(samples);
  const { hashes, repeats } = countRepeats(samples, text);
  const held = new Uint16Array(repeats.length);
  const count = Math.ceil(Math.min(WINDOW_BYTES, sectionBytes * SHARE_OF_SECTIONS) / STRETCH_BYTES);
  const stretches = Array.from({ length: count }, (_, share) => {
    const [from, to] = [share, share + 1].map((bound) => Math.floor((bound * text.length) / count));
    const { start, score } = bestStretch(hashes.subarray(from, to), repeats, held);
    for (const hash of hashes.subarray(from + start, from + start + STRETCH_BYTES)) repeats[hash] = 0;
    return { score, bytes: text.subarray(from + start, from + start + STRETCH_BYTES) };
  });
  // The end of the preset is the cheapest to refer to, and the last to leave the window.
  const useful = stretches.filter(({ score }) => score > 0).sort((a, b) => a.score - b.score);
  return Buffer.concat(useful.map(({ bytes }) => bytes));
}

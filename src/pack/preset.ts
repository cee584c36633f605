// Chooses the preset dictionary that a package's sections are deflated against: the stretches that most of them share.
import { WINDOW_BYTES } from '../formats/deflate.js';

const SAMPLE_BYTES = 1 << 21;
/** A preset costs its own size, which a small package would not win back. */
const SHARE_OF_SECTIONS = 1 / 16;
const STRETCH_BYTES = 256;
const STRETCH_SPACING = 64;
const HASH_BITS = 20;
/** Each round takes the stretches that are worth this share of what the last round asked. */
const EASING = 0.9;

/** The sections to learn from, which are spread evenly over the package. */
export function sampledSections(sizes: readonly number[]): (id: number) => boolean {
  const useful = sizes.reduce((sum, size) => sum + Math.min(size, WINDOW_BYTES), 0);
  const step = Math.ceil(useful / SAMPLE_BYTES);
  return (id) => id % step === 0;
}

/** A copy of the part of a section from which deflate can reach the preset. */
export const sampleOf = (section: Uint8Array) => Buffer.from(section.subarray(0, WINDOW_BYTES));

/** Hashes the four bytes at each position, and counts for each hash the further samples that have it. */
function countRepeats(samples: readonly Buffer[], text: Buffer) {
  const hashes = new Uint32Array(text.length);
  const repeats = new Uint32Array(1 << HASH_BITS);
  const lastSeenIn = new Int32Array(1 << HASH_BITS).fill(-1);
  let start = 0;
  samples.forEach(({ length }, sample) => {
    for (let at = start; at < Math.min(start + length, text.length - 3); at++) {
      const hash = (hashes[at] = Math.imul(text.readInt32LE(at), 0x9e3779b1) >>> (32 - HASH_BITS));
      if (lastSeenIn[hash] !== sample && lastSeenIn[hash] >= 0) repeats[hash]++;
      lastSeenIn[hash] = sample;
    }
    start += length;
  });
  return { hashes, repeats };
}

/** Takes the stretches whose hashes have the most repeats, the best first. What one has taken counts for no other. */
export function choosePreset(samples: readonly Buffer[], sectionBytes: number): Buffer {
  const text = Buffer.concat(samples);
  const { hashes, repeats } = countRepeats(samples, text);
  const countedIn = new Uint32Array(repeats.length);
  let counting = 0;
  const worthOf = (start: number) => {
    let worth = 0;
    counting++;
    for (let at = start, end = Math.min(start + STRETCH_BYTES, hashes.length); at < end; at++) {
      if (countedIn[hashes[at]] !== counting) worth += repeats[hashes[at]];
      countedIn[hashes[at]] = counting;
    }
    return worth;
  };
  const candidates = Array.from({ length: Math.ceil(text.length / STRETCH_SPACING) }, (_, at) => at * STRETCH_SPACING);
  // A stretch only loses worth, so it is counted again only when its old figure would do.
  const worths = candidates.map(worthOf);
  const room = Math.min(WINDOW_BYTES, sectionBytes * SHARE_OF_SECTIONS) / STRETCH_BYTES;
  const taken: Buffer[] = [];
  for (let asked = worths.reduce((most, worth) => Math.max(most, worth), 0); asked >= 1; asked *= EASING) {
    for (let at = 0; at < candidates.length && taken.length < room; at++) {
      const start = candidates[at];
      if (worths[at] < asked || (worths[at] = worthOf(start)) < asked) continue;
      taken.push(text.subarray(start, start + STRETCH_BYTES));
      for (const hash of hashes.subarray(start, start + STRETCH_BYTES)) repeats[hash] = 0;
    }
  }
  // The end of the preset is the cheapest to refer to, and the last to leave the window.
  return Buffer.concat(taken.reverse());
}

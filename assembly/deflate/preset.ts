// Chooses the preset dictionary that a package's sections are deflated against: the stretches that most of them share.
import { NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { WINDOW } from './deflater';

/** A preset costs its own size, which a small package would not win back. */
const SHARE_OF_SECTIONS = 1.0 / 16;
const STRETCH_BYTES = 256;
const STRETCH_SPACING = 64;
const MOST_HASH_BITS = 18;
/** Each round takes the stretches that are worth this share of what the last round asked. */
const EASING = 0.9;

export class PresetChooser {
  /** The samples, end to end. */
  private text: List<u8> = new List<u8>();
  private ends: Ints = ints();
  private hashShift: i32 = 0;
  /** By hash: the samples that have it, after the first. */
  private repeats: List<u16> = new List<u16>();
  /** By position: how many bytes lie between it and the last with its hash, up to a stretch's. */
  private gaps: List<u8> = new List<u8>();

  /** Takes the part of a section from which deflate can reach the preset. */
  addSample(section: List<u8>): void {
    this.text.append(section, 0, min(section.length, WINDOW));
    this.ends.push(this.text.length);
  }

  /** Takes the stretches whose hashes have the most repeats, the best first. What one has taken counts for no other. */
  choose(sectionBytes: f64): List<u8> {
    this.countRepeats();
    // A stretch only loses worth, so it is counted again only when its old figure would do.
    const worths = ints();
    let highest = 0;
    for (let start = 0; start < this.gaps.length; start += STRETCH_SPACING) {
      worths.push(this.worthOf(start));
      highest = max(highest, worths.last);
    }
    const room = min<f64>(WINDOW, sectionBytes * SHARE_OF_SECTIONS) / STRETCH_BYTES;
    const taken = ints();
    for (let asked = f64(highest); asked >= 1; asked *= EASING) {
      for (let at = 0; at < worths.length && f64(taken.length) < room; at++) {
        const start = at * STRETCH_SPACING;
        if (f64(worths[at]) < asked) continue;
        worths[at] = this.worthOf(start);
        if (f64(worths[at]) < asked) continue;
        taken.push(start);
        for (let next = start; next < this.endOf(start); next++) this.repeats[this.hashAt(next)] = 0;
      }
    }
    // The end of the preset is the cheapest to refer to, and the last to leave the window.
    const preset = new List<u8>();
    while (taken.length > 0) {
      const start = taken.pop();
      preset.append(this.text, start, this.endOf(start));
    }
    return preset;
  }

  private countRepeats(): void {
    const text = this.text;
    const bits = min(34 - clz(text.length), MOST_HASH_BITS);
    const lastSeenAt = ints(1 << bits, NONE);
    this.repeats.grow(1 << bits, 0);
    this.hashShift = 32 - bits;
    this.gaps.reserve(text.length);
    for (let at = 0, sample = 0, sampleStart = 0; at + 4 <= text.length; at++) {
      while (at >= this.ends[sample]) sampleStart = this.ends[sample++];
      const hash = this.hashAt(at);
      const last = lastSeenAt[hash];
      this.repeats[hash] += u16(u32(last) < u32(sampleStart));
      this.gaps.push(u8(min(u32(at - last - 1) | u32(last >> 31), STRETCH_BYTES - 1)));
      lastSeenAt[hash] = at;
    }
  }

  /** Of four bytes. */
  @inline private hashAt(at: i32): i32 {
    return i32((load<u32>(this.text.data + at) * 0x9e3779b1) >> this.hashShift);
  }

  @inline private endOf(start: i32): i32 {
    return min(start + STRETCH_BYTES, this.gaps.length);
  }

  /** Each hash counts once. */
  private worthOf(start: i32): i32 {
    const gaps = this.gaps;
    const repeats = this.repeats;
    let worth = 0;
    for (let at = start, end = this.endOf(start); at < end; at++)
      worth += i32(repeats[this.hashAt(at)]) * i32(i32(gaps[at]) >= at - start);
    return worth;
  }
}

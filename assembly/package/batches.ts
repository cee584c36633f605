// Sections are written a few at a time. A batch depends on no other, so any snapshot of the core can write it.
import { Ints, ints, List } from '../base/list';
import { Deflater, WINDOW } from '../deflate/deflater';
import { PresetChooser } from '../deflate/preset';
import { Packer } from './packer';

const BATCH_BYTES = 1 << 17;
/** About what a section costs, in size and in time, before it holds anything. */
const EMPTY_SECTION_BYTES = 2048;
/** What a preset is learnt from. */
const SAMPLE_BYTES = 1 << 21;

export class Batches {
  deflater: Deflater | null = null;
  /** The first section of each, and then their count. */
  private starts: Ints = ints(1, 0);
  private bytes: List<u8> = new List<u8>();
  private notes: Ints = ints();
  /** In this snapshot, since it last collected garbage. */
  private written: i32 = 0;

  constructor(readonly packer: Packer) {
    const count = packer.placement.sectionCount;
    for (let id = 0, bytes: i64 = 0; id < count; id++) {
      bytes += this.estimatedBytesOf(id);
      if (bytes < BATCH_BYTES && id + 1 < count) continue;
      this.starts.push(id + 1);
      bytes = 0;
    }
  }

  get count(): i32 {
    return this.starts.length - 1;
  }

  /** Has the sections deflated, against a preset that is learnt from some that are spread evenly over the package. */
  compress(): Deflater {
    const count = this.packer.placement.sectionCount;
    let reachable: i64 = 0;
    for (let id = 0; id < count; id++) reachable += min<i64>(this.estimatedBytesOf(id), WINDOW);
    const step = i32(reachable / SAMPLE_BYTES) + 1;
    const chooser = new PresetChooser();
    let sampled: f64 = 0;
    for (let id = 0; id < count; id += step) {
      const section = this.packer.trySection(id);
      chooser.addSample(section);
      sampled += section.length;
    }
    return (this.deflater = new Deflater(chooser.choose(sampled * step)));
  }

  /**
   * Returns the batch's sections end to end, then words of notes for `note`, then the count of those. Only this object
   * outlives the call, and the caller must have kept it.
   */
  write(batch: i32): List<u8> {
    const notes = this.notes;
    const deflater = this.deflater;
    const first = this.starts[batch];
    const end = this.starts[batch + 1];
    // A collection costs in proportion to the library, and each section leaves some garbage.
    if (this.written >= max(1024, this.packer.placement.graph.count >> 5)) {
      __collect();
      this.written = 0;
    }
    this.written += end - first;
    let bytes = this.bytes;
    bytes.clear();
    notes.clear();
    for (let id = first; id < end; id++) {
      const section = this.packer.writeSection(id, notes);
      const stored = deflater ? deflater.deflate(section.bytes) : section;
      notes.push(section.length);
      notes.push(stored.length);
      // A section on its own may be too large to have twice.
      if (end - first == 1) bytes = stored;
      else bytes.append(stored);
    }
    notes.push(notes.length);
    memory.copy(bytes.extend(notes.length << 2), notes.data, notes.length << 2);
    return bytes;
  }

  /** Takes each batch's notes, in order, and adds its sections' sizes to the two lists. */
  note(notes: Ints, sizes: Ints, storedSizes: Ints): void {
    for (let at = 0; at < notes.length;) {
      at = this.packer.noteSection(notes, at);
      sizes.push(notes[at++]);
      storedSizes.push(notes[at++]);
    }
  }

  private estimatedBytesOf(section: i32): i64 {
    const definitions = this.packer.placement.definitions;
    const sizes = this.packer.placement.graph.sizes;
    let bytes: i64 = EMPTY_SECTION_BYTES;
    for (let at = definitions.start(section); at < definitions.end(section); at++)
      bytes += sizes[definitions.items[at]];
    return bytes;
  }
}

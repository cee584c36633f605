import type { Planner, SectionBatch, SectionOptions } from '../core/planner.js';
import { layOut, writeTable } from '../formats/container.js';
import { crc32 } from '../formats/deflate.js';
import { type IndexContent, writeIndex } from '../formats/index-file.js';
import type { HeaderSubject } from '../header/c-text.js';
import { type Split, type SplitOptions, splitWithinLimit } from '../strategy/built-in.js';
import { type Choice, type ResolvedWorkload, splitByCustom } from '../strategy/choice.js';

/** Where sections wait for the table that must come before them. */
export interface SectionStore extends Iterable<Uint8Array> {
  clear(): void;
  /** Must copy the bytes. */
  add(bytes: Uint8Array): void;
}

export interface WriteOptions extends SectionOptions {
  /** Default: memory. */
  readonly store?: SectionStore | undefined;
}

export interface WrittenPackage extends HeaderSubject, Split {
  /** The file, in pieces. */
  readonly pieces: Iterable<Uint8Array>;
  readonly size: number;
  /** The sections alone, in pieces that may end anywhere. */
  readonly sections: Iterable<Uint8Array>;
  readonly index: IndexContent;
}

/** Puts the table before the sections, and the index after them. */
export function assemble(sections: Iterable<Uint8Array>, sizes: readonly number[], index: IndexContent) {
  const extents = layOut(sizes);
  const last = extents[extents.length - 1];
  const indexStart = last.offset + last.size;
  const { id, size, presetOffset = 0, ...written } = writeIndex(index);
  const pieces = {
    *[Symbol.iterator]() {
      yield writeTable(extents);
      yield* sections;
      yield* written.pieces;
    },
  };
  const compression = index.compression && {
    sizes: index.compression.sizes,
    presetExtent: { offset: indexStart + presetOffset, size: index.compression.preset.length },
  };
  return { extents, id, pieces, size: indexStart + size, sections, index, compression };
}

export function writePackage(planner: Planner, split: Split, options: WriteOptions = {}): WrittenPackage {
  const { store } = options;
  const batches: Buffer[] = [];
  const sizes: number[] = [];
  const checksums: number[] = [];
  const take = ({ bytes, sizes: batchSizes }: SectionBatch) => {
    let start = bytes.byteOffset;
    for (const size of batchSizes) {
      sizes.push(size);
      checksums.push(crc32(new Uint8Array(bytes.buffer, start, size)));
      start += size;
    }
    if (store) store.add(bytes);
    else batches.push(Buffer.from(bytes));
  };
  store?.clear();
  const catalog = planner.write(split.plan, take, options);
  const facts = { ...planner.library.facts, strategy: split.label };
  const index = { facts, checksums: Uint32Array.from(checksums), catalog: catalog.pages() };
  return { ...split, catalog, ...assemble(store ?? batches, sizes, index) };
}

/** Splits by a built-in strategy or a user's, and writes the package. */
export function splitAndWrite(
  planner: Planner,
  { strategy, split }: { readonly strategy: Choice; readonly split: SplitOptions },
  workload: ResolvedWorkload,
  write = (chosen: Split) => writePackage(planner, chosen),
): WrittenPackage {
  return typeof strategy === 'string'
    ? splitWithinLimit(planner, strategy, split, workload, write)
    : write(splitByCustom(planner, strategy, workload));
}

import { deflateEach } from '../core/deflater.js';
import type { Planner } from '../core/planner.js';
import type { SectionBatch, SectionOptions } from '../core/section-writer.js';
import { layOut, writeTable } from '../formats/container.js';
import { crc32 } from '../formats/deflate.js';
import { type IndexContent, writeIndex } from '../formats/index-file.js';
import type { HeaderSubject } from '../header/c-text.js';
import { type Split, type SplitOptions, splitWithinLimit } from '../strategy/built-in.js';
import { type Choice, type ResolvedWorkload, splitByCustom } from '../strategy/choice.js';

/** Where sections wait for the table that must come before them. */
export interface SectionStore extends Iterable<Uint8Array> {
  clear(): void;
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
}

/** Puts the table before the sections, and the index after them. */
function assemble(sections: Iterable<Uint8Array>, sizes: readonly number[], index: IndexContent) {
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
  return { extents, id, pieces, size: indexStart + size, compression };
}

/** Inflating a page costs a reader more than this share of its bytes would. */
const LEAST_SAVING = 1 / 4;

function shrinkerOf(pages: readonly Uint8Array[], preset: Uint8Array) {
  const streams = new Map(deflateEach(pages, preset).map((stream, at) => [pages[at], stream]));
  return (page: Uint8Array) => {
    const stream = streams.get(page) ?? page;
    return stream.length < page.length * (1 - LEAST_SAVING) ? stream : page;
  };
}

export function writePackage(planner: Planner, split: Split, options: WriteOptions = {}): WrittenPackage {
  const { store } = options;
  const batches: Buffer[] = [];
  const [sizes, storedSizes, checksums]: number[][] = [[], [], []];
  const take = (batch: SectionBatch) => {
    const { bytes } = batch;
    let start = bytes.byteOffset;
    for (const size of batch.storedSizes) {
      storedSizes.push(size);
      checksums.push(crc32(new Uint8Array(bytes.buffer, start, size)));
      start += size;
    }
    sizes.push(...batch.sizes);
    if (store) store.add(bytes);
    else batches.push(bytes);
  };
  store?.clear();
  const { catalog, preset } = planner.write(split.plan, take, options);
  const pages = catalog.pages();
  const index = {
    facts: { ...planner.library.facts, strategy: split.label },
    checksums: Uint32Array.from(checksums),
    catalog: pages,
    ...(preset && {
      compression: { preset, sizes: Uint32Array.from(sizes), shrink: shrinkerOf(pages.parts.flat(), preset) },
    }),
  };
  return { ...split, catalog, ...assemble(store ?? batches, storedSizes, index) };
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

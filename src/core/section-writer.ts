import { type Loader, NONE } from '../abi/symbols.js';
import { Catalog } from './catalog.js';
import type { Core } from './core.js';
import type { SectionSizes } from './exports.generated.js';
import type { Handle } from './heap.js';

export interface SectionOptions {
  /** Called before each few sections, and once more at the end. It may throw to stop the work. */
  readonly onSection?: ((done: number, total: number) => void) | undefined;
  readonly compress?: boolean;
}

/** A few sections, end to end. */
export interface SectionBatch extends SectionSizes {
  readonly bytes: Buffer;
}

export interface WrittenSections {
  readonly catalog: Catalog;
  /** If they are deflated. */
  readonly preset: Buffer | undefined;
}

/** See `Batches.write`. */
function splitBatch(result: Buffer): { bytes: Buffer; notes: Int32Array } {
  const end = result.length - 4;
  const start = end - 4 * result.readInt32LE(end);
  return {
    bytes: result.subarray(0, start),
    notes: new Int32Array(new Uint8Array(result.subarray(start, end)).buffer),
  };
}

/** Hands over the sections in order. */
export function writeSections(
  core: Core,
  placement: Handle<'Placement'>,
  take: (batch: SectionBatch) => void,
  options: SectionOptions & { readonly discardValueNames: boolean; readonly loader: Loader },
): WrittenSections {
  const { discardValueNames, loader, compress = false, onSection: report } = options;
  const packing = core.call.startPacking(placement, discardValueNames, compress, loader);
  const { batches, batchCount, sectionCount, catalog } = packing;
  let preset;
  let done = 0;
  core.keep(batches);
  try {
    report?.(done, sectionCount);
    if (compress) preset = core.call.compressBatches(batches);
    if (core.wouldSpread(batchCount)) core.call.settleUnits(batches);
    core.collect();
    for (const result of core.runTasks('writeBatch', batches, batchCount)) {
      const { bytes, notes } = splitBatch(result);
      const noted = core.call.noteBatch(batches, notes);
      take({ bytes, ...noted });
      report?.((done += noted.sizes.length), sectionCount);
    }
    core.collect();
  } finally {
    core.release(batches);
  }
  // The core's copy is garbage from here on, so a header that is asked for after a collection loads it again.
  const { collections } = core;
  const stored = core.call.storeCatalog(catalog);
  const reload = () => core.call.loadCatalog(stored.tables, stored.text, NONE, sectionCount);
  return { catalog: new Catalog(core, () => (core.collections === collections ? catalog : reload()), stored), preset };
}

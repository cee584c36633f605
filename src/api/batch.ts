import type { BatchOptions, BatchPreview, BatchResult, JobSource } from '../commands/batch/types.js';
import { workingFolder } from '../files/locate.js';

/** Says what a batch would pack and why. It writes nothing, and reports no progress. */
export function batch(config: JobSource, options: BatchOptions & { readonly dryRun: true }): Promise<BatchPreview>;
/**
 * Packs many libraries in worker threads, and skips those that are up to date. A job that fails is reported in the
 * result; the promise is rejected only for an abort, or if nothing may run.
 */
export function batch(config: JobSource, options?: BatchOptions): Promise<BatchResult>;
export async function batch(config: JobSource, options: BatchOptions = {}): Promise<BatchResult | BatchPreview> {
  const cwd = workingFolder();
  return (await import('../commands/batch/run.js')).runBatch(config, options, cwd);
}

import type { ViewOptions } from '../base/target.js';
import { threadBudget } from '../core/threads.js';
import type { ForKernel } from '../commands/deps.js';
import type { ExtractOptions } from '../commands/extract.js';
import type { ListingOptions, MapOptions } from '../commands/inspect.js';
import type { LinkOptions, Package } from '../commands/package.js';
import { READ_OPTIONS } from '../commands/shared/command.js';
import type { CallOf } from '../commands/tasks.js';
import type { Input, ReadOptions } from '../files/input.js';
import { checkOptions } from '../options/check.js';
import type { Grouping } from '../query/listing.js';
import { copyCall, SHARED_PACKAGES } from '../workers/call.js';
import type { Pool } from '../workers/pool.js';
import { splitOptions } from '../workers/task-options.js';

/** What every call of an `AsyncPackage` takes beside its own options. */
export interface Abortable {
  /** Rejects this call with the signal's reason, whether it is waiting or running. */
  readonly signal?: AbortSignal;
}

export interface AsyncPackageOptions extends ReadOptions {
  /** The most worker threads. Default: one for each core, up to 4. */
  readonly workers?: number;
  /** The most calls that may wait for a worker; one more is rejected with `queue-full`. Default: 4096. */
  readonly maxQueue?: number;
  /** Stops the opening. It has no effect on a package that is open. */
  readonly signal?: AbortSignal;
}

/** A `Package` that lives in worker threads. Arguments are copied before a call returns. */
export interface AsyncPackage {
  readonly name: string;
  readonly sectionCount: number;
  inspect(options?: ViewOptions & Abortable): Promise<ReturnType<Package['inspect']>>;
  symbols(pattern?: string, options?: ListingOptions & Abortable): Promise<ReturnType<Package['symbols']>>;
  groups(by: Grouping, pattern?: string, options?: ListingOptions & Abortable): Promise<ReturnType<Package['groups']>>;
  map(options?: MapOptions & Abortable): Promise<string>;
  deps(
    names: string | readonly string[] | ForKernel,
    options?: ViewOptions & Abortable,
  ): Promise<ReturnType<Package['deps']>>;
  why(
    from: string | ForKernel,
    to: string | number,
    options?: ViewOptions & Abortable,
  ): Promise<ReturnType<Package['why']>>;
  diff(newer: AsyncPackage, options?: ViewOptions & Abortable): Promise<ReturnType<Package['diff']>>;
  verify(options?: Parameters<Package['verify']>[0] & Abortable): Promise<ReturnType<Package['verify']>>;
  section(id: number, options?: Abortable): Promise<Uint8Array>;
  extract(options: ExtractOptions & Abortable): Promise<ReturnType<Package['extract']>>;
  link(
    kernel: Input,
    options?: Omit<LinkOptions, 'libraries'> & Abortable & { readonly libraries?: readonly (AsyncPackage | Input)[] },
  ): Promise<ReturnType<Package['link']>>;
  /** Rejects every later call, waits for those already made, and ends the workers. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** Each worker scans the sections that it uses for itself, so more of them cost memory. */
const MOST_WORKERS_UNASKED = 4;
const POOL_OPTIONS = {
  workers: { kind: 'count' },
  maxQueue: { kind: 'count', least: 0, default: 4096 },
  ...READ_OPTIONS,
} as const;
const callOf: CallOf = copyCall;

let lastId = 0;
/** A package that is dropped without `close` must not leave threads behind. */
const forgotten = new FinalizationRegistry<Pool>((pool) => void pool.close());

/**
 * Opens what `openPackage` opens, for a service: the event loop stays free, and a pool of workers keeps the package
 * open. The source is read or copied once, so it may change afterwards.
 */
export async function openPackageAsync(source: Input, options: AsyncPackageOptions = {}): Promise<AsyncPackage> {
  const { signal, rest } = splitOptions(options);
  const {
    llvmAs,
    maxQueue,
    workers = Math.min(threadBudget(), MOST_WORKERS_UNASKED),
  } = checkOptions(POOL_OPTIONS, rest);
  const sharing = callOf('share', source, { llvmAs });
  const pool = new (await import('../workers/pool.js')).Pool({ workers, maxQueue });
  const { name, bytes, sectionCount } = await pool.run(sharing, { signal }).catch(async (error: unknown) => {
    await pool.close();
    throw error;
  });
  const isClosed = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  let closing: Promise<void> | undefined;

  async function ask<Result>(method: keyof Package, values: unknown[], given: Abortable = {}): Promise<Result> {
    const { signal, rest } = splitOptions(given);
    return pool.run(callOf('ask', opened, method, ...values, rest), { signal }) as Promise<Result>;
  }

  const close = () => {
    SHARED_PACKAGES.set(opened, null);
    return (closing ??= pool.close().then(() => void Atomics.store(isClosed, 0, 1)));
  };
  const opened: AsyncPackage = {
    name,
    sectionCount,
    inspect: (options) => ask('inspect', [], options),
    symbols: (pattern, options) => ask('symbols', [pattern], options),
    groups: (by, pattern, options) => ask('groups', [by, pattern], options),
    map: (options) => ask('map', [], options),
    deps: (names, options) => ask('deps', [names], options),
    why: (from, to, options) => ask('why', [from, to], options),
    diff: (newer, options) => ask('diff', [newer], options),
    verify: (options) => ask('verify', [], options),
    section: (id, options) => ask('section', [id], options),
    extract: (options) => ask('extract', [], options),
    link: (kernel, options) => ask('link', [kernel], options),
    close,
    [Symbol.asyncDispose]: close,
  };
  SHARED_PACKAGES.set(opened, { id: ++lastId, name, bytes, isClosed });
  forgotten.register(opened, pool);
  return opened;
}

import { availableParallelism } from 'node:os';
import { usageError } from '../base/diagnostics.js';
import { checkCount, checkOptionNames } from '../base/options.js';
import type { Input, ReadOptions } from '../files/input.js';
import type { LinkOptions } from '../jobs/link.js';
import type { ExtractOptions, Package, ViewOptions } from '../jobs/package.js';
import { callOf, SHARED_PACKAGES } from '../workers/call.js';
import type { Pool } from '../workers/pool.js';
import { checkSignal } from '../workers/task-options.js';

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
  symbols(pattern?: string, options?: ViewOptions & Abortable): Promise<ReturnType<Package['symbols']>>;
  deps(names: string | readonly string[], options?: ViewOptions & Abortable): Promise<ReturnType<Package['deps']>>;
  why(from: string, to: string | number, options?: ViewOptions & Abortable): Promise<ReturnType<Package['why']>>;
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
const DEFAULT_QUEUE = 4096;

let lastId = 0;
/** A package that is dropped without `close` must not leave threads behind. */
const forgotten = new FinalizationRegistry<Pool>((pool) => void pool.close());

/**
 * Opens what `openPackage` opens, for a service: the event loop stays free, and a pool of workers keeps the package
 * open. The source is read or copied once, so it may change afterwards.
 */
export async function openPackageAsync(source: Input, options: AsyncPackageOptions = {}): Promise<AsyncPackage> {
  checkOptionNames(options, { workers: true, maxQueue: true, signal: true, llvmAs: 'string' });
  const { signal, llvmAs, maxQueue = DEFAULT_QUEUE } = options;
  const workers = checkCount(
    'the number of workers',
    options.workers ?? Math.min(availableParallelism(), MOST_WORKERS_UNASKED),
  );
  if (maxQueue !== 0) checkCount('the length of the queue', maxQueue);
  checkSignal(signal);
  const sharing = callOf('share', source, { llvmAs });
  const pool = new (await import('../workers/pool.js')).Pool({ workers, maxQueue });
  const { name, bytes, sectionCount } = await pool.run(sharing, { signal }).catch(async (error: unknown) => {
    await pool.close();
    throw error;
  });
  const isClosed = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  let closing: Promise<void> | undefined;

  async function ask<Result>(method: keyof Package, values: unknown[], given: Abortable = {}): Promise<Result> {
    if (typeof given !== 'object' || given === null) throw usageError('the options must be an object');
    const { signal, ...rest } = given;
    checkSignal(signal);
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

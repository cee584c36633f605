import { instantiateSync } from '@assemblyscript/loader';
import { Fault } from '../abi/faults.js';
import { NONE } from '../abi/symbols.js';
import { readCore } from '../built.js';
import { BifpackError } from '../base/diagnostics.js';
import type { ByteSource } from '../base/byte-source.js';
import { decodeName, encodeName } from '../base/names.js';
import type { Bytes, CoreExports, Handle, Ints, Longs, Rows, Source, Span } from './exports.js';
import { errorOf } from './fault.js';

/** The core reads a few bytes past the end of a bit stream. */
const PADDING = 32;
const REFUSED_MEMORY = /Out of memory|allocation failed|could not allocate/;

interface Runtime {
  readonly memory: WebAssembly.Memory;
  __pin(handle: number): number;
  __unpin(handle: number): void;
  __collect(): void;
}

export interface ScanOptions {
  readonly stripsDebug?: boolean;
  /** Whether `!igc_bif` attachments are hidden. */
  readonly dropsMarks?: boolean;
}

let compiled: WebAssembly.Module | undefined;

export function compiledCore(): WebAssembly.Module {
  return (compiled ??= new WebAssembly.Module(readCore()));
}

/** Spares a worker the compilation. */
export function adoptCompiledCore(module: WebAssembly.Module): void {
  compiled = module;
}

/**
 * One instance of the WASM core. Its objects live until `collect`, which frees all that no kept handle reaches.
 * Whatever is read out of it is a copy, since the memory may move at the next call.
 */
export class Core {
  readonly wasm: CoreExports;
  readonly #runtime: Runtime;
  readonly #files = new Map<number, string>();
  #nextFile = 0;

  constructor() {
    const raise = (
      fault: Fault,
      first: number,
      second: number,
      file: number,
      block: number,
      symbol: Span,
      by: Span,
    ) => {
      const nameOfFile = (id: number) => this.#files.get(id);
      const place = { file: nameOfFile(file), block, symbol: this.text(symbol), producer: this.text(by) };
      throw errorOf({ fault, first, second, nameOfFile, ...place });
    };
    const { exports } = this.guard(() => instantiateSync(compiledCore(), { fault: { raise } }));
    this.wasm = exports as unknown as CoreExports;
    this.#runtime = exports as unknown as Runtime;
  }

  /** Runs calls into the core. The allocator has no way but a trap to say that memory has run out. */
  guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof RangeError && REFUSED_MEMORY.test(error.message)) {
        const hint = 'under `ulimit -v`, run Node with --disable-wasm-trap-handler';
        throw new BifpackError('out-of-memory', `out of memory: the system gives no more (${hint})`);
      }
      if (!(error instanceof WebAssembly.RuntimeError) || error.message !== 'unreachable') throw error;
      const nowhere = { first: 0, second: 0, block: NONE, file: undefined, symbol: '', producer: '' };
      throw errorOf({ fault: Fault.OutOfMemory, nameOfFile: () => undefined, ...nowhere });
    }
  }

  keep<T extends Handle>(handle: T): T {
    this.#runtime.__pin(handle);
    return handle;
  }

  release(handle: Handle): void {
    this.#runtime.__unpin(handle);
  }

  /** @param spared handles that are not kept, but must outlive this collection */
  collect(...spared: Handle[]): void {
    for (const handle of spared) this.keep(handle);
    this.#runtime.__collect();
    for (const handle of spared) this.release(handle);
  }

  get memoryBytes(): number {
    return this.#runtime.memory.buffer.byteLength;
  }

  /** Gives a file a number for faults to report. */
  addFile(name: string): number {
    this.#files.set(this.#nextFile, name);
    return this.#nextFile++;
  }

  fileOf(source: Source): string {
    return this.#files.get(this.wasm.fileIdOf(source)) ?? '';
  }

  forget(source: Source): void {
    this.#files.delete(this.wasm.fileIdOf(source));
  }

  /** Reads a bare bit stream straight into the core, and scans its module. */
  scan(bitcode: ByteSource, { stripsDebug = false, dropsMarks = false }: ScanOptions = {}): Source {
    const file = this.wasm.newBytes(bitcode.size, PADDING);
    bitcode.readInto(this.#view(this.wasm.bytesSpan(file)), 0);
    return this.wasm.openSource(file, this.addFile(bitcode.name), stripsDebug, dropsMarks);
  }

  text(span: Span): string {
    return decodeName(this.#view(span));
  }

  ascii(list: Bytes): string {
    return this.borrow(list).toString('latin1');
  }

  texts(spans: Longs): string[] {
    return Array.from(this.longs(spans), (span) => this.text(span));
  }

  /** Not a copy: it lasts until the next call into the core. */
  borrow(list: Bytes): Buffer {
    return this.#view(this.wasm.bytesSpan(list));
  }

  bytes(list: Bytes): Buffer {
    return Buffer.from(this.borrow(list));
  }

  ints(list: Ints): Int32Array {
    return new Int32Array(this.#copy(this.wasm.intsSpan(list)));
  }

  rows(rows: Rows): number[][] {
    const [offsets, items] = [this.ints(this.wasm.rowOffsets(rows)), this.ints(this.wasm.rowItems(rows))];
    return Array.from(offsets.subarray(1), (end, row) => Array.from(items.subarray(offsets[row], end)));
  }

  longs(list: Longs): BigUint64Array {
    return new BigUint64Array(this.#copy(this.wasm.longsSpan(list)));
  }

  setBytes(list: Bytes, bytes: Uint8Array): Bytes {
    this.wasm.resizeBytes(list, bytes.length);
    this.#view(this.wasm.bytesSpan(list)).set(bytes);
    return list;
  }

  setInts(list: Ints, values: ArrayLike<number>): Ints {
    this.wasm.resizeInts(list, values.length);
    const view = this.#view(this.wasm.intsSpan(list));
    new Int32Array(view.buffer, view.byteOffset, values.length).set(values);
    return list;
  }

  newInts(values: ArrayLike<number>): Ints {
    return this.setInts(this.wasm.newInts(), values);
  }

  newName(name: string): Bytes {
    return this.setBytes(this.wasm.newBytes(0, 0), encodeName(name));
  }

  #view(span: Span): Buffer {
    const start = Number(BigInt.asUintN(32, span >> 32n));
    return Buffer.from(this.#runtime.memory.buffer, start, Number(BigInt.asUintN(32, span)));
  }

  #copy(span: Span): ArrayBuffer {
    return new Uint8Array(this.#view(span)).buffer;
  }
}

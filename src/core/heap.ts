import { type ByteSource, sourceOfBytes } from '../base/byte-source.js';
import { decodeName, encodeName } from '../base/names.js';

/** The address of an object in the core's memory. */
export type Handle<Class extends string = string> = number & { readonly class: Class };
export type Bytes = string | Uint8Array | ByteSource;
export type RawExports = Readonly<Record<string, (...values: (number | bigint | boolean)[]) => unknown>>;

/** Those of `assembly/exports/lists.ts`. */
export interface HeapExports {
  /** Spelled out, since a user's types may lack `WebAssembly`. */
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): number };
  newList(length: number, bytesEach: number, spare: number): number;
  listSpan(list: number, bytesEach: number): bigint;
  newRows(offsets: number, items: number): number;
}

/** The core reads a few bytes past the end of a bit stream. */
const PADDING = 32;

// A span is an address in the high half and a length in the low.
const startOf = (span: bigint) => Number(BigInt.asUintN(32, span >> 32n));
const lengthOf = (span: bigint) => Number(BigInt.asUintN(32, span));

/** Copies values into and out of the core's memory, for the generated bindings. That memory may move at any call. */
export class Heap {
  #fields = new DataView<ArrayBufferLike>(new ArrayBuffer(0));

  constructor(private readonly wasm: HeapExports) {}

  readonly u8 = (record: number, offset: number) => this.#data.getUint8((record >>> 0) + offset);
  readonly i32 = (record: number, offset: number) => this.#data.getInt32((record >>> 0) + offset, true);
  readonly u64 = (record: number, offset: number) => this.#data.getBigUint64((record >>> 0) + offset, true);
  readonly f64 = (record: number, offset: number) => this.#data.getFloat64((record >>> 0) + offset, true);

  readonly text = (span: bigint) => decodeName(this.view(span));
  readonly bytes = (list: number) => Buffer.from(this.#entries(list, 1));
  readonly ints = (list: number) => new Int32Array(...this.#extent(list, 4)).slice();
  readonly longs = (list: number) => new BigUint64Array(...this.#extent(list, 8)).slice();
  readonly texts = (list: number) => [...new BigUint64Array(...this.#extent(list, 8))].map(this.text);
  /** An `Array` of objects has the address of its entries at 4, and their count at 12. */
  readonly array = (array: number) => [
    ...new Int32Array(this.wasm.memory.buffer, this.i32(array, 4) >>> 0, this.i32(array, 12)),
  ];

  view(span: bigint): Buffer {
    return Buffer.from(this.wasm.memory.buffer, startOf(span), lengthOf(span));
  }

  rows(rows: number): Int32Array[] {
    const [offsets, items] = [this.ints(this.i32(rows, 0)), this.ints(this.i32(rows, 4))];
    return Array.from(offsets.subarray(1), (end, row) => items.subarray(offsets[row], end));
  }

  /** A file is read straight into the core. */
  newBytes(given: Bytes): number {
    const bytes = typeof given === 'string' ? encodeName(given) : given;
    const source = bytes instanceof Uint8Array ? sourceOfBytes('', bytes) : bytes;
    const list = this.wasm.newList(source.size, 1, PADDING);
    source.readInto(this.#entries(list, 1), 0);
    return list;
  }

  newInts(values: ArrayLike<number>): number {
    const list = this.wasm.newList(values.length, 4, 0);
    new Int32Array(...this.#extent(list, 4)).set(values);
    return list;
  }

  newTexts(texts: readonly string[]): number {
    const spans = BigInt64Array.from(texts, (text) => this.wasm.listSpan(this.newBytes(text), 1));
    const list = this.wasm.newList(spans.length, 8, 0);
    this.#entries(list, 8).set(new Uint8Array(spans.buffer));
    return list;
  }

  newRows(rows: readonly Iterable<number>[]): number {
    const [offsets, items]: number[][] = [[0], []];
    for (const row of rows) {
      for (const item of row) items.push(item);
      offsets.push(items.length);
    }
    return this.wasm.newRows(this.newInts(offsets), this.newInts(items));
  }

  get #data(): DataView {
    const { buffer } = this.wasm.memory;
    return this.#fields.buffer === buffer ? this.#fields : (this.#fields = new DataView(buffer));
  }

  /** What makes a typed array that views the list. */
  #extent(list: number, bytesEach: number): [ArrayBuffer, number, number] {
    const span = this.wasm.listSpan(list, bytesEach);
    return [this.wasm.memory.buffer, startOf(span), lengthOf(span) / bytesEach];
  }

  #entries(list: number, bytesEach: number): Buffer {
    return this.view(this.wasm.listSpan(list, bytesEach));
  }
}

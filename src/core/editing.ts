// The door to `assembly/edit/`: a module's tables as listings of records, which can be read, added to and replaced.
import type { Block, GlobalKind, Space } from '../abi/bitcode.js';
import { Listing, Listable, Words } from '../abi/editing.js';
import { NONE } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import { NAMED_TYPES, type TypeRecord } from '../base/type-text.js';
import { Core, type Source } from './core.js';
import type { Handle } from './heap.js';

/** An absolute id. A value has its type's id where that is known, and otherwise -1. */
export class Reference {
  constructor(
    readonly space: Space,
    readonly id: number,
    readonly type = -1,
  ) {}
}

/** An operand that refers to nothing. It is a `number` if it fits 32 bits. */
export type Plain = number | bigint;

export interface ListedRecord {
  readonly block: Block;
  readonly code: number;
  readonly operands: readonly (Plain | Reference)[];
}

export function plainOf(value: bigint): Plain {
  return value >> 32n === 0n ? Number(value) : value;
}

function parseListing(listing: Int32Array): ListedRecord[] {
  const records: ListedRecord[] = [];
  for (let at = 0; at < listing.length;) {
    const operands: (Plain | Reference)[] = [];
    records.push({ block: listing[at], code: listing[at + 1], operands });
    let left = listing[at + 2];
    for (at += Listing.HeaderSize; left > 0; left--, at += Listing.OperandSize) {
      const [space, low, high] = [listing[at], listing[at + 1], listing[at + 2]];
      if (space !== Listing.Plain) operands.push(new Reference(space, low, high));
      else operands.push(high === 0 ? low >>> 0 : (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0));
    }
  }
  return records;
}

export function formatListing(records: readonly ListedRecord[]): number[] {
  const listing: number[] = [];
  for (const { block, code, operands } of records) {
    listing.push(block, code, operands.length);
    for (const operand of operands) {
      if (operand instanceof Reference) listing.push(operand.space, operand.id, operand.type);
      else if (typeof operand === 'number') listing.push(Listing.Plain, operand, Math.floor(operand / 2 ** 32));
      else listing.push(Listing.Plain, Number(BigInt.asUintN(32, operand)), Number(operand >> 32n));
    }
  }
  return listing;
}

/** Starting a core takes longer than reading a kernel does, so small modules share one until it has grown this large. */
const SHARED_CORE_BYTES = 2 ** 21;
let sharedCore: Core | undefined;

/** A core is freed as a whole, with the last of its modules. */
function coreFor(moduleBytes: number): Core {
  if (moduleBytes > SHARED_CORE_BYTES / 32) return new Core();
  if (!sharedCore || sharedCore.memoryBytes > SHARED_CORE_BYTES) sharedCore = new Core();
  return sharedCore;
}

/** One module, open for changes. */
export class Editor {
  readonly file: string;
  /** The major version of the LLVM that must be able to read it. */
  readonly release: number;
  /** The kinds of pointer type that it had when it was opened. A link of both kinds has both. */
  readonly pointers: { readonly hasTyped: boolean; readonly hasOpaque: boolean };
  readonly #core: Core;
  readonly #edited: Handle<'Editor'>;
  #hasBeenWritten = false;

  /** Such an editor lasts only until the core's next collection. */
  constructor(core: Core, source: Source) {
    this.#core = core;
    const { editor, release, hasTypedPointers, hasOpaquePointers } = core.call.editSource(source);
    this.#edited = editor;
    this.pointers = { hasTyped: hasTypedPointers, hasOpaque: hasOpaquePointers };
    this.file = core.factsOf(source).file;
    this.release = release;
  }

  static open(bitcode: ByteSource): Editor {
    const core = coreFor(bitcode.size);
    return new Editor(core, core.scan(bitcode, { isEdited: true })).#keep();
  }

  static empty(file: string, release: number): Editor {
    const core = coreFor(0);
    return new Editor(core, core.call.emptySource(core.addFile(file), release)).#keep();
  }

  count(space: Space): number {
    return this.#core.call.countOf(this.#edited, space);
  }

  /** For the parts that are no listings. */
  numbers(part: Listable, id: number): Int32Array {
    return this.#core.call.listPart(this.#edited, part, id);
  }

  /** Replaces a part of the global `id`, or adds a new entry. Returns the id. */
  putNumbers(part: Listable, numbers: ArrayLike<number>, id = NONE): number {
    return this.#core.call.putPart(this.#edited, part, id, numbers);
  }

  list(part: Listable, id: number): ListedRecord[] {
    return parseListing(this.numbers(part, id));
  }

  put(part: Listable, records: readonly ListedRecord[], id?: number): number {
    return this.putNumbers(part, formatListing(records), id);
  }

  type(id: number): TypeRecord {
    const [{ code, operands }] = this.list(Listable.Type, id);
    const numbers = operands.filter((operand) => !(operand instanceof Reference)).map(Number);
    const parts = operands.filter((operand) => operand instanceof Reference).map((part) => part.id);
    return { code, numbers, parts, name: NAMED_TYPES.includes(code) ? this.words(Words.Types, id)[0] : '' };
  }

  /** The whole list, or only the word `at`. */
  words(list: Words, at = NONE): string[] {
    return this.#core.call.listWords(this.#edited, list, at);
  }

  /** `at` may be just past the end of the list. */
  putWord(list: Words, at: number, word: string): void {
    this.#core.call.putWord(this.#edited, list, at, word);
  }

  findGlobal(name: string): number | undefined {
    const id = this.#core.call.findGlobal(this.#edited, name);
    return id === NONE ? undefined : id;
  }

  globalsOfKind(kind: GlobalKind): Int32Array {
    return this.#core.call.globalsOfKind(this.#edited, kind);
  }

  /** The functions whose bodies use any of these entries. */
  usersOf(space: Space, ids: readonly number[]): Int32Array {
    return this.#core.call.usersOf(this.#edited, space, ids);
  }

  /** @param lostNodes those that tuples have null in place of */
  write(lostNodes: readonly number[]): Uint8Array {
    const core = this.#core;
    if (this.#hasBeenWritten) core.collect();
    this.#hasBeenWritten = true;
    return core.use(() => core.call.writeEdited(this.#edited, lostNodes));
  }

  #keep(): this {
    this.#core.keep(this.#edited);
    return this;
  }

  /** @internal For the linker of the same core. No metadata may name what has been erased. */
  toSource(): Source {
    return this.#core.call.sourceOfEdited(this.#edited);
  }
}

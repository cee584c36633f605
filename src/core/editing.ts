// The door to `assembly/edit/`: a module's tables as listings of records, which can be read, added to and replaced.
import type { Block, GlobalKind, Space } from '../abi/bitcode.js';
import { Listing, Part, Words } from '../abi/editing.js';
import { NONE } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import { encodeName } from '../base/names.js';
import type { TypeRecord } from '../base/type-text.js';
import { Core } from './core.js';
import type { Bytes, Handle, Ints, Longs, Source } from './exports.js';

type Edited = Handle<'editor'>;

export interface EditingExports {
  emptySource(id: number, release: number): Source;
  editSource(source: Source): Edited;
  editedCounts(editor: Edited): Ints;
  listPart(editor: Edited, part: Part, id: number): Ints;
  putPart(editor: Edited, part: Part, id: number, listing: Ints): number;
  listWords(editor: Edited, list: Words, at: number): Longs;
  putWord(editor: Edited, list: Words, at: number, text: Bytes): void;
  findGlobal(editor: Edited, name: Bytes): number;
  globalsOfKind(editor: Edited, kind: GlobalKind): Ints;
  usersOf(editor: Edited, space: Space, ids: Ints): Ints;
  writeEdited(editor: Edited): Bytes;
}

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

function formatListing(records: readonly ListedRecord[]): number[] {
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

/** One module, open for changes. */
export class Editor {
  readonly file: string;
  /** The major version of the LLVM that must be able to read it. */
  readonly release: number;
  readonly #core: Core;
  readonly #edited: Edited;
  // Filled again for each call that takes numbers or a name.
  readonly #numbers: Ints;
  readonly #name: Bytes;
  #hasBeenWritten = false;

  /** On a core that others use too, it lasts only until their next collection. */
  constructor(core: Core, source: Source) {
    this.#core = core;
    this.#edited = core.wasm.editSource(source);
    this.#numbers = core.newInts([]);
    this.#name = core.newName('');
    this.file = core.fileOf(source);
    this.release = Math.floor(this.#counts[0] / 100);
  }

  static open(bitcode: ByteSource): Editor {
    const core = new Core();
    return core.guard(() => new Editor(core, core.scan(bitcode)));
  }

  static empty(file: string, release: number): Editor {
    const core = new Core();
    return new Editor(core, core.wasm.emptySource(core.addFile(file), release * 100));
  }

  count(space: Space): number {
    return this.#counts[1 + space];
  }

  /** For the parts that are no listings. */
  numbers(part: Part, id: number): Int32Array {
    return this.#core.guard(() => this.#core.ints(this.#core.wasm.listPart(this.#edited, part, id)));
  }

  /** Replaces a part of the global `id`, or adds a new entry. Returns the id. */
  putNumbers(part: Part, numbers: ArrayLike<number>, id = NONE): number {
    const core = this.#core;
    return core.guard(() => core.wasm.putPart(this.#edited, part, id, core.setInts(this.#numbers, numbers)));
  }

  list(part: Part, id: number): ListedRecord[] {
    return parseListing(this.numbers(part, id));
  }

  put(part: Part, records: readonly ListedRecord[], id?: number): number {
    return this.putNumbers(part, formatListing(records), id);
  }

  type(id: number): TypeRecord {
    const [{ code, operands }] = this.list(Part.Type, id);
    const numbers = operands.filter((operand) => !(operand instanceof Reference)).map(Number);
    const parts = operands.filter((operand) => operand instanceof Reference).map((part) => part.id);
    return { code, numbers, parts, name: this.words(Words.Types, id)[0] };
  }

  /** The whole list, or only the word `at`. */
  words(list: Words, at = NONE): string[] {
    return this.#core.texts(this.#core.wasm.listWords(this.#edited, list, at));
  }

  /** `at` may be just past the end of the list. */
  putWord(list: Words, at: number, word: string): void {
    this.#core.wasm.putWord(this.#edited, list, at, this.#spell(word));
  }

  findGlobal(name: string): number | undefined {
    const id = this.#core.wasm.findGlobal(this.#edited, this.#spell(name));
    return id === NONE ? undefined : id;
  }

  globalsOfKind(kind: GlobalKind): Int32Array {
    return this.#core.ints(this.#core.wasm.globalsOfKind(this.#edited, kind));
  }

  /** The functions whose bodies use any of these entries. */
  usersOf(space: Space, ids: readonly number[]): Int32Array {
    const core = this.#core;
    return core.guard(() => core.ints(core.wasm.usersOf(this.#edited, space, core.setInts(this.#numbers, ids))));
  }

  write(): Uint8Array {
    const core = this.#core;
    if (this.#hasBeenWritten) core.collect(this.#edited, this.#numbers, this.#name);
    this.#hasBeenWritten = true;
    return core.guard(() => core.bytes(core.wasm.writeEdited(this.#edited)));
  }

  get #counts(): Int32Array {
    return this.#core.ints(this.#core.wasm.editedCounts(this.#edited));
  }

  #spell(name: string): Bytes {
    return this.#core.setBytes(this.#name, encodeName(name));
  }
}

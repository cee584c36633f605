import { Block, Space } from '../abi/bitcode.js';
import type { Core } from '../core/core.js';
import { type Editor, formatListing, type ListedRecord, parseListing, type Plain, Reference } from '../core/editing.js';
import type { Bytes, CoreExports, Ints, Source } from '../core/exports.js';
import { type BifpackError, fileError } from '../base/diagnostics.js';
import { encodeName } from '../base/names.js';
import { AttributeTable } from './attribute-table.js';
import { Attributes } from './attributes.js';
import { Constant } from './constant.js';
import { Constants } from './constants.js';
import { GlobalTable } from './global-table.js';
import { Metadata } from './metadata.js';
import { misuse } from './misuse.js';
import type { Module } from './module.js';
import { Nodes } from './nodes.js';
import { Type } from './type.js';
import { Types } from './types.js';
import { Value } from './value.js';

/** An operand of a record, with each id turned into the object that it stands for. */
export type Field = Plain | Type | Value | Attributes | Reference;

/** What the objects of one module share: the core that holds its records, and a table of objects for each id space. */
export class Store {
  readonly wasm: CoreExports;
  readonly editor: Editor;
  /** The major version of the LLVM that must be able to read the module. */
  readonly release: number;
  readonly triple: string;
  readonly dataLayout: string;
  readonly file: string;
  readonly types = new Types(this);
  readonly constants = new Constants(this);
  readonly nodes = new Nodes(this);
  readonly attributes = new AttributeTable(this);
  readonly globals = new GlobalTable(this);
  readonly #ints: Ints;
  readonly #bytes: Bytes;
  readonly #vocabularies = new Map<Space, string[]>();

  constructor(
    readonly module: Module,
    readonly core: Core,
    source: Source,
  ) {
    const { wasm } = core;
    this.wasm = wasm;
    this.editor = core.keep(wasm.editSource(source));
    this.release = Math.floor(wasm.editedRelease(this.editor) / 100);
    this.triple = core.text(wasm.tripleOf(source));
    this.dataLayout = core.text(wasm.dataLayoutOf(source));
    this.file = core.fileOf(source);
    this.#ints = core.keep(wasm.newInts());
    this.#bytes = core.keep(wasm.newBytes(0, 0));
  }

  /** Valid until the next call, as are `name` and `listing`. */
  ints(values: ArrayLike<number>): Ints {
    return this.core.setInts(this.#ints, values);
  }

  name(text: string): Bytes {
    return this.core.setBytes(this.#bytes, encodeName(text));
  }

  listing(records: readonly ListedRecord[]): Ints {
    return this.ints(formatListing(records));
  }

  /** The listing of one record that refers to nothing inside a function. */
  listingOf(code: number, fields: readonly Field[]): Ints {
    return this.listing([{ block: Block.Module, code, operands: fields.map((field) => this.refer(field)) }]);
  }

  records(listing: Ints): ListedRecord[] {
    return parseListing(this.core.ints(listing));
  }

  entry(space: Space, id: number): ListedRecord {
    return this.records(this.wasm.listEntry(this.editor, space, id))[0];
  }

  count(space: Space): number {
    return this.wasm.entryCount(this.editor, space);
  }

  resolve(operand: Plain | Reference): Field {
    if (!(operand instanceof Reference)) return operand;
    if (operand.space === Space.Type) return this.types.at(operand.id);
    if (operand.space === Space.Value) return this.constants.at(operand.id);
    if (operand.space === Space.Metadata) return this.nodes.at(operand.id);
    return operand.space === Space.AttributeList ? this.attributes.at(operand.id) : operand;
  }

  /** The reverse of `resolve`. It adds to the core's tables what is not there yet. */
  refer(field: Field): Plain | Reference {
    if (field instanceof Type) return new Reference(Space.Type, field.id);
    if (field instanceof Constant) return new Reference(Space.Value, this.constants.idOf(field));
    if (field instanceof Metadata) return new Reference(Space.Metadata, this.nodes.idOf(field));
    if (field instanceof Attributes) {
      return field.isEmpty ? 0 : new Reference(Space.AttributeList, this.attributes.idOf(field));
    }
    if (field instanceof Value) throw misuse(`${field} is used outside its function`);
    return field;
  }

  /** The names of the metadata kinds or of the bundle tags, by id. */
  vocabulary(space: Space): string[] {
    const words = this.#vocabularies.get(space) ?? this.core.texts(this.wasm.vocabularyOf(this.editor, space));
    this.#vocabularies.set(space, words);
    return words;
  }

  referToWord(space: Space, word: string): Reference {
    const words = this.vocabulary(space);
    if (!words.includes(word)) {
      this.wasm.appendWord(this.editor, space, this.name(word));
      words.push(word);
    }
    return new Reference(space, words.indexOf(word));
  }

  /** The data layout's address space for functions (`P`) or for the stack (`A`). */
  addressSpaceFor(letter: 'P' | 'A'): number {
    const part = this.dataLayout.split('-').findLast((each) => each.startsWith(letter));
    return Number(part?.slice(1)) || 0;
  }

  /** Refuses what is not a `kind` of this module. Callers in JavaScript can pass anything. */
  own<T extends { readonly store: Store }>(what: string, thing: unknown, kind: { prototype: T; name: string }): T {
    if (!Object.prototype.isPrototypeOf.call(kind.prototype, thing as object)) {
      throw misuse(`${what} must be an instance of ${kind.name.replace(/^_/, '')}, not ${String(thing)}`);
    }
    if ((thing as T).store !== this) throw misuse(`${what} belongs to another module`);
    return thing as T;
  }

  needRelease(what: string, release: number): void {
    if (this.release < release)
      throw misuse(`${what} needs LLVM ${release}, and the module is for LLVM ${this.release}`);
  }

  malformed(cause: string): BifpackError {
    return fileError('malformed-bitcode', this.file, cause);
  }
}

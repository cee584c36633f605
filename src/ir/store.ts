import { Block, Space } from '../abi/bitcode.js';
import { Header, type Listable, Words } from '../abi/editing.js';
import { type Editor, type Plain, Reference } from '../core/editing.js';
import { type BifpackError, fileError } from '../base/diagnostics.js';
import { AttributeTable } from './attribute-table.js';
import { Attributes } from './attributes.js';
import { Constant } from './constant.js';
import { Constants } from './constants.js';
import { GlobalTable } from './global-table.js';
import { Mentions } from './mentions.js';
import { Metadata } from './metadata.js';
import { misuse } from './misuse.js';
import type { Module } from './module.js';
import { Nodes } from './nodes.js';
import { print } from './print.js';
import { Type } from './type.js';
import { Types } from './types.js';
import { Value } from './value.js';

/** An operand of a record, with each id turned into the object that it stands for. */
export type Field = Plain | Type | Value | Attributes | Reference;

type Vocabulary = Words.MetadataKinds | Words.BundleTags | Words.Sections;

/** What the objects of one module share: the editor that holds its records, and a table of objects for each id space. */
export class Store {
  readonly release: number;
  readonly header: string[];
  readonly file: string;
  readonly types = new Types(this);
  readonly constants = new Constants(this);
  readonly nodes = new Nodes(this);
  readonly attributes = new AttributeTable(this);
  readonly globals = new GlobalTable(this);
  readonly mentions = new Mentions(this);
  readonly #vocabularies: string[][] = [];

  constructor(
    readonly module: Module,
    readonly editor: Editor,
  ) {
    ({ release: this.release, file: this.file } = editor);
    this.header = editor.words(Words.Header);
  }

  /** Hands the editor records that refer to nothing inside a function. */
  put(part: Listable, records: readonly { code: number; fields: readonly Field[] }[], id?: number): number {
    const listed = records.map(({ code, fields }) => {
      return { block: Block.Module, code, operands: fields.map((field) => this.refer(field)) };
    });
    return this.editor.put(part, listed, id);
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
      return field.id === undefined && field.isEmpty
        ? 0
        : new Reference(Space.AttributeList, this.attributes.idOf(field));
    }
    if (field instanceof Value) throw misuse(`${field} is used outside its function`);
    return field;
  }

  /** The names of the metadata kinds, bundle tags or sections, by id. */
  vocabulary(list: Vocabulary): string[] {
    return (this.#vocabularies[list] ??= this.editor.words(list));
  }

  /** Adds the word if it is new. */
  idOfWord(list: Vocabulary, word: string): number {
    const words = this.vocabulary(list);
    if (!words.includes(word)) this.editor.putWord(list, words.push(word) - 1, word);
    return words.indexOf(word);
  }

  referToWord(list: Words.MetadataKinds | Words.BundleTags, word: string): Reference {
    return new Reference(list === Words.BundleTags ? Space.BundleTag : Space.MetadataKind, this.idOfWord(list, word));
  }

  /** The data layout's address space for functions (`P`) or for the stack (`A`). */
  addressSpaceFor(letter: 'P' | 'A', dataLayout = this.header[Header.DataLayout]): number {
    const part = dataLayout.split('-').findLast((each) => each.startsWith(letter));
    return Number(part?.slice(1)) || 0;
  }

  pointerWidth(addressSpace: number): number {
    const widthIn = (space: string) => new RegExp(`(?:^|-)p${space}:(\\d+)`).exec(this.header[Header.DataLayout])?.[1];
    return Number(widthIn(String(addressSpace)) ?? widthIn('0?') ?? 64);
  }

  /** Refuses what is not a `kind` of this module. Callers in JavaScript can pass anything. */
  own<T extends { readonly store: Store }>(what: string, thing: unknown, kind: { prototype: T; name: string }): T {
    if (!Object.prototype.isPrototypeOf.call(kind.prototype, thing as object)) {
      throw misuse(`${what} must be an instance of ${kind.name.replace(/^_/, '')}, not ${String(thing)}`);
    }
    if ((thing as T).store !== this) throw misuse(`${what} belongs to another module`);
    for (const global of thing instanceof Constant ? thing.globals : []) {
      if (global.isErased) throw misuse(`${what} is or names a global that has been erased`);
    }
    return thing as T;
  }

  /** Here, since the classes that it tells apart cannot import it. */
  print(value: Value, isNested: boolean): string {
    return print(value, isNested);
  }

  needRelease(what: string, release: number): void {
    if (this.release < release)
      throw misuse(`${what} needs LLVM ${release}, and the module is for LLVM ${this.release}`);
  }

  malformed(cause: string): BifpackError {
    return fileError('malformed-bitcode', this.file, cause);
  }
}

// The typed face of `assembly/exports/editing.ts`, and the listings that cross it.
import type { Block, GlobalKind, Space } from '../abi/bitcode.js';
import { Listing } from '../abi/editing.js';
import type { Bytes, Handle, Ints, Longs, Source, Span } from './exports.js';

export type Editor = Handle<'editor'>;

export interface EditingExports {
  editSource(source: Source): Editor;
  emptySource(id: number, release: number, producer: Bytes, triple: Bytes, layout: Bytes, sourceFile: Bytes): Source;
  editedRelease(editor: Editor): number;
  editedTypeName(editor: Editor, type: number): Span;
  entryCount(editor: Editor, space: Space): number;
  listEntry(editor: Editor, space: Space, id: number): Ints;
  constantTypeOf(editor: Editor, value: number): number;
  appendType(editor: Editor, listing: Ints): number;
  appendConstant(editor: Editor, type: number, listing: Ints): number;
  appendNodes(editor: Editor, listing: Ints): void;
  appendAttributeGroup(editor: Editor, listing: Ints): number;
  appendAttributeList(editor: Editor, listing: Ints): number;
  vocabularyOf(editor: Editor, space: Space): Longs;
  appendWord(editor: Editor, space: Space, name: Bytes): void;
  namedListNames(editor: Editor): Longs;
  namedListNodes(editor: Editor, name: Bytes): Ints;
  appendToNamedList(editor: Editor, name: Bytes, node: number): void;
  globalsOfKind(editor: Editor, kind: GlobalKind): Ints;
  findGlobal(editor: Editor, name: Bytes): number;
  globalName(editor: Editor, value: number): Span;
  globalTraits(editor: Editor, value: number): Ints;
  setGlobalTraits(editor: Editor, value: number, traits: Ints): void;
  appendGlobal(editor: Editor, kind: GlobalKind, name: Bytes, type: number, space: number, align: number): number;
  listAttachments(editor: Editor, value: number): Ints;
  replaceAttachments(editor: Editor, value: number, listing: Ints): void;
  firstLocalOf(editor: Editor, value: number, space: Space): number;
  listBody(editor: Editor, value: number): Ints;
  replaceBody(editor: Editor, value: number, listing: Ints): void;
  usersOf(editor: Editor, space: Space, ids: Ints): Ints;
  writeEdited(editor: Editor): Bytes;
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

export function parseListing(listing: Int32Array): ListedRecord[] {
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

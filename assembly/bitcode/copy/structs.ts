// Decides which identified structs of an output's sources are one type.
import { Space, TypeCode } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Interner } from '../../base/interner';
import { List, pair } from '../../base/list';
import { byteAt, lengthOf, sameBytes, Span } from '../../base/span';
import { Text } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Module } from '../module';
import { typePattern } from '../schema';
import { walk } from '../walk';
import { INTERNERS } from './scratch';
import { Source } from './source';

export class TypeRef {
  constructor(
    readonly source: Source,
    readonly type: i32,
  ) {}

  get code(): i32 {
    return this.source.module.types.codes[this.type];
  }

  get name(): Span {
    return this.source.module.types.names[this.type];
  }

  get isIdentified(): bool {
    return this.source.module.types.isIdentified(this.type);
  }

  get isPointer(): bool {
    return this.source.module.types.isPointer(this.type);
  }

  get addressSpace(): i32 {
    return this.source.module.addressSpaceOf(this.type);
  }

  get identity(): u64 {
    return pair(changetype<i32>(this.source), this.type);
  }
}

export class Struct {
  /** The struct that this one has been merged into. */
  parent: Struct | null = null;
  /** The record that the output gets: an opaque struct takes the body of one merged into it. */
  body: TypeRef;
  /** Its entry in the output's type table. */
  entry: i32 = NONE;

  constructor(readonly first: TypeRef) {
    this.body = first;
  }

  get root(): Struct {
    const parent = this.parent;
    return parent ? parent.root : this;
  }
}

class Eraser {
  nextValue: i32 = 0;
  valueShift: i32 = 0;

  module!: Module;

  visit(space: Space, id: i32, at: i32): i32 {
    return 0;
  }
}

const key = new Text();
const shapes = [new Record(), new Record()];
const eraser = new Eraser();
// Of the match under way. A link makes one for each reference, so they are kept for the next.
const pending: TypeRef[] = [];
const seen = new Interner();
const both = new List<u64>().grow(2, 0);

/** A type's record without the types that it is made of. */
function shapeOf(ref: TypeRef, record: Record): Span {
  const module = ref.source.module;
  module.read(module.types.locators[ref.type], record);
  eraser.module = module;
  walk<Eraser>(typePattern(record), record, eraser);
  return record.add(record.code).operands.bytes;
}

/** `name` without the `.N` that LLVM adds to keep names apart. */
export function withoutSuffix(name: Span): Span {
  let digits = 0;
  while (digits < lengthOf(name) && u32(byteAt(name, lengthOf(name) - 1 - digits) - 48) <= 9) digits++;
  const dot = lengthOf(name) - 1 - digits;
  return digits > 0 && dot > 0 && byteAt(name, dot) == 46 ? name - digits - 1 : name;
}

export class Structs {
  private all: Struct[] = [];
  private keys: Interner = INTERNERS.take();
  // What the attempt under way has changed.
  private merged: Struct[] = [];
  private filled: Struct[] = [];

  constructor(private erasesPointees: bool) {}

  /** Sources of one origin share a struct by its name. */
  of(source: Source, type: i32): Struct {
    const name = source.module.types.names[type];
    key.clear().addNumber(name == 0 ? changetype<i32>(source) : source.origin);
    if (name == 0) key.addAscii('#').addNumber(type);
    else key.addAscii(':').add(name);
    const id = this.keys.addCopy(key.bytes);
    if (id == this.all.length) this.all.push(new Struct(new TypeRef(source, type)));
    return this.all[id];
  }

  /** Merges structs of different origins that share a name and a shape. */
  unifyByName(): void {
    const names = new Interner();
    const holders: Struct[] = [];
    for (let at = 0; at < this.all.length; at++) {
      const struct = this.all[at];
      const name = struct.first.name;
      if (name == 0 || struct.parent) continue;
      let id = names.find(name);
      if (id == NONE) id = names.find(withoutSuffix(name));
      const isOther = id != NONE && holders[id].first.source.origin != struct.first.source.origin;
      if (isOther && this.unify(holders[id].first, struct.first)) continue;
      if (names.add(name) == holders.length) holders.push(struct);
    }
  }

  /** Makes two types one by merging `later`'s structs into `earlier`'s, or returns false and changes nothing. */
  unify(earlier: TypeRef, later: TypeRef): bool {
    const isSame = this.match(earlier, later, false);
    if (!isSame) this.undo();
    return isSame;
  }

  /** Whether the types differ in nothing but the structs that stand where either has an opaque one. */
  areCompatible(a: TypeRef, b: TypeRef): bool {
    const isSame = this.match(a, b, true);
    this.undo();
    return isSame;
  }

  private undo(): void {
    for (let at = 0; at < this.merged.length; at++) this.merged[at].parent = null;
    for (let at = 0; at < this.filled.length; at++) this.filled[at].body = this.filled[at].first;
  }

  private match(earlier: TypeRef, later: TypeRef, isLenient: bool): bool {
    this.merged.length = this.filled.length = 0;
    pending.length = 0;
    pending.push(earlier);
    pending.push(later);
    seen.clear();
    while (pending.length > 0) {
      let b = pending.pop();
      let a = pending.pop();
      both[0] = a.identity;
      both[1] = b.identity;
      const seenBefore = seen.count;
      if (seen.addCopy(both.bytes) < seenBefore) continue;
      if (this.erasesPointees && a.isPointer && b.isPointer) {
        if (a.addressSpace != b.addressSpace) return false;
        continue;
      }
      if (a.isIdentified && b.isIdentified) {
        if (!isLenient) {
          const kept = this.of(a.source, a.type);
          const other = this.of(b.source, b.type);
          if (kept.root == other.root) continue;
          a = kept.root.body;
          b = other.root.body;
          if (!this.merge(kept, other)) return false;
        }
        if (a.code == TypeCode.Opaque || b.code == TypeCode.Opaque) continue;
      } else if (!sameBytes(a.name, b.name)) return false;
      if (!sameBytes(shapeOf(a, shapes[0]), shapeOf(b, shapes[1]))) return false;
      const partsOfA = a.source.module.types.parts;
      const partsOfB = b.source.module.types.parts;
      for (let at = partsOfA.size(a.type) - 1; at >= 0; at--) {
        pending.push(new TypeRef(a.source, partsOfA.item(a.type, at)));
        pending.push(new TypeRef(b.source, partsOfB.item(b.type, at)));
      }
    }
    return true;
  }

  /** As in LLVM, a struct is merged once, and never into another of its own origin. */
  private merge(kept: Struct, other: Struct): bool {
    const isSwapped = other.parent != null;
    const root = isSwapped ? other.root : kept.root;
    const child = isSwapped ? kept : other;
    if (child.parent || child.first.source.origin < root.first.source.origin) return false;
    if (child.first.source.origin == root.first.source.origin && child.first.name != 0) return false;
    child.parent = root;
    this.merged.push(child);
    if (root.body.code == TypeCode.Opaque && child.body.code != TypeCode.Opaque) {
      root.body = child.body;
      this.filled.push(root);
    }
    return true;
  }
}

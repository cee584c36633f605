import { Block, Code } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { SetBlockIdRecord } from '../../src/abi/operands.generated';
import { fail, NONE, FaultSite } from '../base/fault';
import { Interner } from '../base/interner';
import { firstOf, Ints, ints, List, pair, secondOf } from '../base/list';
import { lengthOf, sameBytes, Span, startOf } from '../base/span';
import { Encoding, encodingOf, fieldOf, StandardId } from './abbreviation';
import { alignToWord, Bits, decodeRecord } from './decode';
import { Record } from './record';

export const enum Step {
  End,
  Block,
  Record,
}

/** Where a record can be decoded again: its position, and above that its abbreviation's number plus one. */
export type Locator = u64;
const POSITION_BITS: u64 = 36;
const ANYWHERE: u64 = (u64(1) << POSITION_BITS) - 1;
const UNUSABLE = fieldOf(Encoding.Unusable);
const MAX_ABBREVIATIONS_IN_INFO = 1024;

/** The abbreviations of one stream. Each is kept once, however often its block is read. */
export class Abbreviations {
  readonly definitions: Interner = new Interner();
  /** From the block-info block: pairs of block id and definition. */
  readonly inherited: List<u64> = new List<u64>();

  /** What an id means in every such block, or 0. A block's own abbreviations come after these. */
  inheritedBy(block: i32, id: i32): Span {
    const inherited = this.inherited;
    for (let at = 0; at < inherited.length; at++) {
      if (firstOf(inherited[at]) == block && id-- == StandardId.FirstAbbreviation) {
        return this.definitions.key(secondOf(inherited[at]));
      }
    }
    return 0;
  }

  inheritsLike(other: Abbreviations): bool {
    const inherited = this.inherited;
    if (!sameBytes(inherited.bytes, other.inherited.bytes)) return false;
    for (let at = 0; at < inherited.length; at++) {
      const definition = secondOf(inherited[at]);
      if (!sameBytes(this.definitions.key(definition), other.definitions.key(definition))) return false;
    }
    return true;
  }

  /** Decodes a record that a cursor has passed over, and returns its size in bits. */
  reread(locator: Locator, record: Record): i32 {
    const definition = i32(locator >> POSITION_BITS) - 1;
    const position = locator & ANYWHERE;
    const abbreviation = definition == NONE ? 0 : this.definitions.key(definition);
    return i32(min<u64>(decodeRecord(position, ANYWHERE, abbreviation, record) - position, i32.MAX_VALUE));
  }
}

/** A pull reader. After `Step.Block` the caller must `enter` or `skip`. */
export class Cursor {
  position: u64 = 0;
  /** The block just met, or else the one being read. */
  block: i32 = NONE;
  /** Of the last record. */
  locator: Locator = 0;
  abbreviation: Span = 0;
  /** Of the block being read. */
  end: u64 = 0;
  idWidth: u64 = 2;
  abbreviations: Abbreviations = new Abbreviations();
  /** The definitions in force in every open block; the innermost block's start at `firstActive`. */
  private active: Ints = ints();
  private firstActive: i32 = 0;
  /** Three entries for each enclosing block. */
  private outer: List<u64> = new List<u64>();
  private fields: List<u64> = new List<u64>();
  private entered: i32 = NONE;

  open(abbreviations: Abbreviations, position: u64, end: u64): Cursor {
    this.abbreviations = abbreviations;
    this.position = position;
    this.end = end;
    this.idWidth = 2;
    this.entered = NONE;
    this.firstActive = 0;
    this.active.clear();
    this.outer.clear();
    return this;
  }

  openBytes(abbreviations: Abbreviations, bytes: Span): Cursor {
    const start = u64(startOf(bytes)) << 3;
    return this.open(abbreviations, start, start + (u64(lengthOf(bytes)) << 3));
  }

  /** A second reader that goes on from here. */
  fork(): Cursor {
    const fork = new Cursor().open(this.abbreviations, this.position, this.end);
    fork.idWidth = this.idWidth;
    fork.firstActive = this.firstActive;
    fork.active.append(this.active);
    fork.outer.append(this.outer);
    return fork;
  }

  get bitsLeft(): u64 {
    return this.end - this.position;
  }

  @inline next(record: Record): Step {
    const step = this.advance();
    if (step == Step.Record) this.position = decodeRecord(this.position, this.end, this.abbreviation, record);
    return step;
  }

  /** Like `next`, but stops in front of a record, which the caller then reads by `abbreviation` and moves past. */
  @inline advance(): Step {
    let id = this.readId();
    while (id == StandardId.DefineAbbreviation) {
      this.active.push(this.readDefinition());
      id = this.readId();
    }
    let step = Step.Record;
    let definition = NONE;
    this.abbreviation = 0;
    if (u32(id) < u32(StandardId.DefineAbbreviation)) step = this.crossBlock(id);
    else if (id != StandardId.Unabbreviated) {
      const index = u32(id - StandardId.FirstAbbreviation);
      if (index >= u32(this.active.length - this.firstActive)) fail(Fault.BadAbbreviation);
      definition = this.active[this.firstActive + index];
      this.abbreviation = this.abbreviations.definitions.key(definition);
    }
    this.locator = (u64(definition + 1) << POSITION_BITS) | this.position;
    return step;
  }

  private crossBlock(id: i32): Step {
    if (id == StandardId.EndBlock) {
      this.leave();
      return Step.End;
    }
    this.block = i32(min<u64>(this.vbr(8), i32.MAX_VALUE));
    return Step.Block;
  }

  /** For blocks that hold only records. Returns false at the block's end. */
  nextRecord(record: Record): bool {
    const step = this.next(record);
    if (step == Step.Block) fail(Fault.UnknownBlock, this.block);
    return step == Step.Record;
  }

  enter(block: i32 = this.block): void {
    const idWidth = this.vbr(4);
    if (idWidth < 2 || idWidth > 32) fail(Fault.BadAbbreviation);
    const end = this.readLength();
    this.outer.push(this.end);
    this.outer.push(pair(i32(this.idWidth), this.firstActive));
    this.outer.push(this.entered);
    this.end = end;
    this.idWidth = idWidth;
    this.firstActive = this.active.length;
    FaultSite.block = this.entered = this.block = block;
    const inherited = this.abbreviations.inherited;
    for (let at = 0; at < inherited.length; at++) {
      if (firstOf(inherited[at]) == block) this.active.push(secondOf(inherited[at]));
    }
  }

  skip(): void {
    this.vbr(4);
    this.position = this.readLength();
  }

  /** Reads the block-info block, whose definitions belong to other blocks. */
  readInfo(record: Record): void {
    this.enter();
    const inherited = this.abbreviations.inherited;
    let target = NONE;
    for (let id = this.readId(); id != StandardId.EndBlock; id = this.readId()) {
      if (id == StandardId.Unabbreviated) {
        this.position = decodeRecord(this.position, this.end, 0, record);
        if (record.code == Code.SetBlockId) target = record.field(SetBlockIdRecord.Block);
      } else if (id == StandardId.DefineAbbreviation && target > Block.Info) {
        if (inherited.length == MAX_ABBREVIATIONS_IN_INFO) fail(Fault.BadAbbreviation);
        inherited.push(pair(target, this.readDefinition()));
      } else fail(Fault.BadAbbreviation);
    }
    this.leave();
  }

  private leave(): void {
    const outer = this.outer;
    if (outer.length == 0 || alignToWord(this.position) != this.end) fail(Fault.BadBlockLength);
    this.position = this.end;
    this.active.length = this.firstActive;
    FaultSite.block = this.entered = this.block = i32(outer.pop());
    this.idWidth = firstOf(outer.last);
    this.firstActive = secondOf(outer.pop());
    this.end = outer.pop();
  }

  private readLength(): u64 {
    this.position = alignToWord(this.position);
    const bits = this.fixed(32) << 5;
    if (bits > this.bitsLeft) fail(Fault.Truncated);
    return this.position + bits;
  }

  private readDefinition(): i32 {
    const fields = this.fields;
    fields.clear();
    let isSound = true;
    for (let left = this.vbr(5); left > 0; left--) {
      const isElement = fields.length > 0 && encodingOf(fields.last) == Encoding.Array;
      const field = this.readField();
      const encoding = encodingOf(field);
      const isList = encoding == Encoding.Array || encoding == Encoding.Blob;
      const isMisplaced = fields.length == 0 || left != (encoding == Encoding.Array ? 2 : 1);
      if (isList ? isElement || isMisplaced : isElement && encoding == Encoding.Literal) isSound = false;
      fields.push(field);
    }
    if (fields.length == 0) fail(Fault.BadAbbreviation);
    // Like LLVM, we object only to a record that uses it. Zig defines one with two arrays.
    if (!isSound || fields.includes(UNUSABLE)) {
      fields.clear();
      fields.push(UNUSABLE);
    }
    return this.abbreviations.definitions.addCopy(fields.bytes);
  }

  private readField(): u64 {
    if (this.fixed(1) == 1) {
      const value = this.vbr(8);
      return value >> 61 == 0 ? fieldOf(Encoding.Literal, value) : UNUSABLE;
    }
    const encoding = i32(this.fixed(3));
    if (encoding == Encoding.Literal || encoding > Encoding.Blob) fail(Fault.BadAbbreviation);
    if (encoding != Encoding.Fixed && encoding != Encoding.Vbr) return fieldOf(encoding);
    const width = this.vbr(5);
    if (width > 32) fail(Fault.BadAbbreviation);
    if (encoding == Encoding.Vbr && width == 1) return UNUSABLE;
    return width == 0 ? fieldOf(Encoding.Literal) : fieldOf(encoding, width);
  }

  @inline private readId(): i32 {
    return i32(this.fixed(this.idWidth));
  }

  @inline private fixed(width: u64): u64 {
    const value = Bits.fixed(this.position, width);
    this.position += width;
    if (this.position > this.end) fail(Fault.Truncated);
    return value;
  }

  private vbr(width: u64): u64 {
    const value = Bits.vbr(this.position, this.end, width);
    this.position = Bits.after;
    return value;
  }
}

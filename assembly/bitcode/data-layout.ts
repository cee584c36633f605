// The sizes, alignments and address spaces that a module's data layout implies, as LLVM's DataLayout works them out.
import { TypeCode } from '../../src/abi/bitcode';
import { ArrayType, IntegerType, StructType, VectorType } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { byteAt, lengthOf, Span } from '../base/span';
import { literal } from '../base/text';
import { Record } from '../bitstream/record';
import { isBits, Module } from './module';

// prettier-ignore
const enum Letter {
  Dash = 45, Colon = 58, AllocaSpace = 65, ProgramSpace = 80,
  Aggregate = 97, Float = 102, Integer = 105, Pointer = 112, Vector = 118,
}

const DEFAULTS = literal(
  'i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64-p:64:64',
);
const record = new Record();

/** One part of the string, such as `p1:64:64`: its letter, the number after that, and those after the colons. */
class Part {
  readonly numbers: Ints = ints(1);

  constructor(readonly letter: i32) {}

  get key(): i32 {
    return this.numbers[0];
  }

  number(at: i32): i32 {
    return this.numbers[min(at, this.numbers.length - 1)];
  }

  /** In bytes. The preferred one defaults to the other. */
  alignment(isPreferred: bool): i32 {
    return max(1, this.number(1 + i32(this.letter == Letter.Pointer) + i32(isPreferred)) >> 3);
  }
}

export class DataLayout {
  private parts: Part[] = [];

  constructor(text: Span) {
    this.parse(DEFAULTS.bytes);
    this.parse(text);
  }

  get allocaSpace(): i32 {
    return this.lastKey(Letter.AllocaSpace);
  }

  get programSpace(): i32 {
    return this.lastKey(Letter.ProgramSpace);
  }

  /** A later part replaces an earlier one. */
  find(letter: i32, key: i32): Part | null {
    for (let at = this.parts.length - 1; at >= 0; at--) {
      if (this.parts[at].letter == letter && this.parts[at].key == key) return this.parts[at];
    }
    return null;
  }

  /** That of the next integer that is as wide, or else of the widest. */
  integerPart(bits: i32): Part {
    let wider = i32.MAX_VALUE;
    let widest = 0;
    for (let at = 0; at < this.parts.length; at++) {
      const part = this.parts[at];
      if (part.letter != Letter.Integer) continue;
      if (part.key >= bits) wider = min(wider, part.key);
      widest = max(widest, part.key);
    }
    return this.find(Letter.Integer, min(wider, widest))!;
  }

  private lastKey(letter: i32): i32 {
    for (let at = this.parts.length - 1; at >= 0; at--) if (this.parts[at].letter == letter) return this.parts[at].key;
    return 0;
  }

  private parse(text: Span): void {
    let part: Part | null = null;
    for (let at = 0; at < lengthOf(text); at++) {
      const character = byteAt(text, at);
      if (character == Letter.Dash) part = null;
      else if (part == null) this.parts.push((part = new Part(character)));
      else if (character == Letter.Colon) part.numbers.push(0);
      else if (u32(character - 48) <= 9) part.numbers.push(min(part.numbers.pop() * 10 + character - 48, 1 << 24));
    }
  }
}

function alignUp(size: u64, alignment: i32): u64 {
  return ((size + alignment - 1) / alignment) * alignment;
}

// prettier-ignore
function floatBits(code: i32): i32 {
  switch (code) {
    case TypeCode.Half: case TypeCode.BFloat: return 16;
    case TypeCode.Float: return 32;
    case TypeCode.Double: return 64;
    case TypeCode.X86Fp80: return 80;
    case TypeCode.Fp128: case TypeCode.PpcFp128: return 128;
  }
  return NONE;
}

/** By type, for all of one module's. */
export class TypeSizes {
  readonly alignments: Ints;
  readonly preferredAlignments: Ints;
  private bits: List<u64>;

  constructor(
    module: Module,
    private layout: DataLayout,
  ) {
    const count = module.types.count;
    this.alignments = ints(count, 1);
    this.preferredAlignments = ints(count, 1);
    this.bits = new List<u64>().grow(count, 0);
    // A type's record follows those of all that it holds.
    for (let type = 0; type < count; type++) this.measure(module, type);
  }

  /** With the padding that an array of them has. */
  bytesOf(type: i32): u64 {
    return alignUp((this.bits[type] + 7) >> 3, this.alignments[type]);
  }

  private measure(module: Module, type: i32): void {
    const layout = this.layout;
    module.read(module.types.locators[type], record);
    const code = record.code;
    if (isBits(code))
      this.set(type, record.field(IntegerType.Width), layout.integerPart(record.field(IntegerType.Width)));
    else if (floatBits(code) != NONE) this.set(type, floatBits(code), layout.find(Letter.Float, floatBits(code)));
    else if (module.types.isPointer(type)) {
      const own = layout.find(Letter.Pointer, module.addressSpaceOf(type));
      const part = own ? own : layout.find(Letter.Pointer, 0)!;
      this.set(type, part.number(1), part);
    } else if (code == TypeCode.Vector) {
      const bits = record.operands[VectorType.Length] * this.bits[record.field(VectorType.Element)];
      this.set(type, bits, layout.find(Letter.Vector, i32(bits)));
    } else if (code == TypeCode.Array) {
      const element = record.field(ArrayType.Element);
      this.bits[type] = (record.operands[ArrayType.Length] * this.bytesOf(element)) << 3;
      this.alignments[type] = this.alignments[element];
      this.preferredAlignments[type] = this.preferredAlignments[element];
    } else if (code == TypeCode.Struct || code == TypeCode.LiteralStruct) this.measureStruct(type);
  }

  private measureStruct(type: i32): void {
    const isPacked = record.field(StructType.IsPacked) != 0;
    const part = this.layout.find(Letter.Aggregate, 0)!;
    let bytes: u64 = 0;
    let widest = 1;
    for (let at = StructType.Element; at < record.length; at++) {
      const alignment = isPacked ? 1 : this.alignments[record.field(at)];
      bytes = alignUp(bytes, alignment) + this.bytesOf(record.field(at));
      widest = max(widest, alignment);
    }
    this.bits[type] = alignUp(bytes, widest) << 3;
    this.alignments[type] = isPacked ? 1 : max(widest, part.alignment(false));
    this.preferredAlignments[type] = max(widest, part.alignment(true));
  }

  /** Without a part, the alignment is the size, rounded up to a power of two. */
  private set(type: i32, bits: u64, part: Part | null): void {
    const natural = 1 << min(29, 32 - clz(max(1, i32((bits + 7) >> 3)) - 1));
    this.bits[type] = bits;
    this.alignments[type] = part ? part.alignment(false) : natural;
    this.preferredAlignments[type] = part ? part.alignment(true) : natural;
  }
}

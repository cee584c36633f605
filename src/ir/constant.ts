import { ConstantCode, TypeCode } from '../abi/bitcode.js';
import { type Plain, plainOf } from '../core/editing.js';
import { floatOfBits } from './floats.js';
import type { GlobalValue } from './global.js';
import type { Field } from './store.js';
import type { Type } from './type.js';
import { Value } from './value.js';

/** `integer` covers bytes; `aggregate` covers vectors, arrays and structs; `null` is a null pointer; `expression` is whatever else is left. */
export type ConstantKind = 'integer' | 'float' | 'null' | 'undef' | 'poison' | 'aggregate' | 'global' | 'expression';

const LITERAL_CODES = new Set([
  ConstantCode.Null,
  ConstantCode.Integer,
  ConstantCode.WideInteger,
  ConstantCode.Byte,
  ConstantCode.WideByte,
  ConstantCode.Float,
  ConstantCode.Aggregate,
  ConstantCode.Data,
  ConstantCode.String,
  ConstantCode.CString,
]);

const NO_GLOBALS: ReadonlySet<GlobalValue> = new Set();

/** A value that is known before the program runs. Equal scalar constants are one object. */
export class Constant extends Value {
  /** @internal A bundler renames a class that mentions itself. */
  static override readonly name: string = 'Constant';
  /** @internal */
  readonly code: ConstantCode | undefined;
  /** @internal */
  readonly fields: readonly Field[];
  /** @internal The id to write for its type, which may have several. */
  readonly typeId: number;
  /** @internal Its value id, once the core has it. */
  id: number | undefined;
  #globals: ReadonlySet<GlobalValue> | undefined;

  /** @internal */
  constructor(type: Type, code: ConstantCode | undefined, fields: readonly Field[], typeId = type.id) {
    super(type);
    this.typeId = typeId;
    this.code = code;
    this.fields = fields;
  }

  get kind(): ConstantKind {
    if (this.code === undefined) return 'global';
    if (this.code === ConstantCode.Undef) return 'undef';
    if (this.code === ConstantCode.Poison) return 'poison';
    if (!LITERAL_CODES.has(this.code)) return 'expression';
    const { kind } = this.type;
    if (kind === 'integer' || kind === 'float') return kind;
    if (kind === 'byte') return 'integer';
    return kind === 'vector' || kind === 'array' || kind === 'struct' ? 'aggregate' : 'null';
  }

  /** An integer's value, read as unsigned. */
  get unsigned(): bigint | undefined {
    return this.kind === 'integer' ? this.bits : undefined;
  }

  /** An integer's value, read as signed. */
  get signed(): bigint | undefined {
    return this.kind === 'integer' ? BigInt.asIntN(this.type.width, this.bits) : undefined;
  }

  /** A floating-point value, rounded if its format is wider than `double`. */
  get float(): number | undefined {
    return this.kind === 'float' ? floatOfBits(this.type.code, this.bits) : undefined;
  }

  /** An element of an aggregate, or of one that is `undef` or `poison`. */
  element(index: number): Constant | undefined {
    const { constants } = this.store;
    const type = Number.isInteger(index) && index >= 0 && index < this.type.length && this.type.elementAt(index);
    if (!type || this.code === undefined || this.kind === 'expression') return undefined;
    if (this.code === ConstantCode.Aggregate) return this.fields[index] as Constant;
    const isData = [ConstantCode.Data, ConstantCode.String, ConstantCode.CString].includes(this.code);
    if (isData) return constants.ofBits(type, BigInt((this.fields[index] as Plain | undefined) ?? 0));
    // One record stands for every element.
    return constants.intern(type, this.code, this.fields);
  }

  /** @internal The globals that it is or names. */
  get globals(): ReadonlySet<GlobalValue> {
    if (this.#globals) return this.#globals;
    const inParts = this.fields.flatMap((field) => (field instanceof Constant ? [...field.globals] : []));
    const globals = this.code === undefined ? [this as Constant as GlobalValue] : inParts;
    return (this.#globals = globals.length === 0 ? NO_GLOBALS : new Set(globals));
  }

  /** @internal The bits of an integer or floating-point scalar. */
  get bits(): bigint {
    const words = this.fields.map((field) => BigInt(field as Plain));
    if (this.type.code === TypeCode.X86Fp80 && words.length === 2) return (words[0] << 16n) | words[1];
    const decoded = this.code === ConstantCode.Float ? words : words.map(decodeSigned);
    const bits = decoded.reduceRight((high, word) => (high << 64n) | BigInt.asUintN(64, word), 0n);
    return BigInt.asUintN(this.type.width, bits);
  }

  override toString(): string {
    return `${this.type} ${this.signed ?? this.float ?? this.kind}`;
  }
}

// A signed word has its sign in the lowest bit, and "minus zero" is the least number.

function decodeSigned(word: bigint): bigint {
  if (word === 1n) return -(2n ** 63n);
  return word & 1n ? -(word >> 1n) : word >> 1n;
}

function encodeSigned(value: bigint): bigint {
  return BigInt.asUintN(64, value < 0n ? (-value << 1n) | 1n : value << 1n);
}

/** @internal The record of an integer or floating-point scalar: the reverse of `Constant.bits`. */
export function recordOfBits(type: Type, bits: bigint): [ConstantCode, Plain[]] {
  if (bits === 0n) return [ConstantCode.Null, []];
  if (type.code === TypeCode.X86Fp80) return [ConstantCode.Float, [bits >> 16n, bits & 0xffffn].map(plainOf)];
  const words = Array.from({ length: Math.ceil(type.width / 64) }, (_, at) => bits >> BigInt(64 * at));
  if (type.kind === 'float') return [ConstantCode.Float, words.map((word) => plainOf(BigInt.asUintN(64, word)))];
  const signed = words.map((word) => plainOf(encodeSigned(BigInt.asIntN(Math.min(type.width, 64), word))));
  if (type.kind === 'byte') return [words.length > 1 ? ConstantCode.WideByte : ConstantCode.Byte, signed];
  return [words.length > 1 ? ConstantCode.WideInteger : ConstantCode.Integer, signed];
}

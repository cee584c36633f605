import { TypeCode } from '../abi/bitcode.js';
import { spellType, type TypeRecord } from '../base/type-text.js';
import type { Store } from './store.js';
import { INSPECT } from './value.js';

export type TypeKind =
  | 'void'
  | 'integer'
  | 'byte'
  | 'float'
  | 'pointer'
  | 'vector'
  | 'array'
  | 'struct'
  | 'function'
  | 'label'
  | 'metadata'
  | 'other';

const KINDS: Partial<Record<TypeCode, TypeKind>> = {
  [TypeCode.Void]: 'void',
  [TypeCode.Integer]: 'integer',
  [TypeCode.Byte]: 'byte',
  [TypeCode.Pointer]: 'pointer',
  [TypeCode.OpaquePointer]: 'pointer',
  [TypeCode.Vector]: 'vector',
  [TypeCode.Array]: 'array',
  [TypeCode.LiteralStruct]: 'struct',
  [TypeCode.Struct]: 'struct',
  [TypeCode.Opaque]: 'struct',
  [TypeCode.Function]: 'function',
  [TypeCode.Label]: 'label',
  [TypeCode.Metadata]: 'metadata',
};

// prettier-ignore
const FLOAT_WIDTHS: Partial<Record<TypeCode, number>> = {
  [TypeCode.Half]: 16, [TypeCode.BFloat]: 16, [TypeCode.Float]: 32, [TypeCode.Double]: 64, [TypeCode.X86Fp80]: 80,
  [TypeCode.Fp128]: 128, [TypeCode.PpcFp128]: 128,
};

/** A type of one module. Equal types are one object, so `===` compares them. */
export class Type {
  /** Every floating-point format is a `float`; `toString` tells them apart. */
  readonly kind: TypeKind;
  /** The name of a named struct, and otherwise empty. */
  readonly name: string;
  /** @internal */
  readonly store: Store;
  /** @internal */
  readonly id: number;
  /** @internal */
  readonly code: TypeCode;
  readonly #numbers: readonly number[];
  readonly #partIds: readonly number[];

  /** @internal */
  constructor(store: Store, id: number, { code, numbers, parts, name }: TypeRecord) {
    this.store = store;
    this.id = id;
    this.code = code;
    this.#numbers = numbers;
    this.#partIds = parts;
    this.name = name;
    this.kind = FLOAT_WIDTHS[code] ? 'float' : (KINDS[code] ?? 'other');
  }

  /** The bits of an integer, byte or floating-point type, and 0 for any other. */
  get width(): number {
    return this.kind === 'integer' || this.kind === 'byte' ? this.#numbers[0] : (FLOAT_WIDTHS[this.code] ?? 0);
  }

  /** The number of elements of a vector, array or struct, and 0 for any other type. */
  get length(): number {
    if (this.kind === 'struct') return this.#partIds.length;
    return this.kind === 'vector' || this.kind === 'array' ? this.#numbers[0] : 0;
  }

  /** The element of a vector or array, or what a typed pointer points to. */
  get element(): Type | undefined {
    return this.kind === 'vector' || this.kind === 'array' || this.code === TypeCode.Pointer
      ? this.#part(0)
      : undefined;
  }

  /** A vector's element, and any other type itself. */
  get scalar(): Type {
    return this.kind === 'vector' ? this.#part(0) : this;
  }

  /** A struct's elements. */
  get fields(): Type[] {
    return this.kind === 'struct' ? this.#parts : [];
  }

  /** What a function type returns. */
  get result(): Type | undefined {
    return this.kind === 'function' ? this.#part(0) : undefined;
  }

  get parameters(): Type[] {
    return this.kind === 'function' ? this.#parts.slice(1) : [];
  }

  get isVariadic(): boolean {
    return this.kind === 'function' && this.#numbers[0] !== 0;
  }

  /** A pointer's address space, and 0 for any other type. */
  get addressSpace(): number {
    return this.kind === 'pointer' ? (this.#numbers[0] ?? 0) : 0;
  }

  /** @internal */
  get isScalable(): boolean {
    return this.kind === 'vector' && Boolean(this.#numbers[1]);
  }

  /** @internal Whether a value can have this type and be stored. */
  get isSized(): boolean {
    return !['void', 'function', 'label', 'metadata'].includes(this.kind) && !this.#isOpaque;
  }

  /** @internal What tells this type from every other that has no name. */
  get shape(): string {
    return shapeOf(this.code, this.#numbers, this.#partIds);
  }

  /** @internal The type of an aggregate's or vector's element. */
  elementAt(index: number): Type | undefined {
    if (this.kind === 'struct') return index < this.length ? this.#part(index) : undefined;
    return this.kind === 'pointer' ? undefined : this.element;
  }

  /** The type as LLVM prints it. */
  toString(): string {
    const { code, name } = this;
    if (code === TypeCode.Struct || code === TypeCode.Opaque) return `%${name || this.id}`;
    const record = { code, name, numbers: this.#numbers, parts: this.#partIds };
    return spellType(record, (id) => String(this.store.types.at(id)));
  }

  /** @internal */
  [INSPECT](): string {
    return this.toString();
  }

  get #isOpaque(): boolean {
    return this.code === TypeCode.Opaque || this.code === TypeCode.Token;
  }

  get #parts(): Type[] {
    return this.#partIds.map((id) => this.store.types.at(id));
  }

  #part(index: number): Type {
    return this.store.types.at(this.#partIds[index]);
  }
}

/** @internal */
export function shapeOf(code: TypeCode, numbers: readonly number[], partIds: readonly number[]): string {
  // Older releases leave out trailing zeros. Only a target type, which has a name, has more than two numbers.
  let shape = `${code} ${numbers[0] ?? 0} ${numbers[1] ?? 0}`;
  for (const id of partIds) shape += ` ${id}`;
  return shape;
}

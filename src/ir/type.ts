import { TypeCode } from '../abi/bitcode.js';
import type { Store } from './store.js';

export type TypeKind =
  | 'void'
  | 'integer'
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

const FLOATS: Partial<Record<TypeCode, readonly [name: string, width: number]>> = {
  [TypeCode.Half]: ['half', 16],
  [TypeCode.BFloat]: ['bfloat', 16],
  [TypeCode.Float]: ['float', 32],
  [TypeCode.Double]: ['double', 64],
  [TypeCode.X86Fp80]: ['x86_fp80', 80],
  [TypeCode.Fp128]: ['fp128', 128],
  [TypeCode.PpcFp128]: ['ppc_fp128', 128],
};

const OTHER_NAMES: Partial<Record<TypeCode, string>> = {
  [TypeCode.Token]: 'token',
  [TypeCode.X86Mmx]: 'x86_mmx',
  [TypeCode.X86Amx]: 'x86_amx',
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
  constructor(store: Store, id: number, code: TypeCode, numbers: number[], partIds: number[], name: string) {
    this.store = store;
    this.id = id;
    this.code = code;
    this.#numbers = numbers;
    this.#partIds = partIds;
    this.name = name;
    this.kind = FLOATS[code] ? 'float' : (KINDS[code] ?? 'other');
  }

  /** The bits of an integer or floating-point type, and 0 for any other. */
  get width(): number {
    return this.kind === 'integer' ? this.#numbers[0] : (FLOATS[this.code]?.[1] ?? 0);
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
    const space = this.addressSpace === 0 ? '' : ` addrspace(${this.addressSpace})`;
    switch (this.kind) {
      case 'integer':
        return `i${this.width}`;
      case 'pointer':
        return this.element ? `${this.element}${space}*` : `ptr${space}`;
      case 'vector':
        return `<${this.isScalable ? 'vscale x ' : ''}${this.length} x ${this.element}>`;
      case 'array':
        return `[${this.length} x ${this.element}]`;
      case 'function':
        return `${this.result} (${[...this.parameters, ...(this.isVariadic ? ['...'] : [])].join(', ')})`;
      case 'struct': {
        if (this.code !== TypeCode.LiteralStruct) return `%${this.name || this.id}`;
        const body = this.length === 0 ? '{}' : `{ ${this.fields.join(', ')} }`;
        return this.#numbers[0] ? `<${body}>` : body;
      }
      case 'other':
        return OTHER_NAMES[this.code] ?? `target("${this.name}")`;
      default:
        return FLOATS[this.code]?.[0] ?? this.kind;
    }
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
  // Older releases leave out trailing zeros.
  return `${code}:${numbers.slice(0, numbers.findLastIndex(Boolean) + 1)}:${partIds}`;
}

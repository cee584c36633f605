import { Space, TypeCode } from '../abi/bitcode.js';
import { Listable } from '../abi/editing.js';
import { Since } from '../abi/releases.js';
import { NAMED_TYPES } from '../base/type-text.js';
import { checkWhole, misuse } from './misuse.js';
import type { Store } from './store.js';
import { shapeOf, Type } from './type.js';

const MAX_INTEGER_WIDTH = 2 ** 23;
const MAX_ADDRESS_SPACE = 2 ** 24 - 1;

/** Makes and finds the types of one module. */
export class Types {
  readonly #store: Store;
  readonly #byId: Type[] = [];
  #byShape: Map<string, Type> | undefined;

  /** @internal */
  constructor(store: Store) {
    this.#store = store;
  }

  get void(): Type {
    return this.#intern(TypeCode.Void);
  }

  get half(): Type {
    return this.#intern(TypeCode.Half);
  }

  get bfloat(): Type {
    this.#store.needRelease('bfloat', Since.BFloat);
    return this.#intern(TypeCode.BFloat);
  }

  get float(): Type {
    return this.#intern(TypeCode.Float);
  }

  get double(): Type {
    return this.#intern(TypeCode.Double);
  }

  /** @internal */
  get label(): Type {
    return this.#intern(TypeCode.Label);
  }

  get metadata(): Type {
    return this.#intern(TypeCode.Metadata);
  }

  /** @internal */
  get token(): Type {
    return this.#intern(TypeCode.Token);
  }

  integer(width: number): Type {
    return this.#intern(TypeCode.Integer, [checkWhole('the width', width, 1, MAX_INTEGER_WIDTH)]);
  }

  /** `bN`: memory's bits, which may be those of a pointer. */
  byte(width: number): Type {
    this.#store.needRelease('a byte type', Since.ByteTypes);
    return this.#intern(TypeCode.Byte, [checkWhole('the width', width, 1, MAX_INTEGER_WIDTH)]);
  }

  /** A pointer in the module's own style: where pointers are opaque, `pointee` makes no difference. */
  pointer(pointee: Type, addressSpace = 0): Type {
    this.#store.own('the pointee', pointee, Type);
    checkWhole('the address space', addressSpace, 0, MAX_ADDRESS_SPACE);
    if (this.hasOpaquePointers) return this.#intern(TypeCode.OpaquePointer, [addressSpace]);
    if (['void', 'label', 'metadata'].includes(pointee.kind)) throw misuse(`nothing can point to ${pointee}`);
    return this.#intern(TypeCode.Pointer, [pointee, addressSpace]);
  }

  vector(element: Type, length: number): Type {
    if (!['integer', 'byte', 'float', 'pointer'].includes(this.#store.own('the element', element, Type).kind)) {
      throw misuse(`a vector cannot hold ${element}`);
    }
    return this.#intern(TypeCode.Vector, [checkWhole('the length', length, 1, 2 ** 32 - 1), element]);
  }

  array(element: Type, length: number): Type {
    const count = checkWhole('the length', length, 0, Number.MAX_SAFE_INTEGER);
    return this.#intern(TypeCode.Array, [count, this.sized('the element', element)]);
  }

  /** A struct without a name. */
  struct(fields: readonly Type[]): Type {
    return this.#intern(TypeCode.LiteralStruct, [0, ...fields.map((field) => this.sized('a field', field))]);
  }

  function(result: Type, parameters: readonly Type[], isVariadic = false): Type {
    for (const part of [result, ...parameters]) this.#store.own('a part of a function type', part, Type);
    if (['function', 'label', 'metadata'].includes(result.kind)) throw misuse(`a function cannot return ${result}`);
    const wrong = parameters.find(({ kind }) => kind === 'void' || kind === 'function');
    if (wrong) throw misuse(`a parameter cannot be of type ${wrong}`);
    return this.#intern(TypeCode.Function, [Number(Boolean(isVariadic)), result, ...parameters]);
  }

  /** The named struct, if the module has it. */
  named(name: string): Type | undefined {
    return this.#all.find((type) => type.kind === 'struct' && type.name !== '' && type.name === name);
  }

  /** @internal */
  get hasOpaquePointers(): boolean {
    const { hasTyped, hasOpaque } = this.#store.editor.pointers;
    return hasOpaque || (!hasTyped && this.#store.release >= Since.OpaquePointers);
  }

  /** @internal `scalar`, or a vector of it with the lanes of `model` if that is a vector. */
  withLanesOf(model: Type, scalar: Type): Type {
    if (model.kind !== 'vector') return scalar;
    return this.#intern(TypeCode.Vector, [model.length, scalar, ...(model.isScalable ? [1] : [])]);
  }

  /** @internal */
  sized(what: string, type: Type): Type {
    if (!this.#store.own(what, type, Type).isSized) throw misuse(`${what} is ${type}, which has no size`);
    return type;
  }

  /** @internal */
  at(id: number): Type {
    const { editor } = this.#store;
    if (this.#byId.length === 0 && editor.pointers.hasTyped && editor.pointers.hasOpaque) this.#erasePointees();
    return (this.#byId[id] ??= new Type(this.#store, id, editor.type(id)));
  }

  /**
   * A link of typed and opaque pointers keeps both kinds of record, and LLVM reads them all as opaque. Types that then
   * look alike are one object, with the first of their ids.
   */
  #erasePointees(): void {
    const { editor } = this.#store;
    const known = new Map<string, Type>();
    for (let id = 0, count = editor.count(Space.Type); id < count; id++) {
      const record = editor.type(id);
      const isPointer = record.code === TypeCode.Pointer;
      // Only a struct with an identity can come after a type that names it.
      const parts = isPointer ? [] : record.parts.map((part) => this.#byId[part]?.id ?? part);
      const type = new Type(this.#store, id, {
        ...record,
        parts,
        code: isPointer ? TypeCode.OpaquePointer : record.code,
      });
      const key = NAMED_TYPES.includes(type.code) ? String(id) : type.shape;
      known.set(key, (this.#byId[id] = known.get(key) ?? type));
    }
  }

  get #all(): Type[] {
    return Array.from({ length: this.#store.editor.count(Space.Type) }, (_, id) => this.at(id));
  }

  #intern(code: TypeCode, fields: readonly (number | Type)[] = []): Type {
    const store = this.#store;
    this.#byShape ??= new Map(this.#all.map((type) => [type.shape, type]));
    const numbers = fields.filter((field) => typeof field === 'number');
    const parts = fields.filter((field) => field instanceof Type).map(({ id }) => id);
    const shape = shapeOf(code, numbers, parts);
    let type = this.#byShape.get(shape);
    if (!type) {
      type = this.at(store.put(Listable.Type, [{ code, fields }]));
      this.#byShape.set(shape, type);
    }
    return type;
  }
}

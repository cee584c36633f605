import { ConstantCode, Space } from '../abi/bitcode.js';
import { Listable } from '../abi/editing.js';
import { Since } from '../abi/releases.js';
import { encodeName } from '../base/names.js';
import { Reference } from '../core/editing.js';
import { Constant, recordOfBits } from './constant.js';
import { bitsOfFloat } from './floats.js';
import { misuse } from './misuse.js';
import type { Field, Store } from './store.js';
import { Type } from './type.js';

/** Keeps a cycle in a damaged file from overflowing the stack. */
const MAX_NESTING = 1000;
const SCALARS = [ConstantCode.Integer, ConstantCode.Byte, ConstantCode.Float];
/** These have their signature only as the pointee of their type. */
const OLD_ASSEMBLY = [ConstantCode.AssemblyWithDialect, ConstantCode.AssemblyWithUnwind];

/** Makes the constants of one module. */
export class Constants {
  readonly #store: Store;
  readonly #byId = new Map<number, Constant>();
  readonly #byKey = new Map<string, Constant>();
  readonly #serials = new Map<object, number>();
  #nesting = 0;

  /** @internal */
  constructor(store: Store) {
    this.#store = store;
  }

  /** The value must fit the type, as a signed or as an unsigned number. A vector type has it in every lane. */
  integer(type: Type, value: number | bigint | boolean): Constant {
    const { width } = this.#scalarOf(type, 'integer');
    if (!Number.isSafeInteger(value) && typeof value !== 'bigint' && typeof value !== 'boolean') {
      throw misuse(`${value} is not a safe integer, a bigint or a boolean`);
    }
    const whole = BigInt(value);
    const bits = BigInt.asUintN(width, whole);
    if (whole !== bits && whole !== BigInt.asIntN(width, whole)) throw misuse(`${value} does not fit ${type.scalar}`);
    return this.#splat(type, bits);
  }

  /** The value is rounded to the type. A vector type has it in every lane. */
  float(type: Type, value: number): Constant {
    const { code } = this.#scalarOf(type, 'float');
    if (typeof value !== 'number') throw misuse(`${value} is not a number`);
    return this.#splat(type, bitsOfFloat(code, value));
  }

  /** Zero, a null pointer, or `zeroinitializer`. */
  zero(type: Type): Constant {
    return this.intern(this.#store.types.sized('the type', type), ConstantCode.Null, []);
  }

  undef(type: Type): Constant {
    return this.intern(this.#store.types.sized('the type', type), ConstantCode.Undef, []);
  }

  poison(type: Type): Constant {
    this.#store.needRelease('poison', Since.Poison);
    return this.intern(this.#store.types.sized('the type', type), ConstantCode.Poison, []);
  }

  /** A vector, array or struct. */
  aggregate(type: Type, elements: readonly Constant[]): Constant {
    const { kind, length, isScalable } = this.#store.types.sized('the type', type);
    if (!['vector', 'array', 'struct'].includes(kind) || isScalable) throw misuse(`${type} has no list of elements`);
    if (elements.length !== length) throw misuse(`${type} has ${length} elements, not ${elements.length}`);
    for (const [at, element] of elements.entries()) {
      if (this.#store.own(`element ${at}`, element, Constant).type !== type.elementAt(at)) {
        throw misuse(`element ${at} of ${type} cannot be ${element}`);
      }
    }
    const uniform = [ConstantCode.Null, ConstantCode.Undef, ConstantCode.Poison].find((code) =>
      elements.every((element) => element.code === code),
    );
    return uniform ? this.intern(type, uniform, []) : this.intern(type, ConstantCode.Aggregate, [...elements]);
  }

  /** An array of `i8` with the text's UTF-8. No NUL is added. */
  string(text: string): Constant {
    if (typeof text !== 'string') throw misuse(`${text} is not a string`);
    const { types } = this.#store;
    const bytes = [...encodeName(text)];
    const type = types.array(types.integer(8), bytes.length);
    return bytes.some(Boolean) ? this.intern(type, ConstantCode.String, bytes) : this.zero(type);
  }

  /** @internal Poison where the release has it. */
  nothing(type: Type): Constant {
    return this.intern(type, this.#store.release >= Since.Poison ? ConstantCode.Poison : ConstantCode.Undef, []);
  }

  /** @internal */
  ofBits(type: Type, bits: bigint): Constant {
    return this.intern(type, ...recordOfBits(type, bits));
  }

  /** @internal */
  intern(type: Type, code: ConstantCode, fields: readonly Field[], typeId = type.id): Constant {
    if (SCALARS.includes(code) && fields.every((field) => field === 0)) {
      return this.intern(type, ConstantCode.Null, []);
    }
    const key = `${typeId} ${code} ${fields.map((field) => (typeof field === 'object' ? this.#serial(field) : field))}`;
    const constant = this.#byKey.get(key) ?? new Constant(type, code, fields, typeId);
    this.#byKey.set(key, constant);
    return constant;
  }

  /** @internal Makes a constant of a file, whose operands `readFields` may have to make first. */
  read(typeId: number, code: ConstantCode, readFields: () => Field[]): Constant {
    const type = this.#store.types.at(typeId);
    if (code === ConstantCode.Aggregate && !['vector', 'array', 'struct'].includes(type.kind)) {
      throw this.#store.malformed(`a constant of type ${type} has elements`);
    }
    try {
      if (++this.#nesting > MAX_NESTING) {
        throw this.#store.malformed(`a constant contains itself, or is nested more than ${MAX_NESTING} deep`);
      }
      return this.intern(type, code, readFields(), OLD_ASSEMBLY.includes(code) ? typeId : type.id);
    } finally {
      this.#nesting--;
    }
  }

  /** @internal A module-level value: a global or a constant. */
  at(id: number): Constant {
    const store = this.#store;
    let constant = this.#byId.get(id);
    if (constant) return constant;
    const [setType, record] = store.editor.list(Listable.Constant, id);
    if (!record) return store.globals.at(id);
    const type = (setType.operands[0] as Reference).id;
    constant = this.read(type, record.code, () => record.operands.map((operand) => store.resolve(operand)));
    constant.id ??= id;
    this.#byId.set(id, constant);
    return constant;
  }

  /** @internal */
  idOf(constant: Constant): number {
    const { typeId, code = ConstantCode.Null, fields } = constant;
    const setType = { code: ConstantCode.SetType, fields: [new Reference(Space.Type, typeId)] };
    return (constant.id ??= this.#store.put(Listable.Constant, [setType, { code, fields }]));
  }

  #serial(field: object): string {
    if (!this.#serials.has(field)) this.#serials.set(field, this.#serials.size);
    return `#${this.#serials.get(field)}`;
  }

  #scalarOf(type: Type, kind: 'integer' | 'float'): Type {
    const { scalar } = this.#store.own('the type', type, Type);
    if ((scalar.kind === 'byte' ? 'integer' : scalar.kind) !== kind)
      throw misuse(`${type} is not ${kind === 'float' ? 'a floating-point' : 'an integer'} type`);
    return scalar;
  }

  #splat(type: Type, bits: bigint): Constant {
    if (bits === 0n) return this.zero(type);
    const lane = this.ofBits(type.scalar, bits);
    return type.kind === 'vector' ? this.aggregate(type, Array<Constant>(type.length).fill(lane)) : lane;
  }
}

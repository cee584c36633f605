import { FunctionCode } from '../abi/bitcode.js';
import { Since } from '../abi/releases.js';
import { encodeName } from '../base/names.js';
import type { Attributes } from './attributes.js';
import type { CallInstruction } from './call.js';
import { Constant } from './constant.js';
import type { IRFunction } from './function.js';
import { InstructionBuilder } from './instruction-builder.js';
import { checkLocation, Instruction } from './instruction.js';
import { checkName, checkWhole, misuse } from './misuse.js';
import { Type } from './type.js';
import type { Value } from './value.js';

const PATCH_INTRINSIC = 'llvm.genx.GenISA.staticConstantPatchValue';

function integerOf(value: Value): bigint | undefined {
  return value instanceof Constant ? value.unsigned : undefined;
}

/** The scalar that a chain of `insertelement` certainly leaves in a lane. */
function insertedAt(vector: Value, lane: Value): Value | undefined {
  // In unreachable code an insert can feed itself.
  const seen = new Set<Value>();
  for (let at = vector; at instanceof Instruction && at.code === FunctionCode.InsertElement && !seen.has(at);) {
    seen.add(at);
    const [below, scalar, index] = at.operands;
    if (index === lane) return scalar;
    if (integerOf(index) === undefined || integerOf(lane) === undefined) return undefined;
    if (integerOf(index) === integerOf(lane)) return scalar;
    at = below;
  }
  return undefined;
}

/**
 * Makes instructions at an insertion point: LLVM's ordinary ones, and the helpers that IGC adds to LLVM's builder.
 * A request that makes no sense throws a `BifpackError` with the code `invalid-ir`, and leaves the module as it was.
 */
export class IRBuilder extends InstructionBuilder {
  /** `createCall` with two arguments; likewise up to five. */
  createCall2(callee: Value, a: Value, b: Value, name?: string): CallInstruction {
    return this.createCall(callee, [a, b], name);
  }

  createCall3(callee: Value, a: Value, b: Value, c: Value, name?: string): CallInstruction {
    return this.createCall(callee, [a, b, c], name);
  }

  createCall4(callee: Value, a: Value, b: Value, c: Value, d: Value, name?: string): CallInstruction {
    return this.createCall(callee, [a, b, c, d], name);
  }

  createCall5(callee: Value, a: Value, b: Value, c: Value, d: Value, e: Value, name?: string): CallInstruction {
    return this.createCall(callee, [a, b, c, d, e], name);
  }

  /** Whether some value is NaN or not zero, lane by lane. The values have one floating-point type; none give null. */
  createAnyValuesNotZero(values: readonly Value[]): Value | null {
    return this.#compareAll(values, 'une', 0, 'or');
  }

  /** Whether every value is 0.0 or -0.0, lane by lane. */
  createAllValuesAreZeroF(values: readonly Value[]): Value | null {
    return this.#compareAll(values, 'oeq', 0, 'and');
  }

  /** Whether every value is 1.0, lane by lane. */
  createAllValuesAreOneF(values: readonly Value[]): Value | null {
    return this.#compareAll(values, 'oeq', 1, 'and');
  }

  /** The scalar that an `insertelement` put into this lane, or else `createExtractElement`. Null gives null. */
  createExtractElementOrPropagate(vector: Value | null, index: Value | number | null, name?: string): Value | null {
    if (vector === null || index === null) return null;
    const lane = this.laneOf(vector, index);
    return insertedAt(vector, lane) ?? this.createExtractElement(vector, lane, name);
  }

  /** Finds or declares IGC's patch intrinsic for names of `size` bytes. The result is an `i32` by default. */
  getStaticConstantPatch(size: number, resultType?: Type): IRFunction {
    const { module } = this.place;
    const { types } = module;
    const result = this.store.own('the result type', resultType ?? types.integer(32), Type);
    if (result.kind !== 'integer') throw misuse(`a patch is an integer, not ${result}`);
    const type = types.function(result, [types.array(types.integer(8), checkWhole('the size', size, 1, 2 ** 31))]);
    const name = `${PATCH_INTRINSIC}.${result}.a${size}i8`;
    if (!module.getGlobal(name)) module.addFunction(name, type);
    const intrinsic = module.getFunction(name);
    if (intrinsic?.valueType !== type)
      throw misuse(`@${name} is taken by something that is no function of type ${type}`);
    intrinsic.attributes = this.#patchAttributes;
    return intrinsic;
  }

  /** An integer that the driver writes into the machine code, from the symbol `patchName`. */
  createStaticConstantPatch(patchName: string, resultType?: Type, name = ''): CallInstruction {
    const text = this.store.constants.string(patchName);
    if (!encodeName(patchName).some(Boolean)) throw misuse('a patch name must not be empty or all NUL');
    // Whatever the call could refuse must be refused before the intrinsic is declared.
    checkName(name);
    checkLocation(this.store, this.debugLocation);
    this.checkedBundles();
    return this.createCall(this.getStaticConstantPatch(text.type.length, resultType), [text], name);
  }

  get #patchAttributes(): Attributes {
    const { attributes, release } = this.store;
    const basic = attributes.empty.with('function', 'nounwind');
    const returning = release >= Since.WillReturn ? basic.with('function', 'willreturn') : basic;
    return release >= Since.MemoryAttribute
      ? returning.with('function', 'memory', 0)
      : returning.with('function', 'readnone');
  }

  #compareAll(values: readonly Value[], predicate: 'une' | 'oeq', bound: number, join: 'and' | 'or'): Value | null {
    if (values.length === 0) return null;
    const type = this.typeOf('value 0', values[0], 'float');
    for (const [at, value] of values.entries()) this.expect(`value ${at}`, value, type);
    const constant = this.store.constants.float(type, bound);
    const compare = (value: Value) => this.createFCmp(predicate, value, constant);
    return values.slice(1).reduce((all, value) => this.createBinary(join, all, compare(value)), compare(values[0]));
  }
}

import { FunctionCode } from '../abi/bitcode.js';
import { CallFlag } from '../abi/editing.js';
import { Since } from '../abi/releases.js';
import { checkOptionNames } from '../base/options.js';
import { BasicBlock } from './block.js';
import type { CallInstruction } from './call.js';
import { canCast, haveSameLanes } from './casts.js';
import { Constant } from './constant.js';
import { Emitter } from './emitter.js';
import { foldExtractElement, foldFloatCompare, foldLogic } from './fold.js';
import { GlobalValue } from './global.js';
import type { Instruction, PhiInstruction } from './instruction.js';
import { checkWhole, encodeAlignment, lookUp, misuse } from './misuse.js';
import {
  type Cast,
  CASTS,
  FLOAT_OPERATIONS,
  FLOAT_PREDICATES,
  type FloatPredicate,
  INTEGER_OPERATIONS,
  INTEGER_PREDICATES,
  type IntegerPredicate,
} from './opcodes.js';
import { Type } from './type.js';
import type { Value } from './value.js';

export type BinaryOperation = keyof typeof INTEGER_OPERATIONS | keyof typeof FLOAT_OPERATIONS;

export interface MemoryOptions {
  /** In bytes. Default: what the data layout gives the type. */
  readonly align?: number;
  readonly isVolatile?: boolean;
}

const BINARY_OPERATIONS = { ...INTEGER_OPERATIONS, ...FLOAT_OPERATIONS };
const ALLOCA_EXPLICIT_TYPE = 1 << 6;

function isFloatingPoint(type: Type): boolean {
  return type.kind === 'array' && type.element ? isFloatingPoint(type.element) : type.scalar.kind === 'float';
}

/** The part of an `IRBuilder` that makes LLVM's ordinary instructions. */
export class InstructionBuilder extends Emitter {
  /** Arithmetic, a shift or bitwise logic. `and` and `or` of two constants give a constant. */
  createBinary(operation: BinaryOperation, left: Value, right: Value, name?: string): Value {
    const code = lookUp('a binary operation', BINARY_OPERATIONS, operation);
    const isFloat = operation in FLOAT_OPERATIONS;
    this.expect('the right operand', right, this.typeOf('the left operand', left, isFloat ? 'float' : 'integer'));
    const folded = operation === 'and' || operation === 'or' ? foldLogic(operation, left, right) : undefined;
    return folded ?? this.emit(FunctionCode.Binary, [left, right, code, ...(isFloat ? this.fastMathFields : [])], name);
  }

  createFNeg(value: Value, name?: string): Value {
    const type = this.typeOf('the operand', value, 'float');
    if (this.store.release < Since.FloatNegation)
      return this.createBinary('fsub', this.store.constants.float(type, -0), value, name);
    return this.emit(FunctionCode.Unary, [value, 0, ...this.fastMathFields], name);
  }

  createICmp(predicate: IntegerPredicate, left: Value, right: Value, name?: string): Value {
    const code = lookUp('a predicate of icmp', INTEGER_PREDICATES, predicate);
    this.expect('the right operand', right, this.typeOf('the left operand', left, 'integer', 'pointer'));
    return this.emit(FunctionCode.Compare, [left, right, code], name);
  }

  /** Two constants give a constant. */
  createFCmp(predicate: FloatPredicate, left: Value, right: Value, name?: string): Value {
    const code = lookUp('a predicate of fcmp', FLOAT_PREDICATES, predicate);
    this.expect('the right operand', right, this.typeOf('the left operand', left, 'float'));
    const folded = foldFloatCompare(code, left, right);
    return folded ?? this.emit(FunctionCode.Compare, [left, right, code, ...this.fastMathFields], name);
  }

  /** A value that has the type already is returned as it is, so one `bitcast` serves typed and opaque pointers. */
  createCast(cast: Cast, value: Value, type: Type, name?: string): Value {
    const code = lookUp('a cast', CASTS, cast);
    if (this.typeOf('the operand', value) === this.store.own('the type', type, Type)) return value;
    if (!canCast(cast, value.type, type)) throw misuse(`${cast} cannot turn ${value.type} into ${type}`);
    return this.emit(FunctionCode.Cast, [value, type, code], name);
  }

  createSelect(condition: Value, ifTrue: Value, ifFalse: Value, name?: string): Value {
    const type = this.store.types.sized('the type', this.typeOf('the first choice', ifTrue));
    this.expect('the second choice', ifFalse, type);
    const conditionType = this.typeOf('the condition', condition, 'integer');
    if (conditionType.scalar.width !== 1 || (conditionType.kind === 'vector' && !haveSameLanes(conditionType, type))) {
      throw misuse(`the condition is ${condition}; it must be an i1, or one for each lane`);
    }
    return this.emit(
      FunctionCode.Select,
      [ifTrue, ifFalse, condition, ...this.#flagsFor(type, Since.SelectFastMath)],
      name,
    );
  }

  /** Give it its values with `addIncoming`. */
  createPhi(type: Type, name?: string): PhiInstruction {
    const fields = [this.store.types.sized('the type', type), ...this.#flagsFor(type, Since.PhiFastMath)];
    return this.emit(FunctionCode.Phi, fields, name) as PhiInstruction;
  }

  createAlloca(type: Type, name?: string, options: Pick<MemoryOptions, 'align'> = {}): Instruction {
    checkOptionNames(options, { align: true });
    const { types, constants } = this.store;
    const one = constants.integer(types.integer(32), 1);
    const flags = encodeAlignment(options.align) | ALLOCA_EXPLICIT_TYPE;
    return this.emit(FunctionCode.Alloca, [types.sized('the type', type), one.type, one, flags], name);
  }

  createLoad(type: Type, pointer: Value, name?: string, options: MemoryOptions = {}): Instruction {
    return this.emit(FunctionCode.Load, [pointer, type, ...this.#access(type, pointer, options)], name);
  }

  createStore(value: Value, pointer: Value, options: MemoryOptions = {}): Instruction {
    const access = this.#access(this.typeOf('the value', value), pointer, options);
    return this.emit(FunctionCode.Store, [pointer, value, ...access]);
  }

  /** The address of an element of the `type` that `pointer` points to. A plain number is an `i32` index. */
  createGEP(type: Type, pointer: Value, indices: readonly (Value | number)[], name?: string): Value {
    return this.#address(0, type, pointer, indices, name);
  }

  createInBoundsGEP(type: Type, pointer: Value, indices: readonly (Value | number)[], name?: string): Value {
    return this.#address(1, type, pointer, indices, name);
  }

  /** A plain number is an `i64` index. Two constants give a constant. */
  createExtractElement(vector: Value, index: Value | number, name?: string): Value {
    const lane = this.laneOf(vector, index);
    return foldExtractElement(vector, lane) ?? this.emit(FunctionCode.ExtractElement, [vector, lane], name);
  }

  /** A plain number is an `i64` index. */
  createInsertElement(vector: Value, element: Value, index: Value | number, name?: string): Value {
    const lane = this.laneOf(vector, index);
    this.expect('the element', element, vector.type.scalar);
    return this.emit(FunctionCode.InsertElement, [vector, element, lane], name);
  }

  /** The mask counts through the lanes of both vectors; -1 leaves a lane undefined. */
  createShuffleVector(first: Value, second: Value, mask: readonly number[], name?: string): Value {
    const { types, constants } = this.store;
    const type = this.typeOf('the first vector', first);
    if (type.kind !== 'vector' || type.isScalable) throw misuse(`${first} is not a vector of a fixed length`);
    this.expect('the second vector', second, type);
    const i32 = types.integer(32);
    const lanes = mask.map((lane) =>
      checkWhole('a lane', lane, -1, 2 * type.length - 1) < 0 ? constants.undef(i32) : constants.integer(i32, lane),
    );
    const fields = [first, second, constants.aggregate(types.vector(i32, lanes.length), lanes)];
    return this.emit(FunctionCode.Shuffle, fields, name);
  }

  createExtractValue(aggregate: Value, indices: readonly number[], name?: string): Value {
    this.#memberOf(aggregate, indices);
    return this.emit(FunctionCode.ExtractValue, [aggregate, ...indices], name);
  }

  createInsertValue(aggregate: Value, member: Value, indices: readonly number[], name?: string): Value {
    this.expect('the member', member, this.#memberOf(aggregate, indices));
    return this.emit(FunctionCode.InsertValue, [aggregate, member, ...indices], name);
  }

  /** Calls a function, with its calling convention, or a typed pointer to one. */
  createCall(callee: Value, values: readonly Value[], name?: string): CallInstruction {
    const pointer = this.typeOf('the callee', callee);
    const type = callee instanceof GlobalValue ? callee.valueType : pointer.kind === 'pointer' && pointer.element;
    if (!type || !type.result) throw misuse(`the callee is ${callee}; it must be a function or a typed pointer to one`);
    const { parameters, isVariadic } = type;
    if (isVariadic ? values.length < parameters.length : values.length !== parameters.length) {
      throw misuse(
        `${callee} takes ${isVariadic ? 'at least ' : ''}${parameters.length} arguments, not ${values.length}`,
      );
    }
    for (const [at, value] of values.entries()) {
      const what = `argument ${at} of ${callee}`;
      this.expect(what, value, parameters[at] ?? this.store.types.sized(what, this.typeOf(what, value)));
    }
    const fastMath = this.#flagsFor(type.result, 0);
    const flags = CallFlag.ExplicitType | (fastMath.length > 0 ? CallFlag.HasFastMath : 0);
    const fields = [0, flags, ...fastMath, type, callee, ...values];
    const call = this.emit(FunctionCode.Call, fields, name, this.checkedBundles()) as CallInstruction;
    call.followCallee();
    return call;
  }

  createBr(target: BasicBlock): Instruction {
    return this.emit(FunctionCode.Branch, [this.#target(target)]);
  }

  createCondBr(condition: Value, ifTrue: BasicBlock, ifFalse: BasicBlock): Instruction {
    this.expect('the condition', condition, this.store.types.integer(1));
    return this.emit(FunctionCode.Branch, [this.#target(ifTrue), this.#target(ifFalse), condition]);
  }

  createSwitch(value: Value, otherwise: BasicBlock, cases: readonly (readonly [Constant, BasicBlock])[]): Instruction {
    const type = this.#scalar('the value', value, 'integer');
    for (const [match] of cases) {
      this.expect('a case', this.store.own('a case', match, Constant), type);
      if (match.kind !== 'integer') throw misuse(`a case is ${match}; it must be an integer`);
    }
    if (new Set(cases.map(([match]) => match.unsigned)).size < cases.length) throw misuse('two cases have one value');
    const pairs = cases.flatMap(([match, target]) => [match, this.#target(target)]);
    return this.emit(FunctionCode.Switch, [type, value, this.#target(otherwise), ...pairs]);
  }

  /** Takes no value in a function that returns `void`. */
  createRet(value?: Value): Instruction {
    const { returnType } = this.place.function;
    if (value === undefined && returnType.kind === 'void') return this.emit(FunctionCode.Return, []);
    if (value === undefined) throw misuse(`${this.place.function} must return a value of type ${returnType}`);
    this.expect('the result', value, returnType);
    return this.emit(FunctionCode.Return, [value]);
  }

  createUnreachable(): Instruction {
    return this.emit(FunctionCode.Unreachable, []);
  }

  /** @internal Checks a vector and an index into it, and returns the index as a value. */
  laneOf(vector: Value, index: Value | number): Value {
    if (this.typeOf('the vector', vector).kind !== 'vector') throw misuse(`${vector} is not a vector`);
    const lane = this.#index(index, 64);
    this.#scalar('the index', lane, 'integer');
    return lane;
  }

  /** @param release the first in which this instruction has fast-math flags */
  #flagsFor(type: Type, release: number): number[] {
    const takesFlags = this.store.release >= (type.kind === 'array' ? Since.ArrayFastMath : release);
    return takesFlags && isFloatingPoint(type) ? this.fastMathFields : [];
  }

  #index(index: Value | number, width: number): Value {
    return typeof index === 'number' ? this.store.constants.integer(this.store.types.integer(width), index) : index;
  }

  #scalar(what: string, value: Value, kind: 'integer' | 'pointer'): Type {
    if (this.typeOf(what, value, kind).kind !== kind) throw misuse(`${what} is ${value}; it must not be a vector`);
    return value.type;
  }

  #target(block: BasicBlock): BasicBlock {
    return this.place.body.checkOperand('the target', this.store.own('the target', block, BasicBlock));
  }

  #checkPointee(type: Type, pointer: Value): void {
    this.store.types.sized('the type', type);
    if ((pointer.type.scalar.element ?? type) !== type) throw misuse(`${pointer} does not point to ${type}`);
  }

  #access(type: Type, pointer: Value, options: MemoryOptions): number[] {
    checkOptionNames(options, { align: true, isVolatile: 'boolean' });
    this.#scalar('the pointer', pointer, 'pointer');
    this.#checkPointee(type, pointer);
    return [encodeAlignment(options.align), options.isVolatile ? 1 : 0];
  }

  #address(inBounds: 0 | 1, type: Type, pointer: Value, given: readonly (Value | number)[], name?: string): Value {
    const indices = given.map((index) => this.#index(index, 32));
    const types = [
      this.typeOf('the pointer', pointer, 'pointer'),
      ...indices.map((index) => this.typeOf('an index', index, 'integer')),
    ];
    this.#checkPointee(type, pointer);
    const vectors = types.filter(({ kind }) => kind === 'vector');
    if (!vectors.every((vector) => haveSameLanes(vector, vectors[0]))) throw misuse('the vectors differ in length');
    return this.emit(FunctionCode.Gep, [inBounds, type, pointer, ...indices], name);
  }

  #memberOf(aggregate: Value, indices: readonly number[]): Type {
    let type = this.typeOf('the aggregate', aggregate);
    if (indices.length === 0) throw misuse('a member needs at least one index');
    for (const index of indices) {
      if (type.kind !== 'struct' && type.kind !== 'array') throw misuse(`${type} is not a struct or an array`);
      type = type.elementAt(checkWhole(`the index into ${type}`, index, 0, type.length - 1)) as Type;
    }
    return type;
  }
}

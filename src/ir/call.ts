import { ConstantCode, Effect, FunctionCode, GlobalKind, Space } from '../abi/bitcode.js';
import { BODY_RECORDS } from '../abi/body-records.generated.js';
import { CallFlag, Trait, Words } from '../abi/editing.js';
import { CallOperand, OperandBundleOperand } from '../abi/operands.generated.js';
import { Reference } from '../core/editing.js';
import { Attributes } from './attributes.js';
import type { BasicBlock } from './block.js';
import { Constant } from './constant.js';
import type { IRFunction } from './function.js';
import type { GlobalValue } from './global.js';
import { Instruction, PhiInstruction } from './instruction.js';
import { checkCallingConvention } from './opcodes.js';
import type { Field } from './store.js';
import { Type } from './type.js';
import { Value } from './value.js';

export interface OperandBundle {
  readonly tag: string;
  readonly inputs: readonly Value[];
}

/** A `call`, `invoke` or `callbr`. */
export class CallInstruction extends Instruction {
  /**
   * @internal The id that the file has for its signature. Where several ids are one type, LLVM still finds in this one
   * what an old `byval`, `sret` or inline assembly points to.
   */
  signatureId: number | undefined;

  /** @internal The list that the file had, once another has been assigned. */
  savedAttributes: Attributes | undefined;
  /** @internal Whether it was made here, or given another callee. */
  isRetargeted = false;

  /** The signature that it calls with. */
  get functionType(): Type {
    return this.fields[this.#calleePlace - 1] as Type;
  }

  /** A function, or any other pointer. A new one must have the type of the old, and gives the call its convention. */
  get callee(): Value {
    return this.fields[this.#calleePlace] as Value;
  }

  set callee(callee: Value) {
    this.setField(this.#calleePlace, callee);
  }

  get arguments(): Value[] {
    return this.fields.slice(this.#calleePlace + 1) as Value[];
  }

  /** A direct call gets its callee's. With any other, the call's behaviour is undefined. */
  get callingConvention(): number {
    return (this.#flags >> this.#conventionShift) & CallFlag.ConventionMask;
  }

  set callingConvention(convention: number) {
    const difference = checkCallingConvention(convention) ^ this.callingConvention;
    this.fields[CallOperand.Flags] = this.#flags ^ (difference << this.#conventionShift);
    this.body.touch();
  }

  /** The call's own, without the callee's. */
  get attributes(): Attributes {
    const list = this.fields[CallOperand.Attributes];
    return list instanceof Attributes ? list : this.store.attributes.empty;
  }

  set attributes(list: Attributes) {
    this.savedAttributes ??= this.attributes;
    this.fields[CallOperand.Attributes] = this.store.own('the list', list, Attributes).checkFits(this.arguments.length);
    this.body.touch();
  }

  get operandBundles(): OperandBundle[] {
    const tags = this.store.vocabulary(Words.BundleTags);
    return this.bundles.map(({ fields }) => {
      return {
        tag: tags[(fields[OperandBundleOperand.Tag] as Reference).id],
        inputs: fields.filter((field) => field instanceof Value),
      };
    });
  }

  /** @internal Calls a function whose signature may differ from the old one, as long as the arguments fit it. */
  retarget(callee: GlobalValue): void {
    this.fields.splice(this.#calleePlace - 1, 2, callee.valueType, callee);
    this.body.note(this);
    this.followCallee();
  }

  /** @internal The function that it calls, through any casts and aliases. */
  get target(): IRFunction | undefined {
    const seen = new Set<Value>();
    for (let value: Value | undefined = this.callee; value instanceof Constant && !seen.has(value);) {
      seen.add(value);
      const global: GlobalValue | undefined = value.kind === 'global' ? (value as GlobalValue) : undefined;
      if (global?.traits[Trait.Kind] === GlobalKind.Function) return global as IRFunction;
      if (global) value = global.traits[Trait.Kind] === GlobalKind.Alias ? global.held(Trait.Target) : undefined;
      else
        value = value.code === ConstantCode.Cast ? value.fields.find((field) => field instanceof Constant) : undefined;
    }
    return undefined;
  }

  /** @internal */
  followCallee(): void {
    this.isRetargeted = true;
    this.callingConvention = this.target?.callingConvention ?? this.callingConvention;
  }

  /** @internal Every change of an operand comes through here. */
  override changeFields(change: () => void): void {
    const { callee } = this;
    super.changeFields(change);
    if (this.callee !== callee) this.followCallee();
  }

  /** @internal Its record's operands, with the signature by its best id. */
  get written(): Field[] {
    const { callee, functionType } = this;
    const ids = [this.signatureId, (callee as Partial<GlobalValue>).traits?.[Trait.Type]];
    const id = ids.find((each) => each !== undefined && this.store.types.at(each) === functionType);
    return this.fields.with(this.#calleePlace - 1, new Reference(Space.Type, id ?? functionType.id));
  }

  /** @internal */
  get isMustTail(): boolean {
    return this.code === FunctionCode.Call && (this.#flags & CallFlag.MustTail) !== 0;
  }

  /** @internal */
  override get fastMathBits(): number {
    return this.code === FunctionCode.Call && this.#flags & CallFlag.HasFastMath ? Number(this.numbers.at(-1)) : 0;
  }

  get #flags(): number {
    return Number(this.fields[CallOperand.Flags]);
  }

  get #conventionShift(): number {
    return this.code === FunctionCode.Invoke ? 0 : CallFlag.ConventionShift;
  }

  get #calleePlace(): number {
    return this.fields.findIndex((field) => field instanceof Type) + 1;
  }
}

/** @internal An instruction of the class that its code calls for. It is not yet in the block's list. */
export function newInstruction(block: BasicBlock, code: FunctionCode, fields: Field[], type: Type): Instruction {
  const isCall = BODY_RECORDS[code].effect === Effect.Call;
  const Class = isCall ? CallInstruction : code === FunctionCode.Phi ? PhiInstruction : Instruction;
  return new Class(block, code, fields, type);
}

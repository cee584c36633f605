import { FunctionCode } from '../abi/bitcode.js';
import { Words } from '../abi/editing.js';
import { Since } from '../abi/releases.js';
import { checkOptionNames } from '../base/options.js';
import { BasicBlock } from './block.js';
import type { SideRecord } from './body.js';
import { newInstruction, type OperandBundle } from './call.js';
import { Constant } from './constant.js';
import { checkLocation, type DebugLocation, Instruction } from './instruction.js';
import type { Metadata } from './metadata.js';
import { checkName, misuse } from './misuse.js';
import { Module } from './module.js';
import { encodeFastMath, type FastMathFlag } from './opcodes.js';
import { resultType } from './result-type.js';
import type { Field, Store } from './store.js';
import type { Type, TypeKind } from './type.js';
import { Value } from './value.js';

/** What a builder puts on the instructions that can take it. */
export interface BuilderOptions {
  /** For floating-point arithmetic, comparisons, selects, phis and calls. */
  readonly fastMath?: readonly FastMathFlag[];
  /** The `!fpmath` node, for floating-point arithmetic and calls. */
  readonly fpMath?: Metadata;
  /** For every call. */
  readonly operandBundles?: readonly OperandBundle[];
}

/** The state of an `IRBuilder`: where instructions go, and what goes on them. */
export class Emitter {
  readonly module: Module;
  /** The location of each new instruction. */
  debugLocation: DebugLocation | undefined;
  /** As in `BuilderOptions`; these three may be changed at any time. */
  fastMath: readonly FastMathFlag[];
  fpMath: Metadata | undefined;
  operandBundles: readonly OperandBundle[];
  #block: BasicBlock | undefined;
  #before: Instruction | undefined;

  /** Starts at the end of a block, or just before an instruction, or in a module but nowhere yet. */
  constructor(start: Module | BasicBlock | Instruction, options: BuilderOptions = {}) {
    checkOptionNames(options, { fastMath: true, fpMath: true, operandBundles: true });
    if (!(start instanceof Module || start instanceof Value)) {
      throw misuse('a builder starts from a module, a block or an instruction');
    }
    this.module = start instanceof Module ? start : start.module;
    this.fastMath = options.fastMath ?? [];
    this.fpMath = options.fpMath;
    this.operandBundles = options.operandBundles ?? [];
    if (!(start instanceof Module)) this.setInsertPoint(start);
  }

  /** The block that instructions go into. */
  get block(): BasicBlock | undefined {
    return this.#before?.block ?? this.#block;
  }

  /** Moves to the end of a block; or to just before an instruction, whose debug location it then takes. */
  setInsertPoint(point: BasicBlock | Instruction): void {
    if (point instanceof Instruction) {
      this.#before = this.store.own('the insertion point', point, Instruction);
      this.#block = point.block;
      this.debugLocation = point.debugLocation;
    } else {
      this.#block = this.store.own('the insertion point', point, BasicBlock);
      this.#before = undefined;
    }
  }

  /** @internal */
  get store(): Store {
    return this.module.store;
  }

  /** @internal */
  get place(): BasicBlock {
    const { block } = this;
    if (!block) throw misuse('the builder has no insertion point');
    if (this.#before?.isErased) throw misuse("the instruction at the builder's insertion point has been erased");
    if (block.body.isDeleted) throw misuse(`${block} has been erased`);
    return block;
  }

  /** @internal Checks an operand, and that it or each of its lanes is of one of `kinds`. Returns its type. */
  typeOf(what: string, value: Value, ...kinds: TypeKind[]): Type {
    // Constants can be folded with no insertion point.
    if (value instanceof Constant) this.store.own(what, value, Constant);
    else this.place.body.checkOperand(what, this.store.own(what, value, Value));
    if (kinds.length > 0 && !kinds.includes(value.type.scalar.kind)) {
      throw misuse(`${what} is ${value}; it must be of ${kinds.join(' or ')} type`);
    }
    return value.type;
  }

  /** @internal */
  expect(what: string, value: Value, type: Type): void {
    if (this.typeOf(what, value) !== type) throw misuse(`${what} is ${value}; it must be of type ${type}`);
  }

  /** @internal The operand that holds the fast-math flags, if there are any. */
  get fastMathFields(): number[] {
    const bits = encodeFastMath(this.fastMath);
    if (bits >= encodeFastMath(['contract'])) this.store.needRelease('this fast-math flag', Since.FineFastMath);
    return bits === 0 ? [] : [bits];
  }

  /** @internal */
  checkedBundles(): SideRecord[] {
    return this.operandBundles.map(({ tag, inputs }) => {
      for (const input of inputs) this.store.types.sized('an input of a bundle', this.typeOf('a bundle input', input));
      return {
        code: FunctionCode.OperandBundle,
        fields: [this.store.referToWord(Words.BundleTags, checkName(tag)), ...inputs],
      };
    });
  }

  /** @internal Nothing changes unless all the checks pass. */
  emit(code: FunctionCode, fields: Field[], name = '', bundles: SideRecord[] = []): Instruction {
    const { place, store, fpMath } = this;
    const type = resultType(store, code, fields);
    if (!type) throw misuse('an index does not fit the type that it leads into');
    checkName(name);
    const takesFpMath = [FunctionCode.Unary, FunctionCode.Binary, FunctionCode.Call].includes(code);
    const instruction = newInstruction(place, code, fields, type);
    instruction.location = checkLocation(store, this.debugLocation);
    instruction.bundles = bundles;
    if (fpMath && takesFpMath && type.scalar.kind === 'float') instruction.metadata.set('fpmath', fpMath);
    if (type.kind !== 'void') instruction.name = name;
    // As in LLVM, it goes after the debug records that stand at the insertion point.
    if (this.#before && code !== FunctionCode.Phi) instruction.debugRecords = this.#before.debugRecords.splice(0);
    place.list.splice(this.#before ? place.list.lastIndexOf(this.#before) : place.list.length, 0, instruction);
    place.body.note(instruction);
    return instruction;
  }
}

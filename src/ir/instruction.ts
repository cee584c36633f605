import { FunctionCode } from '../abi/bitcode.js';
import { BODY_RECORDS } from '../abi/body-records.generated.js';
import { ShuffleOperand, SwitchOperand } from '../abi/operands.generated.js';
import type { Plain } from '../core/editing.js';
import { Attachments } from './attachments.js';
import { BasicBlock } from './block.js';
import type { SideRecord } from './body.js';
import { faultOnInstruction } from './check-attachments.js';
import { Constant } from './constant.js';
import { Metadata } from './metadata.js';
import { checkWhole, misuse, wordFor } from './misuse.js';
import {
  CASTS,
  FAST_MATH_FLAGS,
  type FastMathFlag,
  FLOAT_OPERATIONS,
  FLOAT_PREDICATES,
  type FloatPredicate,
  INTEGER_OPERATIONS,
  INTEGER_PREDICATES,
  type IntegerPredicate,
} from './opcodes.js';
import { resultType } from './result-type.js';
import type { Field, Store } from './store.js';
import type { Type } from './type.js';
import { LocalValue, Value } from './value.js';

export interface DebugLocation {
  readonly line: number;
  readonly column: number;
  /** A subprogram or lexical block, as in another instruction's location. */
  readonly scope: Metadata;
  readonly inlinedAt?: Metadata;
  /** @internal What newer releases add to the record. */
  readonly rest?: readonly Plain[];
}

/** @internal */
export function checkLocation(store: Store, location: DebugLocation | undefined): DebugLocation | undefined {
  if (location === undefined) return undefined;
  const { line, column, scope, inlinedAt } = location;
  checkWhole('the line', line, 0, 2 ** 32 - 1);
  checkWhole('the column', column, 0, 2 ** 16 - 1);
  for (const node of inlinedAt ? [scope, inlinedAt] : [scope]) {
    if (store.own('a scope', node, Metadata).kind !== 'debug') throw misuse(`${node} cannot be a location's scope`);
  }
  return { ...location };
}

/** Their first plain number is the operation, and their second the fast-math flags. */
const OPERATIONS = [FunctionCode.Unary, FunctionCode.Binary, FunctionCode.Compare];

export class Instruction extends LocalValue {
  /** @internal */
  parent: BasicBlock;
  /** @internal */
  readonly code: FunctionCode;
  /** @internal Its record's operands. */
  readonly fields: Field[];
  /** @internal The debug records that stand just before it. */
  debugRecords: SideRecord[] = [];
  /** @internal The records of a call's operand bundles. */
  bundles: SideRecord[] = [];
  /** @internal */
  location: DebugLocation | undefined;
  /** @internal */
  attachments: Attachments | undefined;
  /** @internal */
  isErased = false;

  /** @internal */
  constructor(block: BasicBlock, code: FunctionCode, fields: Field[], type: Type) {
    super(block.body, type);
    this.parent = block;
    this.code = code;
    this.fields = fields;
  }

  /** The block that it is in, or was in before it was erased. */
  get block(): BasicBlock {
    return this.parent;
  }

  /** As LLVM prints it, such as `fadd` or `getelementptr`. */
  get opcode(): string {
    const [operation] = this.numbers;
    if (this.code === FunctionCode.Compare) return operation < INTEGER_PREDICATES.eq ? 'fcmp' : 'icmp';
    if (this.code === FunctionCode.Cast) return wordFor(CASTS, operation) ?? '';
    if (this.code !== FunctionCode.Binary) return BODY_RECORDS[this.code].opcode;
    const table = this.type.scalar.kind === 'float' ? FLOAT_OPERATIONS : INTEGER_OPERATIONS;
    return wordFor<string>(table, operation) ?? '';
  }

  /** The predicate of an `icmp` or `fcmp`. */
  get predicate(): IntegerPredicate | FloatPredicate | undefined {
    if (this.code !== FunctionCode.Compare) return undefined;
    const [predicate] = this.numbers;
    return wordFor(FLOAT_PREDICATES, predicate) ?? wordFor(INTEGER_PREDICATES, predicate);
  }

  get fastMath(): FastMathFlag[] {
    // Before LLVM 6, the lowest bit stood for them all.
    const bits = this.fastMathBits & 1 ? -1 : this.fastMathBits;
    return Object.entries(FAST_MATH_FLAGS).flatMap(([flag, bit]) => (bits & bit ? [flag as FastMathFlag] : []));
  }

  get isTerminator(): boolean {
    return BODY_RECORDS[this.code].endsBlock;
  }

  /** Its values and blocks, in the order that LLVM prints them. A call's callee comes first. */
  get operands(): Value[] {
    return this.#operandPlaces.map((place) => this.fields[place] as Value);
  }

  get metadata(): Attachments {
    return (this.attachments ??= new Attachments(
      this.store,
      () => this.body.touch(),
      (kind, node) => faultOnInstruction(kind, node, this),
    ));
  }

  get debugLocation(): DebugLocation | undefined {
    return this.location;
  }

  set debugLocation(location: DebugLocation | undefined) {
    this.location = checkLocation(this.store, location);
    this.body.touch();
  }

  /** The new operand must have the type of the old one. */
  setOperand(index: number, value: Value): void {
    const places = this.#operandPlaces;
    this.setField(places[checkWhole('the index', index, 0, places.length - 1)], value);
  }

  /** Takes it out of its block. No other instruction may be using it; debug information that does loses the value. */
  erase(): void {
    if (this.isErased) throw misuse(`${this} has been erased`);
    const user = this.users.find((each) => each !== this);
    if (user) throw misuse(`${this} cannot be erased while ${user} uses it`);
    const { body, block } = this;
    const at = block.list.indexOf(this);
    block.list.splice(at, 1);
    block.list[at]?.debugRecords.unshift(...this.debugRecords);
    if (body.wrappers.has(this)) body.rewrap(this, this.store.constants.nothing(this.type));
    body.rename(this, '');
    this.isErased = true;
    body.note(this);
  }

  override toString(): string {
    return this.name ? `${this.opcode} %${this.name}` : `an unnamed ${this.opcode} of type ${this.type}`;
  }

  /** @internal Its record's operands, and those of its bundles. */
  get inputs(): readonly Field[] {
    return this.bundles.length === 0 ? this.fields : [this, ...this.bundles].flatMap(({ fields }) => fields);
  }

  /** @internal The operands that refer to nothing. The schema says which they are, so no place is written down here. */
  get numbers(): number[] {
    return this.fields.filter((field) => typeof field !== 'object').map(Number);
  }

  /** @internal */
  get fastMathBits(): number {
    const { code, numbers } = this;
    const [first] = this.fields;
    if (first instanceof Value && first.type.scalar.kind !== 'float') return 0;
    const isChoice = code === FunctionCode.Select || code === FunctionCode.Phi;
    return (isChoice ? numbers[0] : OPERATIONS.includes(code) && numbers[1]) || 0;
  }

  /** @internal */
  changeFields(change: () => void): void {
    change();
    this.body.note(this);
  }

  /** @internal */
  replaceInput(old: Value, replacement: Value): void {
    this.#mapInputs((field) => (field === old ? replacement : field));
  }

  /** @internal */
  changeConstants(change: (constant: Constant) => Constant): void {
    this.#mapInputs((field) => (field instanceof Constant ? change(field) : field));
  }

  /** @internal */
  setField(place: number, value: Value): void {
    const { code, fields } = this;
    const old = fields[place] as Value;
    if (this.body.checkOperand('the operand', value).type !== old.type) {
      throw misuse(`${value} cannot replace ${old} in ${this}`);
    }
    const isCase = code === FunctionCode.Switch && place >= SwitchOperand.Case && !(old instanceof BasicBlock);
    const needsConstant = isCase || (code === FunctionCode.Shuffle && place === ShuffleOperand.Mask);
    if (needsConstant && !(value instanceof Constant)) throw misuse(`this operand of ${this} must be a constant`);
    if (resultType(this.store, code, fields.with(place, value)) !== this.type) {
      throw misuse(`${value} would change the type of ${this}`);
    }
    this.changeFields(() => (fields[place] = value));
  }

  #mapInputs(change: (field: Field) => Field): void {
    this.changeFields(() => {
      for (const { fields } of [this, ...this.bundles]) {
        for (let at = 0; at < fields.length; at++) fields[at] = change(fields[at]);
      }
    });
  }

  get #operandPlaces(): number[] {
    const { code, fields } = this;
    const places = fields.flatMap((field, place) => (field instanceof Value ? [place] : []));
    if (code === FunctionCode.Store || code === FunctionCode.AtomicStore) return places.reverse();
    // These records end in the condition.
    if (code === FunctionCode.Select || code === FunctionCode.Branch) return [...places.splice(-1), ...places];
    if (code !== FunctionCode.Invoke && code !== FunctionCode.CallBranch) return places;
    // These start with the blocks.
    const callee = places.findIndex((place) => !(fields[place] instanceof BasicBlock));
    return [...places.splice(callee), ...places];
  }
}

export class PhiInstruction extends Instruction {
  get incoming(): { readonly value: Value; readonly block: BasicBlock }[] {
    const { operands } = this;
    return Array.from({ length: operands.length / 2 }, (_, at) => {
      return { value: operands[2 * at], block: operands[2 * at + 1] as BasicBlock };
    });
  }

  /** Says what the phi yields when control comes from `block`. */
  addIncoming(value: Value, block: BasicBlock): void {
    const { body, fields } = this;
    body.checkOperand('the block', this.store.own('the block', block, BasicBlock));
    if (body.checkOperand('the value', value).type !== this.type) throw misuse(`${this} cannot yield ${value}`);
    // Fast-math flags stay last.
    fields.splice(typeof fields.at(-1) === 'number' ? -1 : fields.length, 0, value, block);
    body.note(this);
  }
}

import { ValueNode } from '../abi/operands.generated.js';
import type { ListedRecord } from '../core/editing.js';
import { Attachments } from './attachments.js';
import type { BasicBlock } from './block.js';
import { Constant } from './constant.js';
import type { IRFunction } from './function.js';
import type { GlobalValue } from './global.js';
import { Instruction } from './instruction.js';
import { Metadata } from './metadata.js';
import { misuse } from './misuse.js';
import { splitBlock } from './split.js';
import type { Field, Store } from './store.js';
import { Argument, LocalValue, Value } from './value.js';

/** A record of a function's block that is no instruction. */
export interface SideRecord {
  readonly code: number;
  readonly fields: Field[];
}

/** The decoded inside of one function. */
export class Body {
  readonly function: IRFunction;
  readonly store: Store;
  readonly arguments: Argument[];
  readonly blocks: BasicBlock[] = [];
  readonly attachments: Attachments;
  readonly names = new Set<string>();
  /** The metadata that stands for each value, as in debug information. */
  readonly wrappers = new Map<Value, Metadata[]>();
  /** The functions that take the address of one of its blocks. */
  readonly addressUsers: SideRecord[] = [];
  /** The order of each block's predecessors, which holds until an edge changes. */
  blockOrders: ListedRecord[] = [];
  /** Whether it must be encoded again, rather than copied. */
  isChanged = false;
  /** Whether its function has been erased, or made a declaration. */
  isDeleted = false;
  /** Here, since a block cannot import the instructions, which import it. */
  readonly split = splitBlock;
  #lastSuffix = 0;
  /** Made at the first need. It may still list instructions that have stopped using a value. */
  #users: Map<Field, Set<Instruction>> | undefined;

  constructor(owner: IRFunction) {
    this.function = owner;
    this.store = owner.store;
    this.arguments = owner.valueType.parameters.map((type) => new Argument(this, type));
    this.attachments = new Attachments(this.store, () => {
      this.touch();
      owner.touch();
    });
  }

  get instructions(): Instruction[] {
    const all = [];
    // Many times faster than flatMap.
    for (const { list } of this.blocks) for (const instruction of list) all.push(instruction);
    return all;
  }

  touch(): void {
    this.isChanged = true;
    this.store.globals.changed.add(this.function);
  }

  /** To call when an instruction comes, goes or gets other operands. */
  note(instruction: Instruction): void {
    this.touch();
    if (instruction.isTerminator) this.blockOrders = [];
    for (const input of instruction.inputs) this.store.mentions.note(input, this.function);
    if (this.#users) addUses(this.#users, instruction);
  }

  rename(value: LocalValue, wanted: string): void {
    this.touch();
    this.names.delete(value.ownName);
    value.ownName = wanted;
    while (this.names.has(value.ownName)) value.ownName = `${wanted}${++this.#lastSuffix}`;
    if (wanted !== '') this.names.add(value.ownName);
  }

  /** Refuses what an instruction of this function cannot use. */
  checkOperand<T extends Value>(what: string, operand: T): T {
    const value = this.store.own(what, operand, Value);
    const inner = value instanceof Metadata ? value.value : value;
    if (inner instanceof LocalValue && inner.body !== this) {
      throw misuse(`${what} belongs to ${inner.body.isDeleted ? 'a body that has been erased' : inner.function}`);
    }
    if (inner instanceof Instruction && inner.isErased) throw misuse(`${what} has been erased`);
    if (value.type.kind === 'void') throw misuse(`${what} has type void`);
    return operand;
  }

  usersOf(value: LocalValue | GlobalValue): Instruction[] {
    if (!this.#users) {
      this.#users = new Map();
      for (const instruction of this.instructions) addUses(this.#users, instruction);
    }
    const names = (input: Field) =>
      input === value || (input instanceof Constant && input.globals.has(value as GlobalValue));
    return [...(this.#users.get(value) ?? [])].filter((user) => !user.isErased && user.inputs.some(names));
  }

  replaceUses(old: LocalValue, replacement: Value): void {
    if (this.checkOperand('the replacement', replacement).type !== old.type) {
      throw misuse(`${replacement} cannot replace ${old}`);
    }
    for (const user of this.usersOf(old)) if (user !== replacement) user.replaceInput(old, replacement);
    this.rewrap(old, replacement);
  }

  rewrap(old: LocalValue, replacement: Value): void {
    const wrappers = this.wrappers.get(old) ?? [];
    this.wrappers.delete(old);
    for (const wrapper of wrappers) {
      wrapper.fields[ValueNode.Value] = replacement;
      this.addWrapper(wrapper);
    }
    this.touch();
  }

  addWrapper(wrapper: Metadata): void {
    const value = wrapper.value as Value;
    this.wrappers.set(value, [...(this.wrappers.get(value) ?? []), wrapper]);
    for (const by of [wrapper, this.function]) this.store.mentions.note(value, by);
  }
}

function addUses(users: Map<Field, Set<Instruction>>, instruction: Instruction): void {
  const add = (value: Value) => users.set(value, (users.get(value) ?? new Set()).add(instruction));
  for (const input of instruction.inputs) {
    if (input instanceof LocalValue) add(input);
    else if (input instanceof Constant) input.globals.forEach(add);
  }
}

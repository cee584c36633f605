import type { Body } from './body.js';
import type { IRFunction } from './function.js';
import type { Instruction } from './instruction.js';
import { checkName, misuse } from './misuse.js';
import type { Module } from './module.js';
import type { Store } from './store.js';
import type { Type } from './type.js';

/** @internal */
export const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** Whatever an instruction can take as an operand. */
export abstract class Value {
  readonly #type: Type;

  /** @internal */
  constructor(type: Type) {
    this.#type = type;
  }

  get type(): Type {
    return this.#type;
  }

  /** @internal */
  get store(): Store {
    return this.#type.store;
  }

  get module(): Module {
    return this.store.module;
  }

  /** Without its `%` or `@`; empty if it has none. */
  get name(): string {
    return '';
  }

  /** A few words for messages. This is not LLVM's syntax. */
  toString(): string {
    return `a value of type ${this.type}`;
  }

  /** @internal What `console.log` shows. */
  [INSPECT](depthLeft: number | null, { depth }: { depth: number | null }): string {
    return this.store.print(this, depthLeft !== depth);
  }
}

/** An argument, block or instruction: a value that belongs to one function. */
export abstract class LocalValue extends Value {
  /** @internal */
  readonly body: Body;
  /** @internal */
  ownName = '';

  /** @internal */
  constructor(body: Body, type: Type) {
    super(type);
    this.body = body;
  }

  get function(): IRFunction {
    return this.body.function;
  }

  /** A name that the function has already gets a number after it. */
  override get name(): string {
    return this.ownName;
  }

  override set name(wanted: string) {
    if (checkName(wanted) !== '' && this.type.kind === 'void') throw misuse('a value of type void cannot have a name');
    this.body.rename(this, wanted);
  }

  /** The instructions that use it. */
  get users(): Instruction[] {
    return this.body.usersOf(this);
  }

  /** Makes every instruction that uses this value use another. The replacement itself may go on using this one. */
  replaceAllUsesWith(replacement: Value): void {
    this.body.replaceUses(this, replacement);
  }

  override toString(): string {
    return this.name ? `${this.type} %${this.name}` : super.toString();
  }
}

export class Argument extends LocalValue {}

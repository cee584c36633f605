import { isReserved } from '../base/names.js';
import { Trait } from '../abi/editing.js';
import { NONE } from '../abi/symbols.js';
import type { Attachments } from './attachments.js';
import { Attributes } from './attributes.js';
import { BasicBlock } from './block.js';
import { Body } from './body.js';
import { GlobalValue } from './global.js';
import type { Instruction } from './instruction.js';
import { checkName, misuse } from './misuse.js';
import { checkCallingConvention } from './opcodes.js';
import { readBody } from './read-body.js';
import type { Type } from './type.js';
import type { Argument } from './value.js';
import { writeBody } from './write-body.js';

/** A function. Its body is decoded when its arguments, blocks or metadata are first asked for. */
export class IRFunction extends GlobalValue {
  /** @internal The list that it had when it was read or last saved. */
  savedAttributes = this.traits[Trait.Attributes];
  #body: Body | undefined;

  get returnType(): Type {
    return this.valueType.result as Type;
  }

  /** LLVM's number for it; `CallingConvention` names the common ones. Its direct calls follow a change. */
  get callingConvention(): number {
    return this.traits[Trait.CallingConvention];
  }

  set callingConvention(convention: number) {
    if (checkCallingConvention(convention) === this.callingConvention) return;
    this.setTrait(Trait.CallingConvention, convention);
    for (const call of this.store.mentions.callsOf(this)) call.followCallee();
    // A `musttail` call must have its caller's convention.
    if (!this.isDeclaration) this.body.touch();
  }

  get attributes(): Attributes {
    return this.store.attributes.atOrEmpty(this.traits[Trait.Attributes]);
  }

  set attributes(list: Attributes) {
    this.store.own('the list', list, Attributes).checkFits(this.valueType.parameters.length);
    this.setTrait(Trait.Attributes, list.isEmpty ? NONE : this.store.attributes.idOf(list));
  }

  get arguments(): Argument[] {
    return [...this.body.arguments];
  }

  get blocks(): BasicBlock[] {
    return [...this.body.blocks];
  }

  /** The instructions of all its blocks. Like every list here it is a copy, so it is safe to edit while looping. */
  get instructions(): Instruction[] {
    return this.body.instructions;
  }

  override get metadata(): Attachments {
    return this.isDeclaration ? super.metadata : this.body.attachments;
  }

  /** Adds an empty block after the last. The first one makes a declaration a definition. */
  appendBlock(name = ''): BasicBlock {
    checkName(name);
    if (this.isIntrinsic) throw misuse(`${this} is an intrinsic, and cannot have a body`);
    const { body } = this;
    if (this.isDeclaration) {
      // A declaration's subprogram only describes it to its callers. On a definition, LLVM calls it invalid.
      super.metadata.delete('dbg');
      body.attachments.load(super.metadata.pairs);
    }
    this.setTrait(Trait.IsDefinition, 1);
    const block = new BasicBlock(body);
    body.blocks.push(block);
    block.name = name;
    return block;
  }

  /** Makes a definition an `external` declaration, so that a link can give it a library's body. */
  eraseBody(): void {
    if (this.isDeclaration) return;
    const alias = this.users.find((user) => user instanceof GlobalValue && user.isIndirect);
    if (alias) throw misuse(`${this} needs its body while ${alias} points to it`);
    if (this.store.mentions.isBlockAddressTaken(this))
      throw misuse(`${this} needs its body: a constant names one of its blocks`);
    for (const trait of [Trait.Prologue, Trait.Prefix, Trait.Personality]) this.hold(trait, undefined);
    this.setTrait(Trait.IsDefinition, 0);
    this.linkage = 'external';
    for (const [kind] of super.metadata.entries()) super.metadata.delete(kind);
    this.#dropBody();
  }

  override erase(): void {
    super.erase();
    this.#dropBody();
  }

  /** @internal */
  get isIntrinsic(): boolean {
    return isReserved(this.name);
  }

  /** @internal */
  get isBodyRead(): boolean {
    return this.#body !== undefined;
  }

  /** @internal */
  get body(): Body {
    return (this.#body ??= this.isDeclaration || this.isErased ? new Body(this) : readBody(new Body(this)));
  }

  /** @internal */
  override save(): void {
    super.save();
    this.savedAttributes = this.traits[Trait.Attributes];
    if (this.#body?.isChanged && !this.isDeclaration && !this.isErased) writeBody(this.#body);
  }

  #dropBody(): void {
    if (this.#body) this.#body.isDeleted = true;
    this.#body = undefined;
  }
}

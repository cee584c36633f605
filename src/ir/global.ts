import { isReserved } from '../base/names.js';
import { GlobalKind, Linkage as LinkageCode, MetadataCode } from '../abi/bitcode.js';
import { Listable, Trait, Words } from '../abi/editing.js';
import { NONE } from '../abi/symbols.js';
import { Attachments } from './attachments.js';
import { Constant } from './constant.js';
import type { Instruction } from './instruction.js';
import { checkName, encodeAlignment, lookUp, misuse, wordFor } from './misuse.js';
import type { Store } from './store.js';
import type { Type } from './type.js';

const LINKAGES = {
  external: 0,
  appending: 2,
  internal: 3,
  extern_weak: 7,
  common: 8,
  private: 9,
  available_externally: 12,
  weak: 16,
  weak_odr: 17,
  linkonce: 18,
  linkonce_odr: 19,
} as const;

export type Linkage = keyof typeof LINKAGES;

const VISIBILITIES = { default: 0, hidden: 1, protected: 2 } as const;

export type Visibility = keyof typeof VISIBILITIES;

const HELD_VALUES = [Trait.Target, Trait.Prologue, Trait.Prefix, Trait.Personality];

/** @internal */
export function encodeLinkage(linkage: Linkage): LinkageCode {
  return lookUp('a linkage', LINKAGES, linkage);
}

/** A function, variable, alias or ifunc. As a value it is its address. */
export class GlobalValue extends Constant {
  /** @internal A bundler renames a class that mentions itself. */
  static override readonly name: string = 'GlobalValue';
  /** The type of what it holds; for a function, its signature. */
  readonly valueType: Type;
  /** @internal */
  declare id: number;
  /** @internal */
  readonly traits: Int32Array;
  /** @internal Whether its name, record or attachments have changed since it was saved. */
  isEdited = false;
  #name: string;
  #pointer: Type | undefined;
  #attachments: Attachments | undefined;

  /** @internal */
  constructor(store: Store, id: number, traits: Int32Array) {
    const valueType = store.types.at(traits[Trait.Type]);
    super(valueType, undefined, []);
    this.valueType = valueType;
    this.id = id;
    this.traits = traits;
    [this.#name] = store.editor.words(Words.Globals, id);
  }

  // Found on demand, since finding a type decodes all the module's types.
  override get type(): Type {
    return (this.#pointer ??= this.store.types.pointer(this.valueType, this.traits[Trait.AddressSpace]));
  }

  /** A new name must be free. A comdat of the same name is renamed too. */
  override get name(): string {
    return this.#name;
  }

  override set name(name: string) {
    if (checkName(name) === this.#name) return;
    if (this.module.getGlobal(name)) throw misuse(`the module has a @${name} already`);
    if (isReserved(this.#name) || isReserved(name)) {
      throw misuse(`${this} cannot become @${name}: a name that starts with llvm. has a meaning to LLVM`);
    }
    this.store.own('the global', this, GlobalValue).#rename(name);
  }

  get linkage(): Linkage {
    return wordFor(LINKAGES, this.traits[Trait.Linkage]) ?? 'external';
  }

  set linkage(linkage: Linkage) {
    const code = encodeLinkage(linkage);
    if (this.linkage === 'appending' && linkage !== 'appending' && isReserved(this.name)) {
      throw misuse(`${this} is a list of LLVM's, and must keep appending linkage`);
    }
    this.setTrait(Trait.Linkage, code);
  }

  /** That of an `internal` or `private` global is always `default`. */
  get visibility(): Visibility {
    return this.#isLocal ? 'default' : (wordFor(VISIBILITIES, this.traits[Trait.Visibility]) ?? 'default');
  }

  set visibility(visibility: Visibility) {
    const code = lookUp('a visibility', VISIBILITIES, visibility);
    if (code !== 0 && this.#isLocal) throw misuse(`${this} is ${this.linkage}, so it cannot be ${visibility}`);
    this.setTrait(Trait.Visibility, code);
  }

  /** In bytes. Undefined leaves it to the target. */
  get alignment(): number | undefined {
    const code = this.traits[Trait.Alignment];
    return code === 0 ? undefined : 2 ** (code - 1);
  }

  set alignment(bytes: number | undefined) {
    if (this.isIndirect) throw misuse(`${this} is an alias or ifunc, and has no alignment`);
    this.setTrait(Trait.Alignment, encodeAlignment(bytes));
  }

  /** The object file's section. Empty leaves it to the target. */
  get section(): string {
    return this.store.vocabulary(Words.Sections)[this.traits[Trait.Section]] ?? '';
  }

  set section(name: string) {
    if (this.isIndirect) throw misuse(`${this} is an alias or ifunc, and has no section`);
    this.setTrait(Trait.Section, checkName(name) === '' ? NONE : this.store.idOfWord(Words.Sections, name));
  }

  /**
   * The instructions that name it, even inside a constant; and the globals that name it outside a body, as in an
   * initializer. Metadata is no user.
   */
  get users(): (Instruction | GlobalValue)[] {
    return this.store.mentions.usersOf(this);
  }

  get isDeclaration(): boolean {
    return this.traits[Trait.IsDefinition] === 0;
  }

  get metadata(): Attachments {
    if (!this.#attachments) {
      const { store } = this;
      this.#attachments = new Attachments(store, () => this.touch());
      const [record] = store.editor.list(Listable.Attachments, this.id);
      if (record) this.#attachments.load(record.operands.slice(1).map((operand) => store.resolve(operand)));
    }
    return this.#attachments;
  }

  /** Makes its users, and metadata, name another constant. The replacement itself may go on using this one. */
  replaceAllUsesWith(replacement: Constant): void {
    if (this.store.own('the replacement', replacement, Constant).type !== this.type) {
      throw misuse(`${replacement} cannot replace ${this}, whose type is ${this.type}`);
    }
    if (replacement !== this) this.store.mentions.replace(this, replacement);
  }

  /** Takes it out of the module. Nothing but itself may be using it; metadata that does gets null in its place. */
  erase(): void {
    const owners = this.store.own('the global', this, GlobalValue).users.map(ownerOf);
    const user = owners.find((owner) => owner !== this);
    if (user) throw misuse(`${this} cannot be erased while ${user} uses it`);
    this.store.mentions.lose(this);
    this.#rename('');
    this.setTrait(Trait.IsErased, 1);
  }

  override toString(): string {
    return `@${this.name}`;
  }

  /** @internal */
  get isErased(): boolean {
    return this.traits[Trait.IsErased] !== 0;
  }

  /** @internal Whether it is an alias or ifunc. */
  get isIndirect(): boolean {
    return this.traits[Trait.Kind] >= GlobalKind.Alias;
  }

  /** @internal What its own record names: an initializer, an aliasee, a personality and the like. */
  get heldConstants(): Constant[] {
    return HELD_VALUES.flatMap((trait) => this.held(trait) ?? []);
  }

  /** @internal */
  changeConstants(change: (constant: Constant) => Constant): void {
    for (const trait of HELD_VALUES) {
      const constant = this.held(trait);
      if (constant) this.hold(trait, change(constant));
    }
  }

  /** @internal */
  held(trait: Trait): Constant | undefined {
    return this.traits[trait] === NONE ? undefined : this.store.constants.at(this.traits[trait]);
  }

  /** @internal */
  hold(trait: Trait, constant: Constant | undefined): void {
    this.setTrait(trait, constant ? this.store.constants.idOf(constant) : NONE);
    this.store.mentions.note(constant, this);
  }

  /** @internal */
  setTrait(trait: Trait, value: number): void {
    if (this.isErased) throw misuse('this global has been erased');
    this.traits[trait] = value;
    this.touch();
  }

  /** @internal */
  touch(): void {
    this.isEdited = true;
    this.store.globals.changed.add(this);
  }

  /** @internal Hands the changes to the core. */
  save(): void {
    const { store } = this;
    this.isEdited = false;
    store.editor.putNumbers(Listable.Global, this.traits, this.id);
    if (!this.#attachments || this.isErased) return;
    const isInBody = this.traits[Trait.Kind] === GlobalKind.Function && !this.isDeclaration;
    const fields = [this, ...(isInBody ? [] : this.#attachments.pairs)];
    store.put(Listable.Attachments, [{ code: MetadataCode.GlobalAttachment, fields }], this.id);
  }

  get #isLocal(): boolean {
    return this.linkage === 'internal' || this.linkage === 'private';
  }

  #rename(name: string): void {
    this.store.editor.putWord(Words.Globals, this.id, name);
    this.#name = name;
    this.touch();
  }
}

/** @internal The global that a use lies in. */
export function ownerOf(user: Instruction | GlobalValue): GlobalValue {
  return user instanceof GlobalValue ? user : user.function;
}

export class GlobalVariable extends GlobalValue {
  /** Giving a declaration one makes it a definition, and taking it away does the reverse. */
  get initializer(): Constant | undefined {
    return this.held(Trait.Target);
  }

  set initializer(value: Constant | undefined) {
    if (value !== undefined && this.store.own('the initializer', value, Constant).type !== this.valueType) {
      throw misuse(`${this} holds ${this.valueType}, so it cannot start as ${value}`);
    }
    this.hold(Trait.Target, value);
    this.setTrait(Trait.IsDefinition, value ? 1 : 0);
  }

  get isConstant(): boolean {
    return this.traits[Trait.IsConstant] !== 0;
  }

  set isConstant(value: boolean) {
    this.setTrait(Trait.IsConstant, value ? 1 : 0);
  }
}

import { GlobalKind, Linkage as LinkageCode, MetadataCode } from '../abi/bitcode.js';
import { Part, Trait, Words } from '../abi/editing.js';
import { NONE } from '../abi/symbols.js';
import { Attachments } from './attachments.js';
import { Constant } from './constant.js';
import { lookUp, misuse, wordFor } from './misuse.js';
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

/** @internal */
export function encodeLinkage(linkage: Linkage): LinkageCode {
  return lookUp('a linkage', LINKAGES, linkage);
}

/** A function, variable, alias or ifunc. As a value it is its address. */
export class GlobalValue extends Constant {
  /** The type of what it holds; for a function, its signature. */
  readonly valueType: Type;
  /** @internal */
  declare id: number;
  /** @internal */
  readonly traits: Int32Array;
  readonly #name: string;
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

  override get name(): string {
    return this.#name;
  }

  get linkage(): Linkage {
    return wordFor(LINKAGES, this.traits[Trait.Linkage]) ?? 'external';
  }

  set linkage(linkage: Linkage) {
    this.setTrait(Trait.Linkage, encodeLinkage(linkage));
  }

  get isDeclaration(): boolean {
    return this.traits[Trait.IsDefinition] === 0;
  }

  get metadata(): Attachments {
    if (!this.#attachments) {
      const { store } = this;
      this.#attachments = new Attachments(store, () => store.globals.changed.add(this));
      const [record] = store.editor.list(Part.Attachments, this.id);
      if (record) this.#attachments.load(record.operands.slice(1).map((operand) => store.resolve(operand)));
    }
    return this.#attachments;
  }

  override toString(): string {
    return `@${this.name}`;
  }

  /** @internal */
  setTrait(trait: Trait, value: number): void {
    this.traits[trait] = value;
    this.store.globals.changed.add(this);
  }

  /** @internal Hands the changes to the core. */
  save(): void {
    const { store, linkage } = this;
    const isForDeclarations = linkage === 'extern_weak';
    const isForVariables = linkage === 'appending' || linkage === 'common';
    const fitsKind = !isForVariables || this.traits[Trait.Kind] === GlobalKind.Variable;
    if (linkage !== 'external' && (isForDeclarations !== this.isDeclaration || !fitsKind)) {
      throw misuse(`${this}: this ${this.isDeclaration ? 'declaration' : 'definition'} cannot have ${linkage} linkage`);
    }
    store.editor.putNumbers(Part.Global, this.traits, this.id);
    if (!this.#attachments) return;
    const isInBody = this.traits[Trait.Kind] === GlobalKind.Function && !this.isDeclaration;
    const fields = [this, ...(isInBody ? [] : this.#attachments.pairs)];
    store.put(Part.Attachments, [{ code: MetadataCode.GlobalAttachment, fields }], this.id);
  }
}

export class GlobalVariable extends GlobalValue {
  /** Giving a declaration one makes it a definition, and taking it away does the reverse. */
  get initializer(): Constant | undefined {
    return this.isDeclaration ? undefined : this.store.constants.at(this.traits[Trait.Target]);
  }

  set initializer(value: Constant | undefined) {
    if (value !== undefined && this.store.own('the initializer', value, Constant).type !== this.valueType) {
      throw misuse(`${this} holds ${this.valueType}, so it cannot start as ${value}`);
    }
    this.setTrait(Trait.Target, value ? this.store.constants.idOf(value) : NONE);
    this.setTrait(Trait.IsDefinition, value ? 1 : 0);
  }

  get isConstant(): boolean {
    return this.traits[Trait.IsConstant] !== 0;
  }

  set isConstant(value: boolean) {
    this.setTrait(Trait.IsConstant, value ? 1 : 0);
  }
}

import { GlobalKind } from '../abi/bitcode.js';
import { Part, Trait, Words } from '../abi/editing.js';
import { Editor } from '../core/editing.js';
import type { ByteSource } from '../base/byte-source.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import { checkOptionNames, type KnownOptions } from '../base/options.js';
import { Store } from './store.js';
import { Constant } from './constant.js';
import type { Constants } from './constants.js';
import { IRFunction } from './function.js';
import { encodeLinkage, type GlobalValue, GlobalVariable, type Linkage } from './global.js';
import type { Metadata } from './metadata.js';
import { checkName, encodeAlignment, misuse } from './misuse.js';
import type { Nodes } from './nodes.js';
import { checkCallingConvention } from './opcodes.js';
import { Type } from './type.js';
import type { Types } from './types.js';

export interface FunctionOptions {
  /** Default: `external`. */
  readonly linkage?: Linkage;
  /** Default: C. */
  readonly callingConvention?: number;
}

export interface VariableOptions {
  /** Default: `external`. */
  readonly linkage?: Linkage;
  /** Without one, the variable is a declaration. */
  readonly initializer?: Constant;
  readonly isConstant?: boolean;
  readonly addressSpace?: number;
  /** In bytes. */
  readonly align?: number;
}

const VARIABLE_OPTIONS: KnownOptions<VariableOptions> = {
  linkage: 'string',
  initializer: true,
  isConstant: 'boolean',
  addressSpace: true,
  align: true,
};

/** A module of LLVM IR to read and change. `readModule` and `createModule` make one. */
export class Module {
  readonly types: Types;
  readonly constants: Constants;
  readonly metadata: Nodes;
  /** The major version of the LLVM release whose bitcode it is. */
  readonly llvm: number;
  readonly triple: string;
  readonly dataLayout: string;
  /** @internal */
  readonly store: Store;

  /** @internal */
  constructor(editor: Editor) {
    this.store = new Store(this, editor);
    ({ types: this.types, constants: this.constants, nodes: this.metadata, release: this.llvm } = this.store);
    ({ triple: this.triple, dataLayout: this.dataLayout } = this.store);
  }

  /** Definitions and declarations, in the module's order. */
  get functions(): IRFunction[] {
    return this.store.globals.ofKind(GlobalKind.Function) as IRFunction[];
  }

  get variables(): GlobalVariable[] {
    return this.store.globals.ofKind(GlobalKind.Variable) as GlobalVariable[];
  }

  /** The function, variable, alias or ifunc of this name. */
  getGlobal(name: string): GlobalValue | undefined {
    const id = this.store.editor.findGlobal(checkName(name));
    return id === undefined ? undefined : this.store.globals.at(id);
  }

  getFunction(name: string): IRFunction | undefined {
    const global = this.getGlobal(name);
    return global instanceof IRFunction ? global : undefined;
  }

  getVariable(name: string): GlobalVariable | undefined {
    const global = this.getGlobal(name);
    return global instanceof GlobalVariable ? global : undefined;
  }

  /** Declares a function after the last one; `appendBlock` gives it a body. The name must be free. */
  addFunction(name: string, type: Type, options: FunctionOptions = {}): IRFunction {
    checkOptionNames(options, { linkage: 'string', callingConvention: true });
    const { linkage = 'external', callingConvention = 0 } = options;
    if (this.store.own('the type', type, Type).kind !== 'function') throw misuse(`${type} is not a function type`);
    checkCallingConvention(callingConvention);
    const added = this.#declare(
      GlobalKind.Function,
      name,
      type,
      linkage,
      this.store.addressSpaceFor('P'),
    ) as IRFunction;
    added.callingConvention = callingConvention;
    return added;
  }

  /** The name must be free. */
  addVariable(name: string, type: Type, options: VariableOptions = {}): GlobalVariable {
    checkOptionNames(options, VARIABLE_OPTIONS);
    const { linkage = 'external', initializer, isConstant = false, addressSpace = 0, align } = options;
    this.types.sized('the type', type);
    if (initializer !== undefined && this.store.own('the initializer', initializer, Constant).type !== type) {
      throw misuse(`a variable of type ${type} cannot start as ${initializer}`);
    }
    const added = this.#declare(GlobalKind.Variable, name, type, linkage, addressSpace, align) as GlobalVariable;
    added.initializer = initializer;
    added.isConstant = isConstant;
    return added;
  }

  /** The lists of named metadata, such as `llvm.ident`. */
  get namedMetadata(): Map<string, Metadata[]> {
    const { editor, nodes } = this.store;
    const lists = new Map<string, Metadata[]>();
    for (const [row, name] of editor.words(Words.NamedLists).entries()) {
      const more = Array.from(editor.numbers(Part.NamedList, row), (id) => nodes.at(id));
      lists.set(name, (lists.get(name) ?? []).concat(more));
    }
    return lists;
  }

  /** Adds a node to a list of named metadata, which need not exist yet. */
  addNamedMetadata(name: string, node: Metadata): void {
    const { store } = this;
    if (checkName(name) === '') throw misuse('named metadata needs a name');
    const id = store.nodes.idOf(store.nodes.checkNode(node));
    store.editor.putWord(Words.NamedLists, store.editor.putNumbers(Part.NamedList, [id]), name);
  }

  /** The module as bitcode of its own release. It throws if a changed function is unfinished. Editing can go on. */
  write(): Uint8Array {
    this.store.globals.save();
    return this.store.editor.write();
  }

  #declare(kind: GlobalKind, name: string, type: Type, linkage: Linkage, space: number, align?: number): GlobalValue {
    const { store } = this;
    if (this.getGlobal(name)) throw misuse(`the module has a @${name} already`);
    // Each of these throws on a bad argument, before anything is added.
    encodeLinkage(linkage);
    this.types.pointer(type, space);
    const traits = new Int32Array(Trait.Count);
    traits.set([kind, type.id, space]);
    traits[Trait.Alignment] = encodeAlignment(align);
    const id = store.editor.putNumbers(Part.Global, traits);
    store.editor.putWord(Words.Globals, id, name);
    const added = store.globals.at(id);
    added.linkage = linkage;
    return added;
  }
}

/** @internal */
export function moduleOf(file: ByteSource): Module {
  return new Module(Editor.open(bitcodeOf(file)));
}

/** @internal */
export function emptyModule(llvm: number, triple: string, dataLayout: string, sourceFile: string): Module {
  const editor = Editor.empty(sourceFile || 'module', llvm);
  [`LLVM${llvm}.0.0`, triple, dataLayout, sourceFile].forEach((word, at) => editor.putWord(Words.Header, at, word));
  return new Module(editor);
}

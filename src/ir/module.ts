import { GlobalKind } from '../abi/bitcode.js';
import { Header, Listable, Trait, Words } from '../abi/editing.js';
import { Editor } from '../core/editing.js';
import { AS_FILE, type ByteSource } from '../base/byte-source.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import { isReserved } from '../base/names.js';
import { checkOptionNames, type KnownOptions } from '../base/options.js';
import { Store } from './store.js';
import { faultInList } from './check-metadata.js';
import { Constant } from './constant.js';
import type { Constants } from './constants.js';
import { IRFunction } from './function.js';
import { encodeLinkage, type GlobalValue, GlobalVariable, type Linkage } from './global.js';
import { isOnlyForIntrinsics } from './intrinsics.js';
import type { Metadata } from './metadata.js';
import { checkName, encodeAlignment, misuse, refuseIf } from './misuse.js';
import {
  faultOfFlags,
  type FlagBehavior,
  flagOfNode,
  FLAGS_LIST,
  type ModuleFlag,
  nodeOfFlag,
} from './module-flags.js';
import type { Nodes } from './nodes.js';
import { checkCallingConvention } from './opcodes.js';
import { Type } from './type.js';
import type { Types } from './types.js';
import { INSPECT } from './value.js';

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

const LAYOUT_PART =
  /^([eE]|[SPAG]\d+|F[in]\d+|m:[elomxwa]|p[ue]*\d*(\(\w+\))?(:\d+){2,4}|([ivf]\d+|a0?)(:\d+){1,2}|n\d+(:\d+)*|ni(:\d+)+|s[\d:]*|ve)$/;

/** A module of LLVM IR to read and change. `readModule` and `createModule` make one. */
export class Module {
  readonly types: Types;
  readonly constants: Constants;
  readonly metadata: Nodes;
  /** @internal */
  readonly store: Store;
  #hasNewFlags = false;

  /** @internal */
  constructor(editor: Editor) {
    this.store = new Store(this, editor);
    ({ types: this.types, constants: this.constants, nodes: this.metadata } = this.store);
  }

  /** The major version of the LLVM release whose bitcode it is. */
  get llvm(): number {
    return this.store.release;
  }

  get triple(): string {
    return this.store.header[Header.Triple];
  }

  set triple(triple: string) {
    this.#setHeader(Header.Triple, triple);
  }

  /** A new one must keep the address spaces of functions and of the stack, since the module's types depend on them. */
  get dataLayout(): string {
    return this.store.header[Header.DataLayout];
  }

  set dataLayout(layout: string) {
    const { store } = this;
    const wrong = checkName(layout)
      .split('-')
      .find((part) => layout !== '' && !LAYOUT_PART.test(part));
    if (wrong !== undefined) throw misuse(`LLVM cannot read "${wrong}" in the data layout "${layout}"`);
    const moves = (letter: 'P' | 'A') => store.addressSpaceFor(letter) !== store.addressSpaceFor(letter, layout);
    if ((moves('P') || moves('A')) && this.functions.length > 0) {
      throw misuse(`the data layout "${layout}" would move functions or the stack to another address space`);
    }
    this.#setHeader(Header.DataLayout, layout);
  }

  get sourceFileName(): string {
    return this.store.header[Header.SourceFile];
  }

  set sourceFileName(name: string) {
    this.#setHeader(Header.SourceFile, name);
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
    if (isOnlyForIntrinsics(type) && !isReserved(checkName(name))) {
      throw misuse(`@${name} takes metadata or a token, which only an intrinsic can`);
    }
    checkCallingConvention(callingConvention);
    const added = this.#declare(
      GlobalKind.Function,
      name,
      type,
      linkage,
      this.store.addressSpaceFor('P'),
    ) as IRFunction;
    added.setTrait(Trait.CallingConvention, callingConvention);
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
      const more = Array.from(editor.numbers(Listable.NamedList, row), (id) => nodes.at(id));
      lists.set(name, (lists.get(name) ?? []).concat(more));
    }
    return lists;
  }

  /** Adds a node to a list of named metadata, which need not exist yet. */
  addNamedMetadata(name: string, node: Metadata): void {
    const { store } = this;
    if (checkName(name) === '') throw misuse('named metadata needs a name');
    refuseIf(faultInList(name, store.nodes.checkNode(node), undefined));
    if (name.startsWith('llvm.dbg.') && name !== 'llvm.dbg.cu') throw misuse(`LLVM keeps the name !${name} for itself`);
    if (name === FLAGS_LIST) {
      const { key, behavior } = flagOfNode(node) ?? {};
      if (key === undefined || node.operands.length !== 3)
        throw misuse('a module flag is a behavior, a key and a value');
      if (behavior !== 'require' && this.getModuleFlag(key)) throw misuse(`the module has the flag "${key}" already`);
      this.#hasNewFlags = true;
      nodeOfFlag(store, key, node.operands[2] as Metadata, behavior as FlagBehavior);
    }
    const id = store.nodes.idOf(node);
    store.editor.putWord(Words.NamedLists, store.editor.putNumbers(Listable.NamedList, [id]), name);
  }

  get moduleFlags(): ModuleFlag[] {
    return this.#flagRows.flatMap(({ nodes }) => nodes.flatMap((node) => flagOfNode(node) ?? []));
  }

  getModuleFlag(key: string): ModuleFlag | undefined {
    return this.moduleFlags.find((flag) => flag.key === key);
  }

  /**
   * Adds a flag, or replaces the one with this key. A number becomes an `i32`.
   * @param behavior by default the old flag's, or else `error`
   */
  setModuleFlag(key: string, value: number | string | Constant | Metadata, behavior?: FlagBehavior): void {
    const old = this.getModuleFlag(key);
    const node = nodeOfFlag(this.store, key, value, behavior ?? old?.behavior ?? 'error');
    if (old) this.#replaceFlag(key, [node]);
    else this.addNamedMetadata(FLAGS_LIST, node);
  }

  removeModuleFlag(key: string): void {
    this.#replaceFlag(key, []);
  }

  /** The module as bitcode of its own release. It throws if a changed function is unfinished. Editing can go on. */
  write(): Uint8Array {
    const { globals, nodes, editor } = this.store;
    globals.save();
    if (this.#hasNewFlags) refuseIf(faultOfFlags(this));
    return editor.write([...nodes.lost].flatMap(({ id }) => id ?? []));
  }

  /** @internal */
  [AS_FILE](): { name: string; bytes: Uint8Array } {
    return { name: this.store.file, bytes: this.write() };
  }

  /** @internal */
  [INSPECT](): object {
    const { llvm, triple, variables, functions } = this;
    return { llvm, triple, variables, functions };
  }

  get #flagRows(): { row: number; nodes: Metadata[] }[] {
    const { editor, nodes } = this.store;
    const rows = editor.words(Words.NamedLists).flatMap((name, row) => (name === FLAGS_LIST ? row : []));
    return rows.map((row) => ({
      row,
      nodes: Array.from(editor.numbers(Listable.NamedList, row), (id) => nodes.at(id)),
    }));
  }

  /** The first flag with the key gives way to `replacement`, and any others go. */
  #replaceFlag(key: string, replacement: Metadata[]): void {
    this.#hasNewFlags = true;
    for (const { row, nodes } of this.#flagRows) {
      const kept = nodes.flatMap((node) => (flagOfNode(node)?.key === key ? replacement.splice(0) : node));
      this.store.editor.putNumbers(
        Listable.NamedList,
        kept.map((node) => this.store.nodes.idOf(node)),
        row,
      );
    }
  }

  #setHeader(at: Header, text: string): void {
    this.store.editor.putWord(Words.Header, at, checkName(text));
    this.store.header[at] = text;
  }

  #declare(kind: GlobalKind, name: string, type: Type, linkage: Linkage, space: number, align?: number): GlobalValue {
    const { store } = this;
    if (this.getGlobal(name)) throw misuse(`the module has a @${name} already`);
    // Each of these throws on a bad argument, before anything is added.
    encodeLinkage(linkage);
    this.types.pointer(type, space);
    encodeAlignment(align);
    const id = store.editor.putNumbers(Listable.Global, [kind, type.id, space]);
    store.editor.putWord(Words.Globals, id, name);
    const added = store.globals.at(id);
    added.linkage = linkage;
    added.alignment = align;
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

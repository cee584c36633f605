import { Space } from '../../src/abi/bitcode';
import { Header, Listable, Trait, Words } from '../../src/abi/editing';
import { NONE, FaultSite } from '../base/fault';
import { Interner } from '../base/interner';
import { Ints, ints, List } from '../base/list';
import { lengthOf, sameBytes, Span } from '../base/span';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import * as entries from './entries';
import { addDeclaration, setTraits, traitsOf } from './globals';
import { Lister } from './lister';
import { findMentions } from './users';

/** Reads and changes the tables of a scanned module. */
export class Editor {
  /** By global: whether a copy leaves it out. */
  readonly erased: Ints = ints();
  private lister: Lister;
  private names: Interner = new Interner();
  private valueOfName: Ints = ints();
  /** The globals before this one are in `names`. */
  private named: i32 = 0;

  constructor(readonly module: Module) {
    this.lister = new Lister(module);
  }

  list(part: Listable, id: i32): Ints {
    FaultSite.set(this.module.id);
    if (part == Listable.Global) return traitsOf(this.module, this.global(id));
    if (part == Listable.Attachments) return this.lister.ofAttachments(this.global(id));
    if (part == Listable.Body) return this.lister.ofBody(this.global(id));
    if (part == Listable.Mentions) return findMentions(this.module);
    if (part != Listable.NamedList) return this.lister.ofEntry(part as Space, id);
    const lists = this.module.metadata.lists;
    const nodes = ints();
    nodes.append(lists.items, lists.start(id), lists.end(id));
    return nodes;
  }

  /** Replaces a node, a named list or a part of a global, or adds an entry where `id` is NONE. Returns the id. */
  // prettier-ignore
  put(part: Listable, id: i32, listing: Ints): i32 {
    const module = this.module;
    switch (part) {
      case Listable.Type:           return entries.addType(module, listing);
      case Listable.Constant:       return entries.addConstant(module, listing);
      case Listable.Node:           return id == NONE ? entries.addNodes(module, listing) : entries.setNode(module, id, listing);
      case Listable.AttributeList:  return entries.addAttributeList(module, listing);
      case Listable.AttributeGroup: return entries.addAttributeGroup(module, listing);
      case Listable.NamedList:      return entries.setNamedList(module, id, listing);
    }
    if (id == NONE) return addDeclaration(module, listing).value;
    const global = this.global(id);
    if (part == Listable.Body) entries.setBody(module, global, listing);
    else if (part == Listable.Attachments) entries.setAttachments(module, global, listing);
    else if (listing[Trait.IsErased]) this.erased.grow(global.index + 1, 0)[global.index] = 1;
    else setTraits(module, global, listing);
    return id;
  }

  /** One word of a list, or all where `at` is NONE. */
  words(list: Words, at: i32): List<Span> {
    const module = this.module;
    const words = new List<Span>();
    if (list == Words.Globals) words.push(this.global(at).name);
    else if (list == Words.Header) {
      const header = [module.producer, module.triple, module.dataLayout, module.sourceFile];
      for (let next = 0; next < header.length; next++) words.push(header[next]);
    } else if (at != NONE) words.push(this.table(list)[at]);
    else return this.table(list);
    return words;
  }

  setWord(list: Words, at: i32, text: Span): void {
    const module = this.module;
    const word = module.arena.keep(text);
    if (list == Words.Globals) this.rename(this.global(at), word);
    else if (list != Words.Header) this.table(list).grow(at + 1, 0)[at] = word;
    else if (at == Header.Producer) module.producer = word;
    else if (at == Header.Triple) module.triple = word;
    else if (at == Header.DataLayout) module.dataLayout = word;
    else module.sourceFile = word;
  }

  find(name: Span): i32 {
    while (this.named < this.module.globals.length) this.register(this.module.global(this.named++));
    const id = this.names.find(name);
    const value = id == NONE ? NONE : this.valueOfName[id];
    // It may have been renamed since.
    return value != NONE && sameBytes(this.global(value).name, name) ? value : NONE;
  }

  private register(global: Global): void {
    if (lengthOf(global.name) == 0) return;
    const id = this.names.add(global.name);
    this.valueOfName.grow(id + 1, NONE)[id] = global.value;
  }

  /** A comdat of the same name follows, or a linker would take the renamed definition for a repeat of the old one. */
  private rename(global: Global, name: Span): void {
    const comdats = this.module.comdatNames;
    const isKey = global.comdat != NONE && sameBytes(comdats[global.comdat], global.name);
    if (isKey && lengthOf(name) > 0) comdats[global.comdat] = name;
    global.name = name;
    if (global.index < this.named) this.register(global);
  }

  private global(value: i32): Global {
    return this.module.globalOf(value)!;
  }

  private table(list: Words): List<Span> {
    const module = this.module;
    if (list == Words.Types) return module.types.names;
    if (list == Words.Sections) return module.sectionNames;
    if (list == Words.NamedLists) return module.metadata.listNames;
    return list == Words.MetadataKinds ? module.kindNames : module.bundleTags;
  }
}

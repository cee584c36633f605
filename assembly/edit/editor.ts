import { Space } from '../../src/abi/bitcode';
import { Part, Words } from '../../src/abi/editing';
import { NONE, Place } from '../base/fault';
import { Interner } from '../base/interner';
import { Ints, ints, List } from '../base/list';
import { lengthOf, Span } from '../base/span';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import * as entries from './entries';
import { addDeclaration, setTraits, traitsOf } from './globals';
import { Lister } from './lister';

/** Reads and changes the tables of a scanned module. */
export class Editor {
  private lister: Lister;
  private names: Interner = new Interner();
  private valueOfName: Ints = ints();
  /** The globals before this one are in `names`. */
  private named: i32 = 0;

  constructor(readonly module: Module) {
    this.lister = new Lister(module);
  }

  list(part: Part, id: i32): Ints {
    Place.set(this.module.id);
    if (part == Part.Global) return traitsOf(this.module, this.global(id));
    if (part == Part.Attachments) return this.lister.ofAttachments(this.global(id));
    if (part == Part.Body) return this.lister.ofBody(this.global(id));
    if (part != Part.NamedList) return this.lister.ofEntry(part as Space, id);
    const lists = this.module.metadata.lists;
    const nodes = ints();
    nodes.append(lists.items, lists.start(id), lists.end(id));
    return nodes;
  }

  /** Replaces the part of global `id`, or adds an entry where that is NONE. Returns the id. */
  // prettier-ignore
  put(part: Part, id: i32, listing: Ints): i32 {
    const module = this.module;
    switch (part) {
      case Part.Type:           return entries.addType(module, listing);
      case Part.Constant:       return entries.addConstant(module, listing);
      case Part.Node:           return entries.addNodes(module, listing);
      case Part.AttributeList:  return entries.addAttributeList(module, listing);
      case Part.AttributeGroup: return entries.addAttributeGroup(module, listing);
      case Part.NamedList:      return entries.addNamedList(module, listing);
    }
    if (id == NONE) return addDeclaration(module, listing).value;
    if (part == Part.Global) setTraits(module, this.global(id), listing);
    else if (part == Part.Body) entries.setBody(module, this.global(id), listing);
    else entries.setAttachments(module, this.global(id), listing);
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
    if (list == Words.Globals) this.global(at).name = word;
    else if (list != Words.Header) this.table(list).grow(at + 1, 0)[at] = word;
    else if (at == 0) module.producer = word;
    else if (at == 1) module.triple = word;
    else if (at == 2) module.dataLayout = word;
    else module.sourceFile = word;
  }

  find(name: Span): i32 {
    for (; this.named < this.module.globals.length; this.named++) {
      const global = this.module.global(this.named);
      if (lengthOf(global.name) > 0 && this.names.add(global.name) == this.valueOfName.length) {
        this.valueOfName.push(global.value);
      }
    }
    const id = this.names.find(name);
    return id == NONE ? NONE : this.valueOfName[id];
  }

  private global(value: i32): Global {
    return this.module.globalOf(value)!;
  }

  private table(list: Words): List<Span> {
    const module = this.module;
    if (list == Words.Types) return module.types.names;
    if (list == Words.NamedLists) return module.metadata.listNames;
    return list == Words.MetadataKinds ? module.kindNames : module.bundleTags;
  }
}

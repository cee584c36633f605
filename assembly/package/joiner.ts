// Joins a package's sections into modules again, under the names and linkage that the inputs had, so that they can be split
// anew. There is one module for each origin and set of views.
import { Linkage } from '../../src/abi/bitcode';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { firstOf, Ints, ints, List, pair, secondOf } from '../base/list';
import { lengthOf, sameBytes, Span } from '../base/span';
import { Arena, Text } from '../base/text';
import { Copier } from '../bitcode/copy/copier';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { Global, isLocal } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { Record } from '../bitstream/record';
import { Catalog } from '../graph/catalog';
import { VIEWS } from '../graph/symbols';
import { Library } from '../link/library';

class Joined extends Output {
  /** By `Symbols.keyOf`. */
  private locals: Map<i32, Slot> = new Map<i32, Slot>();
  private linkedNames: Interner = new Interner();
  private linked: Slot[] = [];

  constructor(private joiner: Joiner) {
    super();
  }

  addSection(section: i32): Source {
    const source = this.joiner.library.section(section);
    source.place = 0;
    this.addSource(source);
    return source;
  }

  define(symbol: i32): void {
    const catalog = this.joiner.catalog;
    const source = this.addSection(catalog.homes[symbol]);
    const slot = this.addGlobal(source, this.joiner.library.globalOf(symbol));
    slot.name = this.joiner.nameOf(symbol);
    slot.linkage = this.joiner.isShared[catalog.keyOf(symbol)] ? Linkage.External : catalog.linkageOf(symbol);
    if (isLocal(slot.linkage) || lengthOf(slot.name) == 0) this.locals.set(catalog.keyOf(symbol), slot);
    else if (this.linkedNames.add(slot.name) == this.linked.length) this.linked.push(slot);
  }

  bind(source: Source, global: Global): Slot {
    const symbol = source.symbols[global.index];
    const key = symbol == NONE ? NONE : this.joiner.catalog.keyOf(symbol);
    if (this.locals.has(key)) return this.locals.get(key);
    const name = symbol == NONE ? global.name : this.joiner.nameOf(symbol);
    const known = this.linkedNames.find(name);
    if (known != NONE) return this.linked[known];
    const slot = this.addDeclaration(source, global);
    slot.name = name;
    if (lengthOf(name) > 0 && this.linkedNames.add(name) == this.linked.length) this.linked.push(slot);
    else if (key != NONE) this.locals.set(key, slot);
    return slot;
  }

  siblingOf(source: Source, section: i32): Source {
    return this.addSection(section);
  }

  /** Locals of several inputs may have one name. A comdat that is named after a global follows it. */
  nameLocals(): void {
    const slots = this.slots;
    const comdatNames = new Map<u64, Span>();
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at];
      if (isLocal(slot.linkage) && lengthOf(slot.name) > 0) slot.name = this.linkedNames.addUnique(slot.name);
      if (slot.comdat && sameBytes(slot.comdat!.name, slot.global.name)) comdatNames.set(comdatKey(slot), slot.name);
    }
    for (let at = 0; at < slots.length; at++) {
      const key = comdatKey(slots[at]);
      if (slots[at].comdat && comdatNames.has(key)) slots[at].comdat!.name = comdatNames.get(key);
    }
  }
}

function comdatKey(slot: Slot): u64 {
  return pair(slot.source.module.id, slot.global.comdat);
}

function haveSameAssembly(first: Module, second: Module): bool {
  const left = new Record();
  const right = new Record();
  let isSame = first.assembly.length == second.assembly.length;
  for (let at = 0; isSame && at < first.assembly.length; at++) {
    first.read(first.assembly[at], left);
    second.read(second.assembly[at], right);
    isSame = sameBytes(left.operands.bytes, right.operands.bytes);
  }
  return isSame;
}

export class Joiner {
  readonly catalog: Catalog;
  /** Pairs of views and an origin. Of each set of views, the first gives the target. */
  readonly modules: List<u64> = new List<u64>();
  /** By `Symbols.keyOf`: a local that two modules need, as when a size module replaces one of its users. */
  readonly isShared: List<bool>;
  /** By symbol: its place in `modules`, or NONE. */
  private homes: Ints;
  /** Pairs of a place in `modules` and a section whose assembly goes there. */
  private assemblies: List<u64> = new List<u64>();
  private arena: Arena = new Arena();

  /** @param sizedViews those that had a size module */
  constructor(
    readonly library: Library,
    sizedViews: View,
  ) {
    const catalog = library.catalog.whole();
    this.catalog = catalog;
    this.homes = ints(catalog.count, NONE);
    this.isShared = new List<bool>().grow(catalog.count, false);
    for (let at = 0; at < VIEWS.length; at++) {
      this.moduleFor(sizedViews & VIEWS[at] ? VIEWS[at] : View.Both, library.entrySection(VIEWS[at]));
    }
    for (let symbol = 0; symbol < catalog.count; symbol++) {
      if (catalog.isDefined(symbol)) this.homes[symbol] = this.moduleFor(this.viewsOf(symbol), catalog.homes[symbol]);
    }
    for (let symbol = 0; symbol < catalog.count; symbol++) this.findShared(symbol);
    this.placeAssembly();
  }

  nameOf(symbol: i32): Span {
    const key = this.catalog.keyOf(symbol);
    const name = this.catalog.originalName(symbol);
    if (!this.isShared[key]) return name;
    return this.arena.keep(
      new Text().add(name).addAscii('.').add(this.library.identity.bytes).addAscii('.').addNumber(key).bytes,
    );
  }

  /** The bytes are valid until the next copy. */
  write(module: i32): List<u8> {
    const catalog = this.catalog;
    const joined = new Joined(this);
    for (let symbol = 0; symbol < catalog.count; symbol++) {
      if (this.homes[symbol] == module && !this.isList(symbol)) joined.define(symbol);
    }
    this.addRoots(joined, module);
    for (let at = 0; at < this.assemblies.length; at++) {
      if (firstOf(this.assemblies[at]) == module)
        joined.addAssembly(this.library.section(secondOf(this.assemblies[at])));
    }
    if (joined.sources.length == 0) joined.addSection(this.entryOf(module));
    const copier = new Copier(joined).prepare();
    joined.nameLocals();
    return copier.write(false);
  }

  private moduleFor(views: View, section: i32): i32 {
    const key = pair(views, this.library.originOf(section));
    for (let at = this.modules.length - 1; at >= 0; at--) if (this.modules[at] == key) return at;
    this.modules.push(key);
    return this.modules.length - 1;
  }

  /** For a module without definitions, which is there only to give a view its target. */
  private entryOf(module: i32): i32 {
    const narrow = this.library.entrySection(View.Narrow);
    const isNarrow =
      firstOf(this.modules[module]) != View.Wide && this.library.originOf(narrow) == secondOf(this.modules[module]);
    return isNarrow ? narrow : this.library.entrySection(View.Wide);
  }

  private isList(symbol: i32): bool {
    return this.catalog.linkageOf(symbol) == Linkage.Appending;
  }

  private isSameGlobal(first: i32, second: i32): bool {
    const catalog = this.catalog;
    return catalog.homes[first] == catalog.homes[second] && catalog.ordinals[first] == catalog.ordinals[second];
  }

  /** Each view has its own copy of an appending global. They become one again unless a size module added to either. */
  private viewsOf(symbol: i32): View {
    const catalog = this.catalog;
    const twin = catalog.twins[symbol];
    if (!this.isList(symbol) || twin == NONE) return catalog.viewsOf(symbol);
    for (let at = 0; at < catalog.roots.length; at++) {
      const root = catalog.roots[at];
      const isJoined = this.isSameGlobal(root, symbol) || this.isSameGlobal(root, twin);
      if (isJoined && catalog.twins[root] == NONE) return catalog.viewsOf(symbol);
    }
    return View.Both;
  }

  private findShared(user: i32): void {
    const catalog = this.catalog;
    for (let edge = catalog.edges.start(user); edge < catalog.edges.end(user); edge++) {
      const either = catalog.edges.items[edge];
      if (!catalog.isLocal(either) || !catalog.isDefined(either) || this.isList(either)) continue;
      const twin = catalog.twins[either];
      const isAtHome = this.homes[either] == this.homes[user] || (twin != NONE && this.homes[twin] == this.homes[user]);
      if (!isAtHome) this.isShared[catalog.keyOf(either)] = true;
    }
  }

  private addRoots(joined: Joined, module: i32): void {
    const catalog = this.catalog;
    const taken = new Set<u64>();
    for (let at = 0; at < catalog.roots.length; at++) {
      const root = catalog.roots[at];
      if (this.homes[root] != module) continue;
      const isRepeat = catalog.viewsOf(root) == View.Wide && firstOf(this.modules[module]) == View.Both;
      const place = pair(catalog.homes[root], catalog.ordinals[root]);
      if (isRepeat || taken.has(place)) continue;
      taken.add(place);
      const source = joined.addSection(catalog.homes[root]);
      if (this.isList(root)) joined.append(source, this.library.globalOf(root));
      else joined.keep(source, this.library.globalOf(root));
    }
  }

  /** We write a main module's assembly into both entry sections, and IGC's tool into every section. */
  private placeAssembly(): void {
    const library = this.library;
    const sections = library.assemblies;
    for (let at = 0; at < sections.length; at++) {
      let views = 0;
      let isFirst = true;
      for (let other = 0; other < sections.length && isFirst; other++) {
        if (!haveSameAssembly(library.section(sections[at]).module, library.section(sections[other]).module)) continue;
        views |= this.catalog.sectionFlags[sections[other]] & View.Both;
        isFirst = other >= at;
      }
      if (isFirst) this.assemblies.push(pair(this.moduleFor(views, sections[at]), sections[at]));
    }
  }
}

// Decides what a link imports. Like `llvm-link --only-needed`, it lets the libraries take turns: each gives what is
// undefined at that time and all that this reaches in it. They go round until none has anything left to give.
import { ConstantCode, GlobalKind, Linkage } from '../../src/abi/bitcode';
import { CONSTRUCTOR_LIST, DESTRUCTOR_LIST } from '../../src/abi/reserved-names';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { Ints, ints, pair, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { lengthOf, sameBytes, Span, spells } from '../base/span';
import { Record } from '../bitstream/record';
import { Share } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { isLinkOnce } from '../bitcode/global';
import { References } from '../bitcode/references';
import { scanBodies } from '../bitcode/scan-body';
import { Definition } from '../graph/precedence';
import { ComdatCopy, Comdats, Winner } from './comdats';
import { Library, Mention } from './library';
import { Import, isIntrinsic, Name } from './names';
import { keyOfVariable, Notes } from './notes';
import { Providers } from './providers';
import { comdatOf } from './section-comdats';
import { Turns } from './turns';

const CONSTRUCTOR_KEY = 2;

export class Selection {
  readonly turns: Turns[] = [];
  readonly imports: Import[] = [];
  readonly names: Name[] = [];
  readonly comdats: Comdats = new Comdats();
  /** The kernel's globals that another refers to, and those that gave way to a larger comdat. */
  readonly used: Marks = new Marks();
  readonly dropped: Marks = new Marks();
  /** The name of a variable that an earlier link imported and constructed, and that the kernel has lost since. */
  lostVariable: Span = 0;
  private providers: Providers;
  private notes: Notes = new Notes();
  private spellings: Interner = new Interner();
  private declared: Name[] = [];
  private known: Map<u64, Import> = new Map<u64, Import>();
  private opened: Set<u64> = new Set<u64>();
  private expanded: i32 = 0;

  constructor(
    readonly kernel: Source | null,
    libraries: Library[],
    readonly view: View,
  ) {
    this.providers = new Providers(libraries, view);
    for (let place = 0; place < libraries.length; place++) this.turns.push(new Turns(libraries[place], place));
    if (kernel) this.addKernel(kernel);
  }

  name(spelling: Span): Name {
    const id = this.spellings.addCopy(spelling);
    if (id == this.names.length) this.names.push(new Name(this.spellings.key(id)));
    return this.names[id];
  }

  importOf(library: i32, symbol: i32): Import | null {
    const key = pair(library * 2, symbol);
    return this.known.has(key) ? this.known.get(key) : null;
  }

  /** Asks for what a program uses and does not define. A declaration that nothing uses asks for nothing. */
  needUndefinedOf(program: Source): void {
    const module = program.module;
    scanBodies(module);
    const references = new References(module, program.reach);
    this.used.reset(module.globals.length);
    for (let index = 0; index < module.globals.length; index++) {
      const found = references.ofGlobal(module.global(index));
      for (let at = 0; at < found.length; at++) {
        const target = module.global(secondOf(found[at]));
        this.used.add(target.index);
        if (target.isDefinition || lengthOf(target.name) == 0) continue;
        const name = this.declare(this.name(target.name), module.global(index).name);
        if (program == this.kernel) name.add(target);
      }
    }
  }

  /** Returns whether anything defines the name. */
  require(spelling: Span): bool {
    const name = this.name(spelling);
    name.isRequired = true;
    return name.isDefined || this.declare(name, 0).provider != NONE;
  }

  /** @param takesRoots whether to import what LLVM's linker takes from a library whether or not it is needed */
  finish(takesRoots: bool): void {
    for (let isDone = false; !isDone;) {
      isDone = true;
      for (let place = 0; place < this.turns.length; place++) {
        const turns = this.turns[place];
        if (turns.count > 0 && !turns.isWanted) continue;
        this.takeTurn(turns, takesRoots);
        isDone = false;
      }
    }
    for (let place = 0; place < this.turns.length; place++) this.turns[place].sections.sortDistinct();
  }

  private addKernel(kernel: Source): void {
    const module = kernel.module;
    kernel.isWhole = true;
    this.dropped.reset(module.globals.length);
    for (let index = 0; index < module.globals.length; index++) {
      const global = module.global(index);
      if (!global.isDefinition) continue;
      if (global.comdat != NONE) {
        this.comdats.join(new ComdatCopy(NONE, kernel, global.comdat, module.comdatNames[global.comdat]));
      }
      if (global.isLocal || lengthOf(global.name) == 0) continue;
      const name = this.name(global.name);
      if (global.linkage == Linkage.AvailableExternally) name.hasKernelCopy = true;
      else name.isDefinedByKernel = true;
      if (global.kind == GlobalKind.Variable && global.comdat == NONE && name.isDefinedByKernel) {
        if (global.linkage != Linkage.External) name.tentative = new Definition(kernel, global, global.linkage);
      }
    }
    this.notes.read(module);
    for (let place = 0; place < this.turns.length; place++) {
      const turns = this.turns[place];
      turns.isLinkedAgain = this.notes.has(turns.library.identity.bytes);
      if (turns.isLinkedAgain) this.comdats.linkedAgain.add(place);
    }
    this.needUndefinedOf(kernel);
  }

  private takeTurn(turns: Turns, takesRoots: bool): void {
    const isFirst = turns.count++ == 0;
    if (isFirst) this.compareComdats(turns);
    const end = this.declared.length;
    // Nothing is taken until all are shown, since a comdat's first member would bring the others.
    const provided: Name[] = [];
    for (; turns.shown < end; turns.shown++) {
      const name = this.declared[turns.shown];
      if (!name.isDefined && this.show(turns, name)) provided.push(name);
    }
    for (let at = 0; at < provided.length; at++) this.take(provided[at]);
    if (isFirst && takesRoots && !turns.isLinkedAgain) this.takeRoots(turns);
    for (; this.expanded < this.imports.length; this.expanded++) this.expand(turns, this.imports[this.expanded]);
    turns.shown = this.declared.length;
    turns.isWanted = false;
  }

  /** Returns whether the library defines the name for the link. Its global limits the name's promises, used or not. */
  private show(turns: Turns, name: Name): bool {
    const library = turns.library;
    const isProvider = name.provider == turns.place;
    if (!isProvider && isIntrinsic(name.spelling)) return false;
    const symbol = isProvider ? name.symbol : library.catalog.find(name.spelling, this.view);
    const mention = symbol != NONE ? library.mentionOf(symbol) : null;
    if (mention == null) return false;
    name.add(mention.global);
    if (!isProvider) return false;
    const copy = this.copyOf(turns, mention);
    return copy == null || name.isRequired || this.comdats.winnerAgainst(copy) != Winner.Earlier;
  }

  private declare(name: Name, user: Span): Name {
    name.users.push(user);
    if (name.isDeclared) return name;
    name.isDeclared = true;
    this.declared.push(name);
    if (this.providers.lookUp(name) != NONE) this.turns[name.provider].isWanted = true;
    return name;
  }

  private take(name: Name): Import {
    name.definition = this.add(name.provider, name.symbol, false);
    return name.definition!;
  }

  private add(library: i32, symbol: i32, isAliasCopy: bool): Import {
    const key = pair(library * 2 + i32(isAliasCopy), symbol);
    if (!this.known.has(key)) {
      const added = new Import(library, symbol, isAliasCopy);
      this.known.set(key, added);
      if (!isAliasCopy && !this.notes.isEmpty) this.findEarlier(added);
      this.imports.push(added);
    }
    return this.known.get(key);
  }

  private findEarlier(wanted: Import): void {
    const turns = this.turns[wanted.library];
    const key = keyOfVariable(turns.library, wanted.symbol);
    if (!this.notes.has(key.bytes)) return;
    wanted.earlier = this.notes.variableOf(key.bytes);
    if (wanted.earlier == null && !turns.library.globalOf(wanted.symbol).isConstant && turns.hasConstructors)
      this.lostVariable = turns.library.catalog.originalName(wanted.symbol);
  }

  /** Imports the library's own definition of the symbol, if that is the one that counts. */
  private takeIfOwn(turns: Turns, symbol: i32): Import | null {
    const catalog = turns.library.catalog;
    if (catalog.linkageOf(symbol) == Linkage.Appending) {
      this.takeArray(turns, symbol);
      return null;
    }
    if (catalog.isLocal(symbol)) return catalog.isDefined(symbol) ? this.add(turns.place, symbol, false) : null;
    const name = this.name(catalog.originalName(symbol));
    if (this.providers.replacesKernels(name)) {
      name.isDefinedByKernel = false;
      this.declare(name, 0);
    }
    return !name.isDefinedByKernel && this.providers.lookUp(name) == turns.place ? this.take(name) : null;
  }

  /** The same, for a reference from `source`, which otherwise may declare the name. */
  private follow(turns: Turns, source: Source, symbol: i32, user: Span): Import | null {
    const own = this.takeIfOwn(turns, symbol);
    const catalog = turns.library.catalog;
    if (own || catalog.isLocal(symbol)) return own;
    const name = this.name(catalog.originalName(symbol));
    if (name.isDefined) return null;
    if (!name.isDeclared && !isIntrinsic(name.spelling)) {
      const declaration = turns.library.mentionIn(source, symbol);
      name.declaration = declaration;
      if (declaration) name.add(declaration.global);
    }
    this.declare(name, user);
    return null;
  }

  private expand(turns: Turns, user: Import): void {
    if (user.earlier) return;
    const library = turns.library;
    const catalog = library.catalog;
    const mention = library.definitionOf(user.symbol);
    const source = mention.source;
    turns.sections.push(catalog.homeOf(user.symbol));
    const neighbour = this.joinComdat(turns, user, mention);
    const edges = catalog.edgesWith(user.symbol);
    for (let edge = edges.start(user.symbol); edge < edges.end(user.symbol); edge++) {
      const symbol = catalog.inView(edges.items[edge], this.view);
      if (symbol == NONE || (neighbour != NONE && catalog.keyOf(symbol) == catalog.keyOf(neighbour))) continue;
      const own = this.follow(turns, source, symbol, catalog.originalName(user.symbol));
      if (!mention.global.isIndirect || user.target || !catalog.isDefined(symbol)) continue;
      user.target = own ? own : this.add(turns.place, symbol, true);
    }
  }

  private copyOf(turns: Turns, mention: Mention): ComdatCopy | null {
    const source = mention.source;
    const comdat = comdatOf(source.module, mention.global);
    return comdat == NONE
      ? null
      : new ComdatCopy(turns.place, source, comdat, turns.library.comdatsOf(source).names[comdat]);
  }

  /** Of the other members, a link takes the `linkonce` ones. Returns a symbol that the import's edges name only for being one. */
  private joinComdat(turns: Turns, member: Import, mention: Mention): i32 {
    const copy = this.copyOf(turns, mention);
    if (copy == null) return NONE;
    const catalog = turns.library.catalog;
    const comdats = turns.library.comdatsOf(mention.source);
    member.isInLosingComdat = this.comdats.winnerAgainst(copy) == Winner.Earlier;
    if (!mention.global.isIndirect) member.comdat = this.comdats.join(copy);
    // An extract stands in for the library, so it has the comdat whole.
    if (this.kernel == null) return NONE;
    const bringsOthers = !member.isAliasCopy && !catalog.isLocal(member.symbol) && this.opens(copy);
    for (let at = comdats.members.start(copy.index); bringsOthers && at < comdats.members.end(copy.index); at++) {
      const other = catalog.inView(mention.source.symbols[comdats.members.items[at]], this.view);
      if (other != NONE && isLinkOnce(catalog.linkageOf(other))) this.takeIfOwn(turns, other);
    }
    return comdats.neighbourOf(mention.global);
  }

  /** Returns whether this is the first member to bring the others. */
  private opens(copy: ComdatCopy): bool {
    const before = this.opened.size;
    return this.opened.add(pair(changetype<i32>(copy.source), copy.index)).size > before;
  }

  /** LLVM compares comdats of one name even where it imports nothing of them. */
  private compareComdats(turns: Turns): void {
    const library = turns.library;
    for (let at = 0; at < this.comdats.copies.length; at++) {
      const earlier = this.comdats.copies[at];
      const symbol = library.catalog.find(earlier.name, this.view);
      if (symbol == NONE || !library.catalog.isDefined(symbol)) continue;
      const copy = this.copyOf(turns, library.definitionOf(symbol));
      if (copy == null || !sameBytes(copy.name, earlier.name)) continue;
      if (this.comdats.winnerAgainst(copy) == Winner.LaterAlone) this.dropMembers(earlier);
    }
  }

  private dropMembers(copy: ComdatCopy): void {
    const module = copy.source.module;
    for (let index = 0; index < module.globals.length; index++) {
      const global = module.global(index);
      if (comdatOf(module, global) != copy.index || (global.isLocal && this.used.has(index))) continue;
      this.dropped.add(index);
      if (global.isLocal) continue;
      const name = this.name(global.name);
      name.isDefinedByKernel = false;
      if (this.used.has(index)) this.declare(name, copy.name).add(global);
    }
  }

  private takeRoots(turns: Turns): void {
    const library = turns.library;
    const catalog = library.catalog;
    for (let at = 0; at < catalog.roots.length; at++) {
      const root = catalog.roots[at];
      if (!catalog.has(root, this.view) || !catalog.isDefined(root)) continue;
      const mention = library.definitionOf(root);
      turns.sections.push(catalog.homeOf(root));
      if (catalog.linkageOf(root) != Linkage.Appending) turns.kept.push(mention);
      this.follow(turns, mention.source, root, 0);
    }
    for (let at = 0; at < library.assemblies.length; at++) {
      if (catalog.sectionFlags[library.assemblies[at]] & this.view) turns.assemblies.push(library.assemblies[at]);
    }
    turns.sections.append(turns.assemblies);
  }

  private takeArray(turns: Turns, symbol: i32): void {
    const array = turns.library.definitionOf(symbol);
    turns.sections.push(turns.library.catalog.homeOf(symbol));
    // A section holds one array for the symbols of several inputs.
    for (let at = 0; at < turns.shares.length; at++) if (turns.shares[at].global == array.global) return;
    const source = array.source;
    const references = new References(source.module);
    // It is listed first, since a constructor's key may lead back to it.
    const share = new Share(source, array.global, null);
    turns.shares.push(share);
    const elements = this.kernel ? this.constructorsToRun(turns, array, references) : null;
    share.elements = elements;
    const values = elements ? elements : ints(1, array.global.target);
    for (let at = 0; at < values.length; at++) {
      const found = references.ofValue(values[at]);
      for (let next = 0; next < found.length; next++) {
        const target = this.symbolAt(turns, source, secondOf(found[next]));
        if (target != NONE) this.follow(turns, source, target, array.global.name);
      }
    }
  }

  /** A constructor with a key runs only if the library's definition of the key is imported. Null for any other array. */
  private constructorsToRun(turns: Turns, array: Mention, references: References): Ints | null {
    const global = array.global;
    if (!spells(global.name, CONSTRUCTOR_LIST) && !spells(global.name, DESTRUCTOR_LIST)) return null;
    const elements = aggregateOf(array.source, global.target);
    const kept = ints();
    for (let at = 0; at < elements.length; at++) {
      const fields = aggregateOf(array.source, elements[at]);
      const keys = fields.length > CONSTRUCTOR_KEY ? references.ofValue(fields[CONSTRUCTOR_KEY]) : null;
      const key = keys && keys.length > 0 ? this.symbolAt(turns, array.source, secondOf(keys[0])) : NONE;
      if (key == NONE || this.takeIfOwn(turns, key)) kept.push(elements[at]);
    }
    return elements.length > 0 ? kept : null;
  }

  private symbolAt(turns: Turns, source: Source, index: i32): i32 {
    const either = source.symbols[index];
    return either == NONE ? NONE : turns.library.catalog.inView(either, this.view);
  }
}

/** Empty unless the value is an aggregate. */
function aggregateOf(source: Source, value: i32): Ints {
  const elements = ints();
  if (source.module.valueGlobals[value] != NONE) return elements;
  const record = new Record();
  source.module.read(source.module.valueLocators[value], record);
  for (let at = 0; record.code == ConstantCode.Aggregate && at < record.length; at++) elements.push(record.field(at));
  return elements;
}

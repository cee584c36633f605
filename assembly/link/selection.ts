import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { SectionFlag, View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { firstOf, Ints, ints, List, pair, secondOf } from '../base/list';
import { lengthOf, sameBytes, Span, spells } from '../base/span';
import { NodeRef } from '../bitcode/copy/flags';
import { Source } from '../bitcode/copy/source';
import { Global, weaknessOf } from '../bitcode/global';
import { References } from '../bitcode/references';
import { Library } from './library';

/** The named list in which a link notes each library whose constructors, kept symbols and assembly it has imported. */
export const STAMP_LIST = 'bifpack.linked';

/** One definition to import. */
export class Import {
  /** For an alias: the import of its target. */
  target: Import | null = null;

  constructor(
    /** Its library's place in the link. */
    readonly library: i32,
    readonly symbol: i32,
    /** Whether it is only there for an alias to point to, since its name means another definition. */
    readonly isShadow: bool,
  ) {}
}

/** A name that is not local, and what it means in this link. */
export class Name {
  isDefinedByKernel: bool = false;
  isResolved: bool = false;
  isRequired: bool = false;
  definition: Import | null = null;
  /** While it is undefined: the names of those who refer to it. */
  readonly users: List<Span> = new List<Span>();
}

/** Decides what a link imports, from the libraries' catalogs alone. */
export class Selection {
  readonly libraries: Library[] = [];
  readonly imports: Import[] = [];
  readonly spellings: Interner = new Interner();
  readonly names: Name[] = [];
  /** Pairs of a library's place and a section. */
  readonly sections: List<u64> = new List<u64>();
  readonly assemblies: List<u64> = new List<u64>();
  /** The libraries that gave something unasked. */
  readonly stamped: Ints = ints();
  private known: Map<u64, Import> = new Map<u64, Import>();
  private expanded: i32 = 0;

  constructor(
    readonly kernel: Source | null,
    readonly view: View,
  ) {
    const globals: Global[] = kernel ? kernel.module.globals : [];
    for (let index = 0; index < globals.length; index++) {
      const global = globals[index];
      if (global.isDefinition && !global.isLocal) this.name(global.name).isDefinedByKernel = true;
    }
  }

  name(spelling: Span): Name {
    const id = this.spellings.addCopy(spelling);
    if (id == this.names.length) this.names.push(new Name());
    return this.names[id];
  }

  importOf(library: i32, symbol: i32): Import | null {
    const key = pair(library * 2, symbol);
    return this.known.has(key) ? this.known.get(key) : null;
  }

  /** Asks for what a program uses and does not define. A declaration that nothing uses asks for nothing. */
  needUndefinedOf(program: Source): void {
    const module = program.module;
    const references = new References(module);
    for (let index = 0; index < module.globals.length; index++) {
      const found = references.ofGlobal(module.global(index));
      for (let at = 0; at < found.length; at++) {
        const target = module.global(secondOf(found[at]));
        if (!target.isDefinition && lengthOf(target.name) > 0) this.need(target.name, module.global(index).name);
      }
    }
  }

  need(spelling: Span, user: Span): Name {
    const name = this.name(spelling);
    if (!name.isResolved && !name.isDefinedByKernel) name.definition = this.resolve(spelling);
    name.isResolved = true;
    if (!name.isDefinedByKernel && name.definition == null) name.users.push(user);
    return name;
  }

  /** Imports what LLVM's linker takes from a library whether or not it is needed, unless the kernel has it already. */
  needRoots(): void {
    for (let place = 0; place < this.libraries.length; place++) {
      const library = this.libraries[place];
      const catalog = library.catalog;
      if (this.isStamped(library)) continue;
      let givesAny = false;
      for (let at = 0; at < catalog.roots.length; at++) {
        const root = catalog.roots[at];
        if (!catalog.has(root, this.view) || !catalog.isDefined(root)) continue;
        this.follow(place, root, 0);
        givesAny = true;
      }
      for (let section = 0; section < catalog.sectionCount; section++) {
        const flags = catalog.sectionFlags[section];
        if ((flags & SectionFlag.HasAssembly) == 0 || (flags & this.view) == 0) continue;
        this.assemblies.push(pair(place, section));
        givesAny = true;
      }
      if (givesAny) this.stamped.push(place);
    }
  }

  /** Follows every reference, and lists the sections to read. */
  finish(): void {
    for (; this.expanded < this.imports.length; this.expanded++) this.expand(this.imports[this.expanded]);
    const wanted = this.sections;
    wanted.append(this.assemblies);
    for (let at = 0; at < this.imports.length; at++) {
      const next = this.imports[at];
      wanted.push(pair(next.library, this.libraries[next.library].catalog.homes[next.symbol]));
    }
    if (this.kernel == null) wanted.push(pair(0, this.entrySection));
    wanted.sortDistinct();
  }

  /** The first library's section that has the view's triple. */
  get entrySection(): i32 {
    return this.libraries[0].catalog.entrySections[i32(this.view == View.Wide)];
  }

  sourceOf(section: u64): Source {
    return this.libraries[firstOf(section)].section(secondOf(section));
  }

  /** A strong definition beats a weak one, and otherwise the first library wins. */
  private resolve(spelling: Span): Import | null {
    let bestPlace = NONE;
    let bestSymbol = NONE;
    let bestWeakness = i32.MAX_VALUE;
    for (let place = 0; place < this.libraries.length; place++) {
      const catalog = this.libraries[place].catalog;
      const symbol = catalog.find(spelling, this.view);
      if (symbol == NONE || !catalog.isDefined(symbol) || weaknessOf(catalog.linkageOf(symbol)) >= bestWeakness)
        continue;
      bestPlace = place;
      bestSymbol = symbol;
      bestWeakness = weaknessOf(catalog.linkageOf(symbol));
    }
    return bestPlace == NONE ? null : this.add(bestPlace, bestSymbol, false);
  }

  private add(library: i32, symbol: i32, isShadow: bool): Import {
    const key = pair(library * 2 + i32(isShadow), symbol);
    if (!this.known.has(key)) {
      const added = new Import(library, symbol, isShadow);
      this.known.set(key, added);
      this.imports.push(added);
    }
    return this.known.get(key);
  }

  private follow(library: i32, symbol: i32, user: Span): Import | null {
    const catalog = this.libraries[library].catalog;
    if (!catalog.isLocal(symbol)) return this.need(catalog.originalName(symbol), user).definition;
    return catalog.isDefined(symbol) ? this.add(library, symbol, false) : null;
  }

  private expand(user: Import): void {
    const catalog = this.libraries[user.library].catalog;
    const kind = catalog.kindOf(user.symbol);
    for (let edge = catalog.edges.start(user.symbol); edge < catalog.edges.end(user.symbol); edge++) {
      const symbol = catalog.inView(catalog.edges.items[edge], this.view);
      if (symbol == NONE) continue;
      const meant = this.follow(user.library, symbol, catalog.originalName(user.symbol));
      if ((kind != GlobalKind.Alias && kind != GlobalKind.IFunc) || user.target || !catalog.isDefined(symbol)) continue;
      const isOwn = meant != null && meant.library == user.library && meant.symbol == symbol;
      user.target = isOwn ? meant : this.add(user.library, symbol, true);
    }
  }

  private isStamped(library: Library): bool {
    const kernel = this.kernel;
    if (kernel == null) return false;
    const table = kernel.module.metadata;
    for (let list = 0; list < table.lists.count; list++) {
      for (let at = 0; spells(table.listNames[list], STAMP_LIST) && at < table.lists.size(list); at++) {
        const stamp = new NodeRef(kernel, table.lists.item(list, at)).operands;
        if (stamp.length > 0 && sameBytes(stamp[0].text, library.identity.bytes)) return true;
      }
    }
    return false;
  }
}

export function isAppending(library: Library, symbol: i32): bool {
  return library.catalog.linkageOf(symbol) == Linkage.Appending;
}

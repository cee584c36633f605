import { Linkage } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { SectionFlag, Table, View } from '../../src/abi/symbols';
import { fail, NONE, FaultSite } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { Span } from '../base/span';
import { Text } from '../base/text';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { PartHashes } from '../bitcode/part-hashes';
import { SHARED_LIST, SharedNodes } from '../bitcode/shared-nodes';
import { PagedCatalog } from './paged-catalog';
import { SectionComdats } from './section-comdats';

/** The host reads and scans the section. It collects no garbage meanwhile. */
declare function readSection(library: i32, section: i32): Source;

/** A global, and the source that has it. */
export class Mention {
  constructor(
    readonly source: Source,
    readonly global: Global,
  ) {}
}

/** An open package: its catalog, and the sections that have been asked for so far. */
export class Library {
  /** Tells this library from every other, in the note that a link leaves of what it imported unasked. */
  readonly identity: Text = new Text();
  private sections: Map<i32, Source> = new Map<i32, Source>();
  private comdats: Map<Source, SectionComdats> = new Map<Source, SectionComdats>();
  private knownAssemblies: Ints | null = null;
  /** By symbol: the first section that declares it, among those before `searched`. */
  private declarers: Map<i32, i32> = new Map<i32, i32>();
  private searched: i32 = 0;

  constructor(
    readonly catalog: PagedCatalog,
    /** The host's number for it. */
    private id: i32,
  ) {}

  section(id: i32): Source {
    if (!this.sections.has(id)) this.sections.set(id, this.read(id));
    return this.sections.get(id);
  }

  /** Scans a section, and does not keep it. */
  read(id: i32): Source {
    if (u32(id) >= u32(this.catalog.sectionCount)) fail(Fault.BadIndex, Table.Homes);
    const source = readSection(this.id, id);
    this.nameSymbols(id, source);
    if (source.module.findList(SHARED_LIST) != NONE) source.shared = new SharedNodes(source.module, source.units);
    return source;
  }

  /** For a section that is scanned already. */
  adopt(id: i32, source: Source): void {
    this.nameSymbols(id, source);
    this.sections.set(id, source);
  }

  private nameSymbols(id: i32, source: Source): void {
    const members = this.catalog.membersWith(id);
    FaultSite.set(source.module.id);
    if (members.size(id) != source.module.globals.length) fail(Fault.BadIndex, Table.Members);
    source.symbols = ints();
    for (let at = members.start(id); at < members.end(id); at++) source.symbols.push(members.items[at] >> 1);
  }

  originOf(section: i32): i32 {
    return this.catalog.sectionFlags[section] >> SectionFlag.OriginShift;
  }

  entrySection(view: View): i32 {
    return this.catalog.entrySections[i32(view == View.Wide)];
  }

  /** A section that has the view's module flags, which an empty one does not. */
  firstSection(view: View): i32 {
    const catalog = this.catalog;
    for (let section = 0; section < catalog.sectionCount; section++) {
      if (catalog.sectionFlags[section] & view && catalog.memberCount(section) > 0) return section;
    }
    return this.entrySection(view);
  }

  /** The sections of either view that have module assembly. */
  get assemblies(): Ints {
    if (this.knownAssemblies) return this.knownAssemblies!;
    const flags = this.catalog.sectionFlags;
    const sections = ints();
    for (let section = 0; section < flags.length; section++)
      if (flags[section] & SectionFlag.HasAssembly) sections.push(section);
    this.knownAssemblies = sections;
    return sections;
  }

  sourceOf(symbol: i32): Source {
    return this.section(this.catalog.homeOf(symbol));
  }

  globalOf(symbol: i32): Global {
    const module = this.sourceOf(symbol).module;
    const ordinal = this.catalog.ordinalOf(symbol);
    FaultSite.set(module.id);
    if (u32(ordinal) >= u32(module.globals.length)) fail(Fault.BadIndex, Table.Ordinals);
    const global = module.global(ordinal);
    if (!global.isDefinition || global.kind != this.catalog.kindOf(symbol)) fail(Fault.BadIndex, Table.Ordinals);
    if ((global.linkage == Linkage.Appending) != (this.catalog.linkageOf(symbol) == Linkage.Appending)) {
      fail(Fault.BadIndex, Table.SymbolFlags);
    }
    return global;
  }

  /** Refuses the index if it leads to none. */
  definitionOf(symbol: i32): Mention {
    return new Mention(this.sourceOf(symbol), this.globalOf(symbol));
  }

  /** The symbol's definition, or else a declaration of it. */
  mentionOf(symbol: i32): Mention | null {
    if (this.catalog.isDefined(symbol)) return this.definitionOf(symbol);
    const section = this.declarerOf(symbol);
    return section == NONE ? null : this.mentionIn(this.section(section), symbol);
  }

  mentionIn(source: Source, symbol: i32): Mention | null {
    const twin = this.catalog.twinOf(symbol);
    for (let index = 0; index < source.symbols.length; index++) {
      const member = source.symbols[index];
      if (member == symbol || (member == twin && twin != NONE)) return new Mention(source, source.module.global(index));
    }
    return null;
  }

  comdatsOf(source: Source): SectionComdats {
    if (!this.comdats.has(source)) this.comdats.set(source, new SectionComdats(source, this.catalog));
    return this.comdats.get(source);
  }

  /** A hash of a variable's initializer. All locals count alike, since their names depend on the rest of their input. */
  contentOf(variable: i32): u64 {
    const source = this.sourceOf(variable);
    const names = new List<Span>();
    for (let index = 0; index < source.symbols.length; index++) {
      const member = source.symbols[index];
      names.push(member == NONE || this.catalog.isLocal(member) ? 0 : this.catalog.originalName(member));
    }
    return new PartHashes(source.module, names, false).ofContent(this.globalOf(variable));
  }

  /** The first section that declares the symbol or its twin, or NONE. It reads no further in the index than that. */
  private declarerOf(symbol: i32): i32 {
    const declarers = this.declarers;
    const twin = this.catalog.twinOf(symbol);
    for (; !declarers.has(symbol) && !declarers.has(twin); this.searched++) {
      const section = this.searched;
      if (section == this.catalog.sectionCount) return NONE;
      const members = this.catalog.membersWith(section);
      for (let at = members.start(section); at < members.end(section); at++) {
        const member = members.items[at];
        if (!(member & 1) && !declarers.has(member >> 1)) declarers.set(member >> 1, section);
      }
    }
    const own = declarers.has(symbol) ? declarers.get(symbol) : i32.MAX_VALUE;
    return declarers.has(twin) ? min(own, declarers.get(twin)) : own;
  }
}

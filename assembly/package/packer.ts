import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { Loader, SectionFlag, SymbolFlag, View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints, List, pair } from '../base/list';
import { sameBytes, Span } from '../base/span';
import { BodyStyle } from '../bitcode/copy/bodies';
import { Copier } from '../bitcode/copy/copier';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { IdMap, Source, UNUSED } from '../bitcode/copy/source';
import { Need } from '../bitcode/debug-units';
import { Global } from '../bitcode/global';
import { Catalog } from '../graph/catalog';
import { Dictionary } from '../graph/dictionary';
import { Graph } from '../graph/graph';
import { Inputs } from '../graph/inputs';
import { Placement } from '../partition/placement';
import { Naming } from './naming';

function comdatKey(slot: Slot): u64 {
  return pair(slot.source.place, slot.global.comdat);
}

function hasOnlyLists(source: Source): bool {
  const globals = source.module.globals;
  for (let index = 0; index < globals.length; index++) if (globals[index].isDefinition) return false;
  return source.listEntries.flags.length + source.listEntries.common.length > 0;
}

class Section extends Output {
  /** By slot: its entry in `Catalog.members`. */
  readonly members: Ints = ints();

  constructor(
    private graph: Graph,
    private naming: Naming,
    /** By `Symbols.keyOf`. */
    private slotIds: IdMap,
    /** By input and unit: the first section that had the unit. Null for a section that is only measured. */
    private unitHomes: Map<u64, i32> | null,
    id: i32,
  ) {
    super();
    this.section = id;
    slotIds.reset(graph.count);
  }

  /** An entry section has its view's target, and the flags and named metadata of the inputs that define nothing. */
  enter(inputs: Inputs, view: View): void {
    const entry = inputs.sources[inputs.entryInput(view)];
    for (let input = 0; input < inputs.sources.length; input++) {
      if (inputs.views[input] & view && hasOnlyLists(inputs.sources[input])) this.addSource(inputs.sources[input]);
    }
    this.keepsLists = this.joinsOrigins = this.sources.length > 0;
    this.addSource(entry);
    this.triple = entry.module.triple;
    this.dataLayout = entry.module.dataLayout;
  }

  /** Flags that several origins have merged are those of none of them. */
  get origin(): i32 {
    const first = this.sources[0].origin;
    for (let at = 1; this.keepsLists && at < this.sources.length; at++)
      if (this.sources[at].origin != first) return this.graph.inputs.sources.length;
    return first;
  }

  add(symbol: i32): void {
    const graph = this.graph;
    const linkage = graph.linkageOf(symbol);
    if (linkage == Linkage.Appending) return this.append(graph.sourceOf(symbol), graph.globalOf(symbol));
    const slot = this.name(this.addGlobal(graph.sourceOf(symbol), graph.globalOf(symbol)), symbol);
    slot.linkage = this.naming.linkageOf(symbol);
    slot.getsMark = !slot.global.isIndirect;
    if (graph.has(symbol, SymbolFlag.AliasCopy)) slot.comdat = null;
  }

  /** Needs every definition added. */
  finish(): void {
    const slots = this.slots;
    let renamed: Map<u64, Span> | null = null;
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at];
      this.keep(slot.source, slot.global);
      if (slot.comdat == null || slot.name == slot.global.name || !sameBytes(slot.comdat!.name, slot.global.name))
        continue;
      if (renamed == null) renamed = new Map<u64, Span>();
      renamed.set(comdatKey(slot), slot.name);
    }
    // A comdat that is named after a global is renamed with it.
    for (let at = 0; renamed && at < slots.length; at++) {
      if (slots[at].comdat && renamed.has(comdatKey(slots[at])))
        slots[at].comdat!.name = renamed.get(comdatKey(slots[at]));
    }
  }

  homeOfUnit(source: Source, unit: i32): i32 {
    const homes = this.unitHomes;
    if (homes == null) return NONE;
    const key = pair(source.place, unit);
    if (!homes.has(key)) homes.set(key, this.section);
    return homes.get(key);
  }

  /** Needs the alias's target added. */
  tieAlias(symbol: i32): void {
    const graph = this.graph;
    for (let edge = graph.edges.start(symbol); edge < graph.edges.end(symbol); edge++) {
      const target = graph.edges.items[edge];
      if (graph.groups[target] != graph.groups[symbol]) continue;
      const slot = this.slotOf(target);
      if (graph.has(target, SymbolFlag.AliasCopy)) this.slotOf(symbol).aliasee = slot;
      // An alias may not point to an alias that a link could replace.
      if (slot.global.kind == GlobalKind.Alias && slot.linkage == Linkage.LinkOnce) slot.linkage = Linkage.LinkOnceOdr;
    }
  }

  bind(source: Source, global: Global): Slot {
    const symbol = source.symbols[global.index];
    if (symbol != NONE && this.slotIds.ids[this.graph.keyOf(symbol)] != UNUSED) return this.slotOf(symbol);
    const slot = this.addDeclaration(source, global);
    return symbol == NONE ? slot : this.name(slot, symbol);
  }

  ordinalOf(symbol: i32): i32 {
    if (this.graph.linkageOf(symbol) != Linkage.Appending) return this.slotOf(symbol).id;
    let ordinal = 0;
    while (!sameBytes(this.slots[ordinal].name, this.graph.nameOf(symbol))) ordinal++;
    return ordinal;
  }

  private slotOf(symbol: i32): Slot {
    return this.slots[this.slotIds.ids[this.graph.keyOf(symbol)]];
  }

  private name(slot: Slot, symbol: i32): Slot {
    slot.name = this.naming.names[symbol];
    this.slotIds.use(this.graph.keyOf(symbol));
    this.slotIds.ids[this.graph.keyOf(symbol)] = slot.id;
    this.members.grow(slot.id + 1, NONE)[slot.id] = symbol * 2 + i32(slot.isDefinition);
    return slot;
  }
}

/** Writes a placement's sections, and fills in the catalog from the notes that each leaves. */
export class Packer {
  /** Whole once every section is noted. */
  readonly catalog: Catalog = new Catalog();
  private naming: Naming;
  private slotIds: IdMap = new IdMap();
  private unitHomes: Map<u64, i32> = new Map<u64, i32>();

  constructor(
    readonly placement: Placement,
    private discardValueNames: bool,
    private style: BodyStyle,
    loader: Loader,
  ) {
    this.naming = new Naming(placement, loader);
  }

  /** Writing needs none of this, so other threads can start on that first. */
  private startCatalog(): void {
    const placement = this.placement;
    const graph = placement.graph;
    const catalog = this.catalog;
    const dictionary = new Dictionary(graph, placement.homes, placement.isInlined, placement.sectionCount);
    catalog.describe(graph, this.naming.names, placement.isCopied);
    catalog.entrySections.append(placement.entrySections);
    catalog.homes = placement.homes;
    catalog.ordinals = ints(graph.count, NONE);
    catalog.setDictionary(dictionary);
  }

  /** A unit's home is the first section that has it. Writing in order finds that out, and so does this beforehand. */
  settleUnits(): void {
    const sources = this.placement.graph.inputs.sources;
    const needy = new Set<u64>();
    for (let input = 0; input < sources.length; input++) {
      const entries = sources[input].units.entries;
      for (let at = 0; at < entries.length; at++)
        if (entries[at].need == Need.Once) needy.add(pair(input, entries[at].unit));
    }
    for (let id = 0; id < this.placement.sectionCount && this.unitHomes.size < needy.size; id++)
      new Copier(this.sectionOf(id, this.unitHomes)).prepare();
  }

  /** Also adds what `noteSection` needs to the notes. The bytes are valid until the next copy. */
  writeSection(id: i32, notes: Ints): List<u8> {
    const placement = this.placement;
    const section = this.sectionOf(id, this.unitHomes);
    const copier = new Copier(section).prepare();
    for (let at = placement.definitions.start(id); at < placement.definitions.end(id); at++) {
      const symbol = placement.definitions.items[at];
      if (placement.homes[symbol] == id) notes.push(section.ordinalOf(symbol));
    }
    const assembly = section.assemblies.length > 0 || section.keepsLists ? SectionFlag.HasAssembly : 0;
    const origin = section.origin << SectionFlag.OriginShift;
    notes.push(placement.sectionViews[id] | assembly | origin);
    notes.push(section.slots.length);
    notes.append(section.members.grow(section.slots.length, NONE));
    return copier.write(this.discardValueNames, this.style);
  }

  /** Adds the next section to the catalog, and returns where its notes end. */
  noteSection(notes: Ints, next: i32): i32 {
    const placement = this.placement;
    const catalog = this.catalog;
    const id = catalog.sectionCount;
    if (id == 0) this.startCatalog();
    for (let at = placement.definitions.start(id); at < placement.definitions.end(id); at++) {
      const symbol = placement.definitions.items[at];
      if (placement.homes[symbol] == id) catalog.ordinals[symbol] = notes[next++];
    }
    catalog.sectionFlags.push(notes[next++]);
    const memberCount = notes[next++];
    catalog.members.items.append(notes, next, next + memberCount);
    catalog.members.endRow();
    return next + memberCount;
  }

  /** Writes any one section only to look at it, and so gives no unit a home. */
  trySection(id: i32): List<u8> {
    return new Copier(this.sectionOf(id, null)).prepare().write(this.discardValueNames, this.style);
  }

  private sectionOf(id: i32, unitHomes: Map<u64, i32> | null): Section {
    const placement = this.placement;
    const graph = placement.graph;
    const section = new Section(graph, this.naming, this.slotIds, unitHomes, id);
    if (placement.entrySections.includes(id)) {
      const inputs = graph.inputs;
      const view = placement.sectionViews[id];
      section.enter(inputs, view);
      for (let input = 0; input < inputs.sources.length; input++) {
        if (inputs.views[input] & view) section.addAssembly(inputs.sources[input]);
      }
    }
    const symbols = placement.definitions.items;
    const first = placement.definitions.start(id);
    const end = placement.definitions.end(id);
    for (let at = first; at < end; at++) section.add(symbols[at]);
    for (let at = first; at < end; at++) if (graph.globalOf(symbols[at]).isIndirect) section.tieAlias(symbols[at]);
    section.finish();
    return section;
  }
}

import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { Loader, SymbolFlag, View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { List } from '../base/list';
import { lengthOf, Span } from '../base/span';
import { Arena, Text } from '../base/text';
import { Graph } from '../graph/graph';
import { Placement } from '../partition/placement';

/** Decides which locals are promoted, and the name and linkage that every symbol has in the package. */
export class Naming {
  readonly names: List<Span> = new List<Span>();
  /** By `Symbols.keyOf`. */
  private promoted: List<bool>;
  private renamed: List<bool>;
  /** An input that was once a section may have locals that look promoted. */
  private localNames: Interner = new Interner();
  private arena: Arena = new Arena();
  private graph: Graph;

  constructor(
    private placement: Placement,
    private loader: Loader,
  ) {
    const graph = placement.graph;
    this.graph = graph;
    this.promoted = new List<bool>().grow(graph.count, false);
    this.renamed = new List<bool>().grow(graph.count, false);
    for (let symbol = 0; symbol < graph.count; symbol++) {
      if (graph.has(symbol, SymbolFlag.Exposed)) this.promoted[graph.keyOf(symbol)] = true;
      if (graph.isLocal(symbol)) this.localNames.add(graph.nameOf(symbol));
    }
    for (let section = 0; section < placement.sectionCount; section++) this.promoteStrangers(section);
    if (loader != Loader.Other) this.keepFunctionsApart();
    for (let section = 0; section < placement.sectionCount; section++) this.renameClashes(section);
    for (let symbol = 0; symbol < graph.count; symbol++) {
      const isRenamed = this.isPromoted(symbol) || this.renamed[graph.keyOf(symbol)];
      this.names.push(isRenamed ? this.newName(symbol) : graph.nameOf(symbol));
    }
  }

  linkageOf(symbol: i32): Linkage {
    const graph = this.graph;
    const linkage = graph.linkageOf(symbol);
    if (graph.isLocal(symbol) && !this.isPromoted(symbol)) return linkage;
    const isOdr = linkage == Linkage.WeakOdr || linkage == Linkage.LinkOnceOdr;
    // That loader erases a `linkonce` variable that its own section does not use, though another may.
    const mustStay = this.loader == Loader.IgcGraph && graph.kindOf(symbol) == GlobalKind.Variable;
    if (mustStay) return isOdr ? Linkage.WeakOdr : Linkage.Weak;
    return isOdr ? Linkage.LinkOnceOdr : Linkage.LinkOnce;
  }

  private isPromoted(symbol: i32): bool {
    return this.promoted[this.graph.keyOf(symbol)];
  }

  private promoteStrangers(section: i32): void {
    const placement = this.placement;
    const graph = this.graph;
    for (let at = placement.definitions.start(section); at < placement.definitions.end(section); at++) {
      const symbol = placement.definitions.items[at];
      for (let edge = graph.edges.start(symbol); edge < graph.edges.end(symbol); edge++) {
        const target = graph.edges.items[edge];
        if (!graph.isLocal(target) || !graph.isDefined(target) || graph.linkageOf(target) == Linkage.Appending)
          continue;
        if (!placement.isInlined[edge] && placement.homes[target] != section) this.promoted[graph.keyOf(target)] = true;
      }
    }
  }

  /**
   * IGC's vector compiler finds its imports by name, and misses a function that the link has renamed. So the copies of a
   * local function must merge, and two local functions may not share a name.
   */
  private keepFunctionsApart(): void {
    const graph = this.graph;
    const definitions = this.placement.definitions;
    const taken = new Interner();
    for (let section = 0; section < definitions.count; section++) {
      for (let at = definitions.start(section); at < definitions.end(section); at++) {
        const symbol = definitions.items[at];
        if (!graph.isLocal(symbol) || graph.kindOf(symbol) != GlobalKind.Function) continue;
        const name = graph.nameOf(symbol);
        // The size modules are never loaded together.
        const isNew = graph.viewsOf(symbol) == View.Both ? taken.count == taken.add(name) : taken.find(name) == NONE;
        if (this.placement.homes[symbol] != section) this.promoted[graph.keyOf(symbol)] = true;
        else if (!isNew && lengthOf(name) > 0) this.renamed[graph.keyOf(symbol)] = true;
      }
    }
  }

  /** Two inputs that share a section may each have a local of one name. */
  private renameClashes(section: i32): void {
    const graph = this.graph;
    const definitions = this.placement.definitions;
    const first = definitions.start(section);
    const last = definitions.end(section) - 1;
    if (last <= first || graph.inputOf(definitions.items[first]) == graph.inputOf(definitions.items[last])) return;
    const taken = new Interner();
    for (let at = first; at <= last; at++) {
      const symbol = definitions.items[at];
      const name = graph.nameOf(symbol);
      if (!graph.isLocal(symbol) || this.isPromoted(symbol) || graph.linkageOf(symbol) == Linkage.Appending) continue;
      if (lengthOf(name) > 0 && taken.count > taken.add(name)) this.renamed[graph.keyOf(symbol)] = true;
    }
  }

  private newName(symbol: i32): Span {
    const graph = this.graph;
    const name = new Text().add(graph.nameOf(symbol)).addAscii('.bif.').addNumber(graph.inputOf(symbol));
    if (lengthOf(graph.nameOf(symbol)) == 0) name.addAscii('u').addNumber(graph.globalOf(symbol).index);
    while (graph.inputs.names.find(name.bytes) != NONE || this.localNames.find(name.bytes) != NONE) name.addAscii('x');
    return this.arena.keep(name.bytes);
  }
}

import { Linkage } from '../../src/abi/bitcode';
import { SymbolFlag, View } from '../../src/abi/symbols';
import { NONE, FaultSite } from '../base/fault';
import { firstOf, Ints, ints, List, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Span } from '../base/span';
import { UnionFind } from '../base/union-find';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { EdgeFlag, Inputs } from './inputs';
import { Meanings } from './meaning';
import { assignOrigins } from './origins';
import { findOwnedLocals, Resolution } from './resolution';
import { Symbols, VIEWS } from './symbols';

/** A library's symbols together with the inputs that they come from. Definitions come first, in input order. */
export class Graph extends Symbols {
  definitionCount: i32 = 0;
  readonly nodes: Ints = ints();
  /** By symbol: the lowest symbol of those that must share its section. */
  readonly groups: Ints = ints();
  /** By edge of `edges`: its `EdgeFlag`s. */
  readonly edgeFlags: List<u8> = new List<u8>();
  /** Pairs of nodes: two definitions of one name that should be equal and differ, the winner or else the earlier first. */
  readonly clashes: List<u64> = new List<u64>();

  /** For each view, by name of `inputs`: the symbol that it means, or NONE. */
  readonly symbolOfName: Ints[] = [];

  constructor(readonly inputs: Inputs) {
    super();
  }

  @inline globalOf(symbol: i32): Global {
    return this.inputs.globalOf(this.nodes[symbol]);
  }

  @inline inputOf(symbol: i32): i32 {
    return this.inputs.inputOf[this.nodes[symbol]];
  }

  @inline sourceOf(symbol: i32): Source {
    return unchecked(this.inputs.sources[this.inputOf(symbol)]);
  }

  @inline nameOf(symbol: i32): Span {
    return this.globalOf(symbol).name;
  }

  /** The definition of a name in a view, or else in the other view, or NONE. */
  findDefinition(name: Span, view: View): i32 {
    const id = this.inputs.names.find(name);
    for (let turn = 0; id != NONE && turn < VIEWS.length; turn++) {
      const symbol = this.symbolOfName[i32(view == View.Wide) ^ turn][id];
      if (symbol != NONE && this.isDefined(symbol)) return symbol;
    }
    return NONE;
  }

  /** The members of `llvm.used` come in that list's order, which a link gives them again. */
  rootsInOrder(): Ints {
    const roots = ints();
    const seen = new Marks().reset(this.count);
    const sources = this.inputs.sources;
    for (let input = 0; input < sources.length; input++) {
      const kept = sources[input].listEntries.keptGlobals;
      for (let at = 0; at < kept.length; at++) {
        const symbol = sources[input].symbols[kept[at]];
        if (symbol != NONE && this.twins[symbol] == NONE && this.isRoot(symbol) && seen.add(symbol)) roots.push(symbol);
      }
    }
    for (let symbol = 0; symbol < this.count; symbol++) if (this.isRoot(symbol) && seen.add(symbol)) roots.push(symbol);
    return roots;
  }

  @inline isRoot(symbol: i32): bool {
    return this.has(symbol, SymbolFlag.Root);
  }
}

class GraphBuilder {
  readonly graph: Graph;
  // Each has one entry for each view.
  private resolutions: Resolution[] = [];
  private symbolOfNode: Ints[] = [];
  // By input, and by node.
  private meanings: Map<i32, Meanings> = new Map<i32, Meanings>();
  private knownMeanings: Map<i32, u64> = new Map<i32, u64>();

  constructor(private inputs: Inputs) {
    this.graph = new Graph(inputs);
  }

  build(): Graph {
    const inputs = this.inputs;
    const isOwned = findOwnedLocals(inputs);
    for (let view = 0; view < VIEWS.length; view++) {
      this.resolutions.push(new Resolution(inputs, VIEWS[view], isOwned));
      this.symbolOfNode.push(ints(inputs.count * 2, NONE));
      this.graph.symbolOfName.push(ints(inputs.names.count, NONE));
    }
    this.addDefinitions(this.findSplitNodes());
    this.graph.definitionCount = this.graph.count;
    this.addExternals();
    this.addEdges();
    this.nameSources();
    this.findClashes();
    assignOrigins(inputs);
    return this.graph;
  }

  private viewsOf(node: i32): View {
    return i32(this.resolutions[0].isKept[node]) | (i32(this.resolutions[1].isKept[node]) << 1);
  }

  /** A node that is tied to one that only one view has must be written once for each view. */
  private findSplitNodes(): List<bool> {
    const inputs = this.inputs;
    const count = inputs.count * 2;
    const ties = new UnionFind(count);
    for (let node = 0; node < count; node++) {
      const own = node % inputs.count;
      for (let edge = inputs.edges.start(own); edge < inputs.edges.end(own); edge++) {
        for (let view = 0; view < VIEWS.length && inputs.edges.items[edge] & EdgeFlag.Tie; view++) {
          const target = this.resolutions[view].isKept[node] ? this.resolutions[view].exactTarget(own, edge) : NONE;
          if (target != NONE) ties.join(node, target);
        }
      }
    }
    const isSplit = new List<bool>().grow(count, false);
    for (let node = 0; node < count; node++) {
      const views = this.viewsOf(node);
      if (views == 0) continue;
      if (views != View.Both || inputs.globalOf(node % inputs.count).linkage == Linkage.Appending) {
        isSplit[ties.find(node)] = true;
      }
    }
    for (let node = 0; node < count; node++) isSplit[node] = isSplit[ties.find(node)];
    return isSplit;
  }

  private addDefinitions(isSplit: List<bool>): void {
    const count = this.inputs.count;
    for (let own = 0; own < count; own++) {
      for (let node = own; node < count * 2; node += count) {
        const views = this.viewsOf(node);
        if (views == View.Both && isSplit[node]) {
          this.makeTwins(this.addDefinition(node, View.Narrow), this.addDefinition(node, View.Wide));
        } else if (views != 0) this.addDefinition(node, views);
      }
    }
  }

  private addDefinition(node: i32, views: View): i32 {
    const own = node % this.inputs.count;
    const name = node == own ? this.inputs.nameOf[own] : NONE;
    const global = this.inputs.globalOf(own);
    let flags = views | (global.isDefinition ? SymbolFlag.Defined : 0) | (name == NONE ? SymbolFlag.Local : 0);
    const isKept = this.inputs.sources[this.inputs.inputOf[own]].listEntries.keptOf.size(global.index) > 0;
    if (node != own) flags |= SymbolFlag.AliasCopy;
    else if (global.isDefinition && (isKept || global.linkage == Linkage.Appending)) flags |= SymbolFlag.Root;
    const symbol = this.addSymbol(own, flags, node == own ? global.linkage : Linkage.Internal);
    for (let view = 0; view < VIEWS.length; view++) {
      if ((views & VIEWS[view]) == 0) continue;
      this.symbolOfNode[view][node] = symbol;
      if (name != NONE) this.graph.symbolOfName[view][name] = symbol;
    }
    return symbol;
  }

  private addSymbol(node: i32, flags: i32, linkage: Linkage): i32 {
    const graph = this.graph;
    const global = this.inputs.globalOf(node);
    flags |= (global.kind << SymbolFlag.KindShift) | (linkage << SymbolFlag.LinkageShift);
    graph.flags.push(flags | (i32(global.visibility) << SymbolFlag.VisibilityShift));
    graph.nodes.push(node);
    graph.twins.push(NONE);
    graph.sizes.push(flags & SymbolFlag.Defined ? this.inputs.sizes[node] : 0);
    return graph.count - 1;
  }

  private makeTwins(a: i32, b: i32): void {
    this.graph.twins[a] = b;
    this.graph.twins[b] = a;
  }

  private addExternals(): void {
    for (let name = 0; name < this.inputs.names.count; name++) {
      let external = NONE;
      for (let view = 0; view < VIEWS.length; view++) {
        const mention = this.resolutions[view].mentions[name];
        if (mention == NONE || this.graph.symbolOfName[view][name] != NONE) continue;
        const global = this.inputs.globalOf(mention);
        if (external == NONE)
          external = this.addSymbol(mention, 0, global.isDefinition ? Linkage.External : global.linkage);
        this.graph.flags[external] |= VIEWS[view];
        this.graph.symbolOfName[view][name] = external;
      }
      const narrow = this.graph.symbolOfName[0][name];
      const wide = this.graph.symbolOfName[1][name];
      if (narrow != wide && narrow != NONE && wide != NONE) this.makeTwins(narrow, wide);
    }
  }

  private addEdges(): void {
    const inputs = this.inputs;
    const graph = this.graph;
    const ties = new UnionFind(graph.count);
    for (let symbol = 0; symbol < graph.count; symbol++) {
      const node = graph.nodes[symbol];
      const view = i32(graph.has(symbol, View.Wide));
      for (let edge = inputs.edges.start(node); graph.isDefined(symbol) && edge < inputs.edges.end(node); edge++) {
        const exact = this.resolutions[view].exactTarget(node, edge);
        const target =
          exact == NONE
            ? this.graph.symbolOfName[view][inputs.nameOf[inputs.targetOf(edge)]]
            : this.symbolOfNode[view][exact];
        if (target == NONE) continue;
        if (exact != NONE && inputs.edges.items[edge] & EdgeFlag.Tie) ties.join(symbol, target);
        graph.edges.add(target);
        graph.edgeFlags.push(u8(inputs.edges.items[edge] & ((1 << EdgeFlag.Shift) - 1)));
      }
      graph.edges.endRow();
    }
    for (let symbol = 0; symbol < graph.count; symbol++) graph.groups.push(ties.find(symbol));
  }

  private nameSources(): void {
    const inputs = this.inputs;
    for (let input = 0; input < inputs.sources.length; input++) inputs.sources[input].symbols = ints();
    for (let node = 0; node < inputs.count; node++) {
      const name = inputs.nameOf[node];
      const symbols = name == NONE ? this.symbolOfNode : this.graph.symbolOfName;
      const at = name == NONE ? node : name;
      inputs.sources[inputs.inputOf[node]].symbols.push(max(symbols[0][at], symbols[1][at]));
    }
  }

  private findClashes(): void {
    const inputs = this.inputs;
    const seen = new Marks().reset(inputs.count);
    for (let view = 0; view < VIEWS.length; view++) {
      const duplicates = this.resolutions[view].duplicates;
      const rivals = this.resolutions[view].rivals;
      for (let at = 0; at < rivals.length; at++)
        if (seen.add(secondOf(rivals[at]))) this.graph.clashes.push(rivals[at]);
      for (let at = 0; at < duplicates.length; at++) {
        const loser = secondOf(duplicates[at]);
        if (seen.add(loser) && this.meaningOf(firstOf(duplicates[at])) != this.meaningOf(loser)) {
          this.graph.clashes.push(duplicates[at]);
        }
      }
    }
  }

  private meaningOf(node: i32): u64 {
    const input = this.inputs.inputOf[node];
    if (!this.meanings.has(input)) this.meanings.set(input, new Meanings(this.inputs.sources[input].module));
    if (!this.knownMeanings.has(node))
      this.knownMeanings.set(node, this.meanings.get(input).meaningOf(this.inputs.globalOf(node)));
    return this.knownMeanings.get(node);
  }
}

export function buildGraph(inputs: Inputs): Graph {
  FaultSite.set(NONE);
  return new GraphBuilder(inputs).build();
}

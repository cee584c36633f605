// What every split must respect, whatever its strategy: which symbols stand alone, and which may be copied.
import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { SymbolFlag } from '../../src/abi/symbols';
import { Components } from '../base/components';
import { NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { Rows } from '../base/rows';
import { isLocal, UnnamedAddress } from '../bitcode/global';
import { Graph } from './graph';
import { EdgeFlag } from './inputs';

export class Constraints {
  /** The graph's edges, leading to both twins and only to other definitions. */
  readonly callees: Rows;
  readonly users: Rows;
  readonly components: Components;
  readonly groupSizes: Ints;
  /** A defined function that can be reached other than by a direct call, or NONE. */
  indirectlyReached: i32 = NONE;
  private isAddressTaken: List<bool>;

  /** @param isolates whether the package is for one of IGC's loaders */
  constructor(
    private graph: Graph,
    private isolates: bool,
  ) {
    const callees = new Rows();
    for (let symbol = 0; symbol < graph.count; symbol++) {
      for (let edge = graph.edges.start(symbol); edge < graph.edges.end(symbol); edge++) {
        addCallee(graph, callees, symbol, graph.edges.items[edge]);
        addCallee(graph, callees, symbol, graph.twins[graph.edges.items[edge]]);
      }
      callees.endRow();
    }
    this.callees = callees;
    this.users = callees.transposed(graph.count);
    this.components = new Components(callees);
    this.groupSizes = ints(graph.count);
    this.isAddressTaken = new List<bool>().grow(graph.count, false);
    for (let symbol = 0; symbol < graph.count; symbol++) this.groupSizes[graph.groups[symbol]] += 1;
    this.isolateIndirectlyReached();
    this.exposeLocals();
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      if (this.isCopyable(symbol)) graph.flags[symbol] |= SymbolFlag.Copyable;
    }
  }

  private isDefinedCallable(symbol: i32): bool {
    const graph = this.graph;
    return (
      symbol != NONE && graph.isDefined(symbol) && graph.sourceOf(symbol).module.isCallable(graph.globalOf(symbol))
    );
  }

  /** IGC's loader reads the body of a function in a table whenever its section is loaded, and aborts if unneeded. */
  private isolateIndirectlyReached(): void {
    const graph = this.graph;
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      if (graph.isRoot(symbol) && this.isDefinedCallable(symbol)) this.isolate(symbol);
      for (let edge = graph.edges.start(symbol); edge < graph.edges.end(symbol); edge++) {
        if ((graph.edgeFlags[edge] & EdgeFlag.Address) == 0) continue;
        this.takeAddress(symbol, graph.edges.items[edge]);
        this.takeAddress(symbol, graph.twins[graph.edges.items[edge]]);
      }
    }
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      graph.flags[symbol] |= graph.flags[graph.groups[symbol]] & SymbolFlag.Isolated;
    }
  }

  private takeAddress(user: i32, target: i32): void {
    if (!this.isDefinedCallable(target)) return;
    this.isAddressTaken[target] = true;
    if (this.indirectlyReached == NONE) this.indirectlyReached = target;
    if (this.graph.kindOf(user) == GlobalKind.Function) return;
    this.isolate(user);
    this.isolate(target);
  }

  private isolate(symbol: i32): void {
    if (this.isolates) this.graph.flags[this.graph.groups[symbol]] |= SymbolFlag.Isolated;
  }

  private exposeLocals(): void {
    const graph = this.graph;
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      if (!graph.isLocal(symbol) || graph.linkageOf(symbol) == Linkage.Appending) continue;
      // IGC's loader looks names up without regard to linkage.
      const isClashing = graph.inputs.names.find(graph.nameOf(symbol)) != NONE;
      if (isClashing || !isLocal(graph.linkageOf(symbol))) graph.flags[symbol] |= SymbolFlag.Exposed;
    }
    const sources = graph.inputs.sources;
    for (let input = 0; input < sources.length; input++) {
      const named = sources[input].listEntries.named;
      for (let at = 0; at < named.length; at++) {
        const symbol = sources[input].symbols[named[at]];
        if (symbol != NONE && graph.isLocal(symbol)) graph.flags[symbol] |= SymbolFlag.Exposed;
      }
    }
  }

  private isCopyable(symbol: i32): bool {
    const graph = this.graph;
    const global = graph.globalOf(symbol);
    const isTied = this.groupSizes[graph.groups[symbol]] > 1 || global.comdat != NONE || graph.twins[symbol] != NONE;
    const isListed = graph.isRoot(symbol) || graph.sourceOf(symbol).listEntries.entriesOf.size(global.index) > 0;
    const isInCycle = this.components.members.size(this.components.of[symbol]) > 1;
    if (isTied || isListed || isInCycle || this.users.size(symbol) == 0 || !graph.isDefined(symbol)) return false;
    if (graph.has(symbol, SymbolFlag.Isolated | SymbolFlag.Exposed)) return false;
    if (global.kind == GlobalKind.Function) return !this.isAddressTaken[symbol];
    return graph.isLocal(symbol) && global.isConstant && global.unnamedAddress == UnnamedAddress.Global;
  }
}

function addCallee(graph: Graph, callees: Rows, symbol: i32, target: i32): void {
  if (target == NONE || target == symbol || !graph.isDefined(target)) return;
  if (graph.has(target, graph.viewsOf(symbol))) callees.add(target);
}

import { Loader, View } from '../../src/abi/symbols';
import { NONE, FaultSite } from '../base/fault';
import { firstOf, Ints, ints, List, secondOf } from '../base/list';
import { Span } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { Constraints } from '../graph/constraints';
import { buildGraph, Graph } from '../graph/graph';
import { Inputs } from '../graph/inputs';
import { Placement } from '../partition/placement';
import { Plan } from '../partition/plan';

export function graphOf(sources: List<Source>, views: Ints, isForPacking: bool): Graph {
  const inputs = new Inputs(isForPacking);
  for (let at = 0; at < sources.length; at++) inputs.add(sources[at], views[at]);
  return buildGraph(inputs);
}

/** Two definitions of one name that differ, as their inputs. */
class Clash {
  name: Span = 0;
  winner: i32 = 0;
  loser: i32 = 0;
}

class Constrained {
  constraints!: Constraints;
  symbolCount: i32 = 0;
  /** A function that is reached by something other than a call, or NONE. */
  indirectlyReached: i32 = 0;
  clashes!: Clash[];
}

export function constrain(graph: Graph, loader: Loader): Constrained {
  const inputs = graph.inputs;
  const constraints = new Constraints(graph, loader != Loader.Other);
  const clashes = new Array<Clash>();
  for (let at = 0; at < graph.clashes.length; at++) {
    const winner = firstOf(graph.clashes[at]);
    const loser = secondOf(graph.clashes[at]);
    clashes.push({ name: inputs.globalOf(winner).name, winner: inputs.inputOf[winner], loser: inputs.inputOf[loser] });
  }
  return { constraints, symbolCount: graph.count, indirectlyReached: constraints.indirectlyReached, clashes };
}

class GraphTables {
  flags!: Ints;
  twins!: Ints;
  sizes!: Ints;
  edgeOffsets!: Ints;
  edges!: Ints;
  groups!: Ints;
}

export function tablesOf(graph: Graph): GraphTables {
  return {
    flags: graph.flags,
    twins: graph.twins,
    sizes: graph.sizes,
    edgeOffsets: graph.edges.offsets,
    edges: graph.edges.items,
    groups: graph.groups,
  };
}

export function symbolName(graph: Graph, symbol: i32): Span {
  return graph.nameOf(symbol);
}

export function findDefinitions(graph: Graph, names: List<Span>, view: View): Ints {
  const symbols = ints();
  for (let at = 0; at < names.length; at++) symbols.push(graph.findDefinition(names[at], view));
  return symbols;
}

export function place(
  graph: Graph,
  constraints: Constraints,
  bins: Ints,
  copied: Ints,
  fillsEntrySections: bool,
): Placement {
  const plan = new Plan(0, 0);
  plan.bins.append(bins);
  plan.isCopied.grow(bins.length, false);
  for (let at = 0; at < copied.length; at++) plan.isCopied[copied[at]] = true;
  plan.fillsEntrySections = fillsEntrySections;
  FaultSite.set(NONE);
  return new Placement(graph, constraints, plan);
}

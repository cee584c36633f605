import { GraphTable, LoadTable } from '../../src/abi/load-cost';
import { View } from '../../src/abi/symbols';
import { Ints, ints, List } from '../base/list';
import { Rows } from '../base/rows';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { CallGraphPlanner } from '../partition/call-graph';
import { Demand } from '../partition/demand';
import { Families } from '../partition/families';
import { Loads } from '../partition/load-counter';
import { Placement } from '../partition/placement';
import { Plan } from '../partition/plan';
import { Sizing } from '../partition/sizing';

export { planFamilies } from '../partition/families';
export { planBySize, planPerFunction, planSequential } from '../partition/sequential';

export function planCallGraph(
  graph: Graph,
  constraints: Constraints,
  demand: Demand,
  sizing: Sizing,
  spareBytes: f64,
  closesOverSections: bool,
): Plan {
  return new CallGraphPlanner(graph, constraints, demand, sizing, closesOverSections).plan(spareBytes);
}

export function newPlan(bins: Ints, copied: Ints, fillsEntrySections: bool): Plan {
  const plan = new Plan(0, 0);
  plan.bins.append(bins);
  plan.isCopied.grow(bins.length, false);
  for (let at = 0; at < copied.length; at++) plan.isCopied[copied[at]] = true;
  plan.fillsEntrySections = fillsEntrySections;
  return plan;
}

export function binsOf(plan: Plan): Ints {
  return plan.bins;
}

export function copiedOf(plan: Plan): Ints {
  const copied = ints();
  for (let symbol = 0; symbol < plan.isCopied.length; symbol++) if (plan.isCopied[symbol]) copied.push(symbol);
  return copied;
}

export function fillsEntrySections(plan: Plan): bool {
  return plan.fillsEntrySections;
}

// prettier-ignore
export function graphTable(graph: Graph, table: GraphTable): Ints {
  switch (table) {
    case GraphTable.Flags:       return graph.flags;
    case GraphTable.Sizes:       return graph.sizes;
    case GraphTable.Groups:      return graph.groups;
    case GraphTable.Twins:       return graph.twins;
    case GraphTable.EdgeOffsets: return graph.edges.offsets;
  }
  return graph.edges.items;
}

export function findDefinition(graph: Graph, name: List<u8>, view: View): i32 {
  return graph.findDefinition(name.bytes, view);
}

export function newRows(offsets: Ints, items: Ints): Rows {
  return new Rows(offsets, items);
}

export function rowOffsets(rows: Rows): Ints {
  return rows.offsets;
}

export function rowItems(rows: Rows): Ints {
  return rows.items;
}

export function newDemand(graph: Graph, constraints: Constraints, programs: Rows): Demand {
  return new Demand(graph, constraints, new Families(graph), programs);
}

export function samplePrograms(demand: Demand, count: i32, view: View): Rows {
  return demand.sample(count, view);
}

export function newSizing(graph: Graph, keepsValueNames: bool): Sizing {
  return new Sizing(graph, keepsValueNames);
}

export function functionCountOf(sizing: Sizing): i32 {
  return max(1, sizing.functionCount);
}

export function definitionBytesOf(sizing: Sizing): f64 {
  return sizing.definitionBytes;
}

export function baseBytesOf(sizing: Sizing): f64 {
  return sizing.baseBytes;
}

export function sectionBytesOf(sizing: Sizing): f64 {
  return sizing.sectionBytes;
}

export function loadsOf(placement: Placement, programs: Rows, view: View, closesOverSections: bool): Loads {
  return new Loads(placement.graph, view).addPlaced(placement, programs, closesOverSections);
}

export function floorsOf(graph: Graph, programs: Rows, view: View): Loads {
  return new Loads(graph, view).addFloors(programs);
}

// prettier-ignore
export function loadTable(loads: Loads, table: LoadTable): Ints {
  switch (table) {
    case LoadTable.Counts:         return loads.counts;
    case LoadTable.SectionOffsets: return loads.sections.offsets;
    case LoadTable.Sections:       return loads.sections.items;
    case LoadTable.Definitions:    return loads.definitions;
  }
  return loads.neededBytes;
}

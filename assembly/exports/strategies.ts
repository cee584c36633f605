import { BlindSplit, Count } from '../../src/abi/load-cost';
import { View } from '../../src/abi/symbols';
import { Ints, ints } from '../base/list';
import { Rows } from '../base/rows';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { CallGraphPlanner } from '../partition/call-graph';
import { Demand } from '../partition/demand';
import { Families, planFamilies } from '../partition/families';
import { countInputs, Loads, SectionCounter } from '../partition/load-counter';
import { Placement } from '../partition/placement';
import { Plan } from '../partition/plan';
import { planBySize, planPerFunction, planSequential } from '../partition/sequential';
import { Sizing } from '../partition/sizing';

class Binning {
  /** By symbol. A group goes where its first symbol does. */
  bins!: Ints;
  /** The symbols that are copied into the sections of their users. */
  copied!: Ints;
  fillsEntrySections: bool = false;
}

function binningOf(plan: Plan): Binning {
  const copied = ints();
  for (let symbol = 0; symbol < plan.isCopied.length; symbol++) if (plan.isCopied[symbol]) copied.push(symbol);
  return { bins: plan.bins, copied, fillsEntrySections: plan.fillsEntrySections };
}

// prettier-ignore
export function planBlindly(graph: Graph, constraints: Constraints, rule: BlindSplit, size: i32): Binning {
  switch (rule) {
    case BlindSplit.Sequential: return binningOf(planSequential(graph, constraints, size));
    case BlindSplit.Families:   return binningOf(planFamilies(graph, constraints, size));
    case BlindSplit.Bytes:      return binningOf(planBySize(graph, constraints, size));
  }
  return binningOf(planPerFunction(graph, constraints));
}

class DemandPlan {
  binning!: Binning;
  /** Programs of the 64-bit view, drawn from the demand that was planned for. */
  samples!: Rows;
  /** Whether the spare bytes were enough for every section and copy that pays. */
  isUnhindered: bool = false;
}

export function planByDemand(
  graph: Graph,
  constraints: Constraints,
  sizing: Sizing,
  programs: Rows,
  weights: Ints,
  spareBytes: f64,
  closesOverSections: bool,
  sampleCount: i32,
): DemandPlan {
  const demand = new Demand(graph, constraints, new Families(graph), programs, weights);
  const samples = demand.sample(sampleCount, View.Wide);
  const planner = new CallGraphPlanner(graph, constraints, demand, sizing, closesOverSections);
  const binning = binningOf(planner.plan(spareBytes));
  return { binning, samples, isUnhindered: planner.isUnhindered };
}

class SizeEstimate {
  sizing!: Sizing;
  functionCount: i32 = 0;
  definitionBytes: f64 = 0;
  /** The package as one section. */
  baseBytes: f64 = 0;
  /** What each section adds. */
  sectionBytes: f64 = 0;
}

export function estimateSizes(graph: Graph, discardValueNames: bool): SizeEstimate {
  const sizing = new Sizing(graph, discardValueNames);
  return {
    sizing,
    functionCount: max(1, sizing.functionCount),
    definitionBytes: sizing.definitionBytes,
    baseBytes: sizing.baseBytes,
    sectionBytes: sizing.sectionBytes,
  };
}

/** Each is by program, and `counts` then by `Count`. */
class LoadTables {
  counts!: Ints;
  sections!: Rows;
  definitions!: Ints;
  neededBytes!: Ints;
}

/** Without a placement: the floor, where each program has a module of exactly what it needs. */
export function loadsOf(
  graph: Graph,
  placement: Placement | null,
  programs: Rows,
  view: View,
  closesOverSections: bool,
): LoadTables {
  const loads = new Loads(graph, view);
  if (placement) loads.addPlaced(placement, programs, closesOverSections);
  else loads.addFloors(programs);
  return {
    counts: loads.counts,
    sections: loads.sections,
    definitions: loads.definitions,
    neededBytes: loads.neededBytes,
  };
}

class Outline {
  sectionCount: i32 = 0;
  copiedBytes: f64 = 0;
}

export function outlineOf(placement: Placement): Outline {
  const definitions = placement.definitions;
  let copiedBytes = 0.0;
  for (let section = 0; section < definitions.count; section++) {
    for (let at = definitions.start(section); at < definitions.end(section); at++) {
      if (placement.homes[definitions.items[at]] != section)
        copiedBytes += placement.graph.sizes[definitions.items[at]];
    }
  }
  return { sectionCount: placement.sectionCount, copiedBytes };
}

/** Each is by section, and `counts` then by `Count`. */
class SectionContents {
  definitions!: Rows;
  counts!: Ints;
}

export function contentsOfSections(placement: Placement, sections: Ints): SectionContents {
  const counter = new SectionCounter(placement.graph);
  const all = placement.definitions;
  const definitions = new Rows();
  const counts = ints(sections.length * Count.Length);
  for (let at = 0; at < sections.length; at++) {
    counter.count(all.items, all.start(sections[at]), all.end(sections[at]), counts, at * Count.Length);
    definitions.items.append(all.items, all.start(sections[at]), all.end(sections[at]));
    definitions.endRow();
  }
  return { definitions, counts };
}

/** By input, and then by `Count`. */
export function countsOfInputs(graph: Graph): Ints {
  return countInputs(graph);
}

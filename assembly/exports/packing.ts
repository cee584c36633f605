import { View } from '../../src/abi/symbols';
import { NONE, Place } from '../base/fault';
import { firstOf, Ints, ints, List, secondOf } from '../base/list';
import { Span } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { Catalog } from '../graph/catalog';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Inputs } from '../graph/inputs';
import { Packer } from '../package/packer';
import { Placement } from '../partition/placement';
import { Plan } from '../partition/plan';

export { buildGraph } from '../graph/graph';

export function newInputs(): Inputs {
  return new Inputs();
}

export function addInput(inputs: Inputs, source: Source, views: View): void {
  inputs.add(source, views);
}

export function constrain(graph: Graph): Constraints {
  return new Constraints(graph);
}

export function symbolCount(graph: Graph): i32 {
  return graph.count;
}

export function symbolName(graph: Graph, symbol: i32): Span {
  return graph.nameOf(symbol);
}

export function indirectlyReached(constraints: Constraints): i32 {
  return constraints.indirectlyReached;
}

/** Three numbers for each name with two strong definitions that differ: a symbol, the winning input and the other. */
export function clashesOf(graph: Graph): Ints {
  const inputs = graph.inputs;
  const clashes = ints();
  for (let at = 0; at < graph.clashes.length; at++) {
    const winner = firstOf(graph.clashes[at]);
    clashes.push(inputs.sources[inputs.inputOf[winner]].symbols[inputs.globalOf(winner).index]);
    clashes.push(inputs.inputOf[winner]);
    clashes.push(inputs.inputOf[secondOf(graph.clashes[at])]);
  }
  return clashes;
}

export function place(graph: Graph, constraints: Constraints, plan: Plan): Placement {
  Place.set(NONE);
  return new Placement(graph, constraints, plan);
}

export function sectionCountOf(placement: Placement): i32 {
  return placement.sectionCount;
}

export function newPacker(placement: Placement, keepsValueNames: bool): Packer {
  return new Packer(placement, keepsValueNames);
}

export function batchSizes(packer: Packer): Ints {
  return packer.sizes;
}

export function writeBatch(packer: Packer): List<u8> {
  return packer.writeBatch();
}

export function packedCatalog(packer: Packer): Catalog {
  return packer.catalog;
}

export function sizeOfSection(packer: Packer, section: i32): i32 {
  return packer.sizeOfSection(section);
}

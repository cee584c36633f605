import { GlobalKind, Space } from '../../src/abi/bitcode';
import { Count } from '../../src/abi/load-cost';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { firstOf, Ints, ints, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { Record } from '../bitstream/record';
import { sectionEdges } from '../graph/dictionary';
import { Graph } from '../graph/graph';
import { Inputs } from '../graph/inputs';
import { Reach } from '../graph/reach';
import { Placement } from './placement';

const SECTION_COUNTS = Count.Bodies;

function countData(inputs: Inputs, node: i32, counts: Ints, first: i32): void {
  if (inputs.globalOf(node).kind != GlobalKind.Variable) return;
  counts[first + Count.VariableBytes] += inputs.sizes[node];
  counts[first + Count.VariableConstants] += inputs.constantCounts[node];
}

/** Counts what a loader would parse to open a section of some symbols, without writing the section. */
export class SectionCounter {
  private globals: Marks = new Marks();
  private lists: Marks = new Marks();
  private groups: Marks = new Marks();

  constructor(private graph: Graph) {}

  /** Adds to the counts that start at `counts[first]`. */
  count(symbols: Ints, from: i32, to: i32, counts: Ints, first: i32): void {
    const graph = this.graph;
    this.globals.reset(graph.count);
    counts[first + Count.Sections] += 1;
    for (let at = from, input = NONE; at < to; at++) {
      const symbol = symbols[at];
      if (!graph.isDefined(symbol)) continue;
      if (input != graph.inputOf(symbol)) this.startInput((input = graph.inputOf(symbol)));
      countData(graph.inputs, graph.nodes[symbol], counts, first);
      counts[first + Count.Globals] += i32(this.globals.add(graph.keyOf(symbol)));
      for (let edge = graph.edges.start(symbol); edge < graph.edges.end(symbol); edge++) {
        counts[first + Count.Globals] += i32(this.globals.add(graph.keyOf(graph.edges.items[edge])));
      }
      this.countAttributes(symbol, counts, first);
    }
  }

  private startInput(input: i32): void {
    const module = this.graph.inputs.sources[input].module;
    this.lists.reset(module.attributeLists.length);
    this.groups.reset(module.attributeGroups.length);
  }

  private countAttributes(symbol: i32, counts: Ints, first: i32): void {
    const operands = this.graph.sourceOf(symbol).operands;
    const found = operands.found;
    found.clear();
    operands.addGlobal(this.graph.globalOf(symbol));
    for (let at = 0; at < found.length; at++) {
      const space = firstOf(found[at]);
      const id = secondOf(found[at]);
      if (space == Space.AttributeList && this.lists.add(id)) {
        operands.addAttributeList(id);
        counts[first + Count.ListedGroups] += operands.record.length;
      } else if (space == Space.AttributeGroup && this.groups.add(id)) {
        operands.addAttributeGroup(id);
        counts[first + Count.AttributeBytes] += operands.record.length;
      }
    }
  }
}

/** `Count.Length` numbers for each input of the graph: what a loader parses to open it as it stands. */
export function countInputs(graph: Graph): Ints {
  const inputs = graph.inputs;
  const counts = ints(inputs.sources.length * Count.Length);
  const record = new Record();
  for (let input = 0; input < inputs.sources.length; input++) {
    const module = inputs.sources[input].module;
    const first = input * Count.Length;
    counts[first + Count.Sections] = 1;
    counts[first + Count.Globals] = module.globals.length;
    for (let list = 0; list < module.attributeLists.length; list++) {
      module.read(module.attributeLists[list], record);
      counts[first + Count.ListedGroups] += record.length;
    }
    for (let group = 0; group < module.attributeGroups.length; group++) {
      if (module.attributeGroups[group] == 0) continue;
      module.readAttributeGroup(group, record);
      counts[first + Count.AttributeBytes] += record.length;
    }
  }
  for (let node = 0; node < inputs.count; node++) countData(inputs, node, counts, inputs.inputOf[node] * Count.Length);
  return counts;
}

/** What each of some programs makes a compiler load. */
export class Loads {
  /** `Count.Length` numbers for each program. */
  readonly counts: Ints = ints();
  /** By program: the sections that it loads, the entry section first. */
  readonly sections: Rows = new Rows();
  /** By program: the definitions in those sections, and the size of those that it needs. */
  readonly definitions: Ints = ints();
  readonly neededBytes: Ints = ints();
  private reach: Reach;
  private counter: SectionCounter;
  private starts: Ints = ints();

  constructor(
    private graph: Graph,
    private view: View,
  ) {
    this.reach = new Reach(graph);
    this.counter = new SectionCounter(graph);
  }

  /** Each from a module that holds exactly what it needs. */
  addFloors(programs: Rows): Loads {
    for (let program = 0; program < programs.count; program++) {
      const needed = this.addNeeds(programs, program);
      needed.sort();
      this.counter.count(needed, 0, needed.length, this.counts, this.counts.length - Count.Length);
      this.definitions.push(needed.lowerBound(this.graph.definitionCount));
      this.sections.endRow();
    }
    return this;
  }

  /** @param closesOverSections whether the loader follows the edges between sections, rather than the dictionary */
  addPlaced(placement: Placement, programs: Rows, closesOverSections: bool): Loads {
    const definitions = placement.definitions;
    const edges = closesOverSections ? sectionEdges(this.graph, placement.homes, definitions, this.view) : null;
    const ofSection = ints(placement.sectionCount * SECTION_COUNTS);
    const isLoaded = new Marks();
    const loaded = this.sections.items;
    for (let program = 0; program < programs.count; program++) {
      const firstLoaded = loaded.length;
      isLoaded.reset(placement.sectionCount);
      this.load(isLoaded, placement.entrySections[i32(this.view == View.Wide)]);
      this.loadNeeded(isLoaded, placement, this.addNeeds(programs, program));
      let definitionCount = 0;
      for (let at = firstLoaded; at < loaded.length; at++) {
        const section = loaded[at];
        const own = section * SECTION_COUNTS;
        for (let edge = 0; edges && edge < edges.size(section); edge++) this.load(isLoaded, edges.item(section, edge));
        if (ofSection[own + Count.Sections] == 0) {
          this.counter.count(definitions.items, definitions.start(section), definitions.end(section), ofSection, own);
        }
        for (let count = 0; count < SECTION_COUNTS; count++) this.add(count, ofSection[own + count]);
        definitionCount += definitions.size(section);
      }
      this.definitions.push(definitionCount);
      this.sections.endRow();
    }
    return this;
  }

  @inline private add(count: Count, amount: i32): void {
    this.counts[this.counts.length - Count.Length + count] += amount;
  }

  /** Starts a program's counts with those that no split changes, and returns the symbols that it needs. */
  private addNeeds(programs: Rows, program: i32): Ints {
    const graph = this.graph;
    this.starts.clear();
    this.starts.append(programs.items, programs.start(program), programs.end(program));
    const needed = this.reach.run(this.starts, this.view);
    this.counts.grow(this.counts.length + Count.Length, 0);
    let bytes = 0;
    for (let at = 0; at < needed.length; at++) {
      bytes += graph.sizes[needed[at]];
      if (!graph.isDefined(needed[at]) || !graph.globalOf(needed[at]).hasBody) continue;
      this.add(Count.Bodies, 1);
      this.add(Count.Instructions, graph.globalOf(needed[at]).instructionCount);
    }
    this.neededBytes.push(bytes);
    return needed;
  }

  private loadNeeded(isLoaded: Marks, placement: Placement, needed: Ints): void {
    const graph = this.graph;
    for (let at = 0; at < needed.length; at++) {
      const symbol = needed[at];
      if (this.reach.parents[at] == NONE) this.load(isLoaded, placement.homes[symbol]);
      for (let edge = graph.edges.start(symbol); edge < graph.edges.end(symbol); edge++) {
        const target = graph.inView(graph.edges.items[edge], this.view);
        if (target != NONE && !placement.isInlined[edge]) this.load(isLoaded, placement.homes[target]);
      }
    }
  }

  private load(isLoaded: Marks, section: i32): void {
    if (section != NONE && isLoaded.add(section)) this.sections.add(section);
  }
}

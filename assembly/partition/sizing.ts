// Predicts a package's size from a few trial sections, since writing all of them is most of what a pack costs.
import { Count, Nanoseconds } from '../../src/abi/load-cost';
import { ints } from '../base/list';
import { lengthOf } from '../base/span';
import { Copier } from '../bitcode/copy/copier';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Graph } from '../graph/graph';
import { SectionCounter } from './load-counter';

const TRIALS = 48;
const FUNCTIONS_PER_TRIAL = 4;
const FAMILY_DISTANCE = 16;
/** A symbol's row in each table of the index, and its record in its own section. */
const BYTES_PER_SYMBOL = 76;
const BYTES_PER_EDGE = 8;
/** A section's record in the table, and its rows in the index. */
const BYTES_PER_SECTION = 56;

class Trial extends Output {
  bind(source: Source, global: Global): Slot {
    for (let at = 0; at < min(this.slots.length, FUNCTIONS_PER_TRIAL); at++) {
      if (this.slots[at].global == global) return this.slots[at];
    }
    return this.addDeclaration(source, global);
  }
}

export class Sizing {
  functionCount: i32 = 0;
  definitionBytes: f64 = 0;
  /** What each section adds. */
  sectionBytes: f64 = BYTES_PER_SECTION;
  /** The package as one section. */
  baseBytes: f64 = 0;
  /** What a loader spends on a section's own tables, in nanoseconds. */
  sectionTime: f64 = Nanoseconds.Section;

  constructor(graph: Graph, discardValueNames: bool) {
    const counter = new SectionCounter(graph);
    const counts = ints(Count.Length);
    const members = ints();
    let bodiesRead = 1.0;
    let bodiesWritten = 1.0;
    let tableBytes = 0.0;
    const stride = max(FUNCTIONS_PER_TRIAL, graph.definitionCount / TRIALS);
    for (let first = stride / 2; first < graph.definitionCount; first += stride) {
      const trial = new Trial();
      members.clear();
      for (let pick = 0; pick < FUNCTIONS_PER_TRIAL; pick++) {
        // Neighbours in pairs, since a real section mixes a few families.
        const symbol = min(first + (pick >> 1) * FAMILY_DISTANCE + (pick & 1), graph.definitionCount - 1);
        const global = graph.globalOf(symbol);
        const isRepeat = members.length > 0 && graph.nodes[symbol] == graph.nodes[members.last];
        if (!global.hasBody || isRepeat || graph.inputOf(symbol) != graph.inputOf(first)) continue;
        trial.addGlobal(graph.sourceOf(symbol), global).getsMark = true;
        members.push(symbol);
        bodiesRead += graph.sizes[symbol];
        tableBytes -= lengthOf(global.name);
      }
      if (members.length == 0) continue;
      counter.count(members, 0, members.length, counts, 0);
      const copier = new Copier(trial).prepare();
      tableBytes += copier.write(discardValueNames).length - copier.bodyBytes;
      bodiesWritten += copier.bodyBytes;
    }
    const trials = max(1, counts[Count.Sections]);
    this.sectionBytes += tableBytes / trials;
    this.sectionTime += (f64(counts[Count.AttributeBytes]) * Nanoseconds.AttributeByte) / trials;
    this.sectionTime += (f64(counts[Count.ListedGroups]) * Nanoseconds.ListedGroup) / trials;
    for (let symbol = 0; symbol < graph.count; symbol++) {
      this.functionCount += i32(graph.isDefined(symbol) && graph.globalOf(symbol).hasBody);
      this.definitionBytes += graph.sizes[symbol];
      this.baseBytes += graph.sizes[symbol] * (graph.globalOf(symbol).hasBody ? bodiesWritten / bodiesRead : 1);
      this.baseBytes +=
        BYTES_PER_SYMBOL + 2 * lengthOf(graph.nameOf(symbol)) + BYTES_PER_EDGE * graph.edges.size(symbol);
    }
  }
}

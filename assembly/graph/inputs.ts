import { Linkage } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { Limit } from '../../src/abi/limits';
import { View } from '../../src/abi/symbols';
import { checkLimit, fail, NONE, FaultSite } from '../base/fault';
import { Interner } from '../base/interner';
import { firstOf, Ints, ints, List, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { lengthOf } from '../base/span';
import { isKeepList } from '../bitcode/list-entries';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { Manner, References } from '../bitcode/references';
import { scanBodies } from '../bitcode/scan-body';

/** An edge is its target's node, shifted left to make room for these. */
export const enum EdgeFlag {
  /** The two ends must share a section. */
  Tie = 1,
  /** It takes the target's address outside a call. */
  Address = 2,
  BlockAddress = 4,
  Shift = 3,
}

/** Every global of every input as one run of nodes, with the references inside each input. No name is resolved yet. */
export class Inputs {
  readonly sources: Source[] = [];
  readonly views: Ints = ints();
  /** The node of each input's first global. */
  readonly firstNodes: Ints = ints();
  readonly names: Interner = new Interner();
  // By node.
  readonly inputOf: Ints = ints();
  /** NONE for what cannot be linked by name. */
  readonly nameOf: Ints = ints();
  readonly sizes: Ints = ints();
  readonly constantCounts: Ints = ints();
  readonly edges: Rows = new Rows();
  private targets: Marks = new Marks();
  private edgeTo: Ints = ints();

  /** @param isForPacking false for modules that are linked as they are */
  constructor(private isForPacking: bool) {}

  @inline get count(): i32 {
    return this.inputOf.length;
  }

  @inline globalOf(node: i32): Global {
    const input = this.inputOf[node];
    return unchecked(this.sources[input]).module.global(node - this.firstNodes[input]);
  }

  isKeepList(node: i32): bool {
    return isKeepList(this.sources[this.inputOf[node]].module, this.globalOf(node));
  }

  @inline targetOf(edge: i32): i32 {
    return this.edges.items[edge] >> EdgeFlag.Shift;
  }

  /** The input that gives a view's entry section its triple: its size module, or else the first. */
  entryInput(view: View): i32 {
    for (let input = 0; input < this.views.length; input++) if (this.views[input] == view) return input;
    return 0;
  }

  add(source: Source, views: View): void {
    const module = source.module;
    const globals = module.globals;
    const first = this.count;
    checkLimit(first + globals.length, Limit.Symbols);
    source.place = this.sources.length;
    this.sources.push(source);
    this.views.push(views);
    this.firstNodes.push(first);
    scanBodies(module);
    if (this.isForPacking) source.spreadUnits();
    const references = new References(module, source.reach);
    const nextInComdat = comdatRings(globals, module.comdatNames.length);
    this.edgeTo.grow(globals.length, 0);
    for (let index = 0; index < globals.length; index++) {
      const global = globals[index];
      const isLinkable = !global.isLocal && global.linkage != Linkage.Appending && lengthOf(global.name) > 0;
      this.inputOf.push(this.sources.length - 1);
      this.nameOf.push(isLinkable ? this.names.add(global.name) : NONE);
      this.targets.reset(globals.length);
      if (global.isDefinition && !isKeepList(module, global))
        this.addEdges(module, global, first, references.ofGlobal(global));
      if (nextInComdat[index] != NONE) this.addEdge(first, nextInComdat[index], EdgeFlag.Tie);
      this.sizes.push(global.isDefinition ? i32(min<u64>(references.bits >> 3, i32.MAX_VALUE)) : 0);
      this.constantCounts.push(global.isDefinition ? references.constantCount : 0);
      this.edges.endRow();
    }
  }

  private addEdges(module: Module, global: Global, first: i32, found: List<u64>): void {
    for (let at = 0; at < found.length; at++) {
      const manner = firstOf(found[at]);
      // Appending globals are joined into new ones, which leaves nothing for an alias to be tied to.
      if (global.isIndirect && module.global(secondOf(found[at])).linkage == Linkage.Appending) {
        FaultSite.set(module.id, NONE, global.name);
        fail(Fault.BadAliasee);
      }
      let flags = 0;
      if (manner == Manner.Address) flags = EdgeFlag.Address | (global.isIndirect ? EdgeFlag.Tie : 0);
      else if (manner == Manner.BlockAddress) flags = EdgeFlag.BlockAddress | EdgeFlag.Tie;
      this.addEdge(first, secondOf(found[at]), flags);
    }
  }

  private addEdge(first: i32, target: i32, flags: i32): void {
    if (this.targets.add(target)) {
      this.edgeTo[target] = this.edges.items.length;
      this.edges.add((first + target) << EdgeFlag.Shift);
    }
    this.edges.items[this.edgeTo[target]] |= flags;
  }
}

/** A linker takes a comdat whole, so each member gets an edge to the next, and the last to the first. */
function comdatRings(globals: Global[], comdatCount: i32): Ints {
  const next = ints(globals.length, NONE);
  const firsts = ints(comdatCount, NONE);
  const lasts = ints(comdatCount, NONE);
  for (let index = 0; index < globals.length; index++) {
    const comdat = globals[index].comdat;
    if (comdat == NONE || !globals[index].isDefinition) continue;
    if (firsts[comdat] == NONE) firsts[comdat] = index;
    else {
      next[lasts[comdat]] = index;
      next[index] = firsts[comdat];
    }
    lasts[comdat] = index;
  }
  return next;
}

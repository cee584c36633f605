import { Linkage } from '../../src/abi/bitcode';
import { Limit } from '../../src/abi/limits';
import { SymbolFlag, View } from '../../src/abi/symbols';
import { checkLimit, NONE } from '../base/fault';
import { Ints, ints, List, pair } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { VIEWS } from '../graph/symbols';
import { Plan } from './plan';

// A section's key sorts by views (main, size32, size64), then by bin, then by origin. Bin 0 is a view's entry section.
const BIN_SHIFT: u64 = 24;
const VIEWS_SHIFT: u64 = 62;
const ISOLATED_BINS: u64 = u64(1) << 32;
const NO_KEY = u64.MAX_VALUE;

function keyOf(views: View, bin: u64, origin: i32): u64 {
  return (u64(views % View.Both) << VIEWS_SHIFT) | (bin << BIN_SHIFT) | u64(origin);
}

function isIsolatedKey(key: u64): bool {
  return key != NO_KEY && ((key >> BIN_SHIFT) & ISOLATED_BINS) != 0;
}

/** Turns a plan into sections that keep every rule of the package format. */
export class Placement {
  /** By symbol: the section that defines it, or the first of them. */
  readonly homes: Ints;
  /** By section: the symbols that it defines, copies included, ascending. */
  readonly definitions: Rows = new Rows();
  readonly sectionViews: Ints = ints();
  /** For each view, the section that its loader always reads. */
  readonly entrySections: Ints = ints();
  readonly isCopied: List<bool> = new List<bool>();
  /** By edge: whether its target is copied into every section that holds its user. */
  readonly isInlined: List<bool> = new List<bool>();
  private keys: List<u64> = new List<u64>();

  constructor(
    readonly graph: Graph,
    private constraints: Constraints,
    plan: Plan,
  ) {
    this.homes = ints(graph.count, NONE);
    for (let symbol = 0; symbol < graph.count; symbol++) {
      this.isCopied.push(plan.isCopied[symbol] && graph.has(symbol, SymbolFlag.Copyable));
      this.keys.push(this.keyFor(symbol, plan));
    }
    this.pullIntoIsolated();
    if (plan.fillsEntrySections) for (let view = 0; view < VIEWS.length; view++) this.fillEntry(VIEWS[view]);
    this.findInlinedEdges();
    this.addCopies(this.numberSections());
  }

  get sectionCount(): i32 {
    return this.sectionViews.length;
  }

  private keyFor(symbol: i32, plan: Plan): u64 {
    const graph = this.graph;
    const views = graph.viewsOf(symbol);
    if (!graph.isDefined(symbol) || (this.isCopied[symbol] && graph.isLocal(symbol))) return NO_KEY;
    if (graph.linkageOf(symbol) == Linkage.Appending) return keyOf(views, 0, 0);
    const group = graph.groups[symbol];
    const bin = graph.has(symbol, SymbolFlag.Isolated) ? ISOLATED_BINS + group : u64(u32(plan.bins[group])) + 1;
    return keyOf(views, bin, graph.sourceOf(symbol).origin);
  }

  /** An isolated function takes along the locals that only it uses, which saves promoting them. */
  private pullIntoIsolated(): void {
    const graph = this.graph;
    const keys = this.keys;
    const users = this.constraints.users;
    const order = this.constraints.components.members.items;
    for (let at = order.length - 1; at >= 0; at--) {
      const symbol = order[at];
      if (!graph.isLocal(symbol) || keys[symbol] == NO_KEY || isIsolatedKey(keys[symbol])) continue;
      if (users.size(symbol) == 0 || this.constraints.groupSizes[graph.groups[symbol]] > 1) continue;
      const key = keys[users.item(symbol, 0)];
      let isPrivate = isIsolatedKey(key) && key >> VIEWS_SHIFT == keys[symbol] >> VIEWS_SHIFT;
      for (let next = users.start(symbol); isPrivate && next < users.end(symbol); next++) {
        isPrivate = keys[users.items[next]] == key;
      }
      if (isPrivate && graph.linkageOf(symbol) != Linkage.Appending) keys[symbol] = key;
    }
  }

  private fillEntry(view: View): void {
    const graph = this.graph;
    const keys = this.keys;
    const entry = keyOf(view, 0, 0);
    const origin = graph.inputs.sources[graph.inputs.entryInput(view)].origin;
    let first = NO_KEY;
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      // An appending global is isolated, and stays apart from builtins.
      if (keys[symbol] == entry) return;
      const fits = graph.viewsOf(symbol) == view && graph.sourceOf(symbol).origin == origin;
      if (fits && !isIsolatedKey(keys[symbol])) first = min(first, keys[symbol]);
    }
    for (let symbol = 0; first != NO_KEY && symbol < graph.count; symbol++)
      if (keys[symbol] == first) keys[symbol] = entry;
  }

  private findInlinedEdges(): void {
    const graph = this.graph;
    for (let symbol = 0; symbol < graph.count; symbol++) {
      // A builtin's copy must never reach the section of an isolated function, where a local's copy might take it.
      const takesBuiltins = this.keys[symbol] != NO_KEY && !isIsolatedKey(this.keys[symbol]) && !graph.isRoot(symbol);
      for (let edge = graph.edges.start(symbol); edge < graph.edges.end(symbol); edge++) {
        const target = graph.edges.items[edge];
        const isCopy =
          this.isCopied[target] &&
          (graph.isLocal(target) || (takesBuiltins && graph.sourceOf(target).origin == graph.sourceOf(symbol).origin));
        this.isInlined.push(isCopy || target == symbol);
      }
    }
  }

  /** Returns the symbols that each section is the home of. */
  private numberSections(): Rows {
    const keys = this.keys;
    const sorted = new List<u64>();
    for (let view = 0; view < VIEWS.length; view++) sorted.push(keyOf(VIEWS[view], 0, 0));
    for (let symbol = 0; symbol < keys.length; symbol++) {
      if (keys[symbol] != NO_KEY && keys[symbol] != sorted.last) sorted.push(keys[symbol]);
    }
    sorted.sortDistinct();
    checkLimit(sorted.length, Limit.Sections);
    for (let section = 0; section < sorted.length; section++) {
      const views = i32(sorted[section] >> VIEWS_SHIFT);
      this.sectionViews.push(views == 0 ? View.Both : views);
    }
    for (let view = 0; view < VIEWS.length; view++)
      this.entrySections.push(sorted.lowerBound(keyOf(VIEWS[view], 0, 0)));
    const placed = new List<u64>();
    for (let symbol = 0; symbol < keys.length; symbol++) {
      if (keys[symbol] == NO_KEY) continue;
      const isWithPrevious = symbol > 0 && keys[symbol] == keys[symbol - 1];
      this.homes[symbol] = isWithPrevious ? this.homes[symbol - 1] : sorted.lowerBound(keys[symbol]);
      placed.push(pair(this.homes[symbol], symbol));
    }
    return Rows.fromPairs(sorted.length, placed);
  }

  private addCopies(own: Rows): void {
    const edges = this.graph.edges;
    const isHere = new Marks();
    const here = ints();
    for (let section = 0; section < own.count; section++) {
      isHere.reset(edges.count);
      here.clear();
      here.append(own.items, own.start(section), own.end(section));
      for (let at = 0; at < here.length; at++) isHere.add(here[at]);
      for (let at = 0; at < here.length; at++) {
        for (let edge = edges.start(here[at]); edge < edges.end(here[at]); edge++) {
          const target = edges.items[edge];
          if (!this.isInlined[edge] || !isHere.add(target)) continue;
          here.push(target);
          if (this.homes[target] == NONE) this.homes[target] = section;
        }
      }
      if (here.length > own.size(section)) here.sort();
      this.definitions.items.append(here);
      this.definitions.endRow();
    }
  }
}

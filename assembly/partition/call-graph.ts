// The `call-graph` and `profile` strategies. A program pays for each section that it opens and for everything in it, so
// the expected cost is the sum over sections of (chance of loading) x (fixed cost + weight). More sections and more
// copies lower that and enlarge the package; one price for a byte settles both, and is raised until the package fits.
import { SymbolFlag, View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints, List, pair } from '../base/list';
import { Rows } from '../base/rows';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Clusters } from './clusters';
import { Companions } from './companions';
import { Demand } from './demand';
import { reals } from './guess';
import { Plan } from './plan';
import { Sizing } from './sizing';

/** Nanoseconds for a byte. At the lowest, a megabyte saves a program 14 µs; at the highest, one section is left. */
const LOWEST_PRICE = 0.014;
const HIGHEST_PRICE = 1e7;
const MOST_ATTEMPTS = 8;
/** Clusters share a section only within a factor of four in their chances, and this many such classes are told apart. */
const CHANCE_CLASSES = 12;
/** For a loader that closes over sections: call depths beyond this count as one. */
const DEPTHS = 8;
const USUAL_CHANCE = 0.75;

export class CallGraphPlanner {
  /** Whether the last plan got every section and copy that pays. */
  isUnhindered: bool = false;
  private clusters: Clusters;
  private binOf: Ints;
  private depthOf: Ints;
  /** By bin: the nanoseconds to open it and all that it refers to. */
  private closureCosts: List<f64> = reals(0);

  /** @param closesOverSections whether the loader follows the edges between sections, rather than the dictionary */
  constructor(
    private graph: Graph,
    private constraints: Constraints,
    private demand: Demand,
    private sizing: Sizing,
    private closesOverSections: bool,
  ) {
    this.clusters = new Clusters(graph, constraints, demand, sizing.sectionTime);
    this.binOf = ints(graph.count);
    this.depthOf = ints(graph.count);
  }

  /** @param spareBytes what sections and copies may add to the package */
  plan(spareBytes: f64): Plan {
    let tooLow = 0.0;
    let enough = HIGHEST_PRICE;
    let price = spareBytes > 0 ? LOWEST_PRICE : HIGHEST_PRICE;
    for (let attempt = 1; attempt <= MOST_ATTEMPTS && tooLow < enough * 0.95; attempt++) {
      const excess = this.attempt(price) / max(1.0, spareBytes);
      this.isUnhindered = excess <= 1 && price == LOWEST_PRICE;
      if (excess > 1) tooLow = price;
      else if (excess > 0.96 || price == LOWEST_PRICE) return this.planOfBins();
      else enough = price;
      // The number of sections falls with about the square root of the price.
      const guess = max(LOWEST_PRICE, price * (excess / 0.98) * (excess / 0.98));
      price = guess > tooLow && guess < enough ? guess : sqrt(max(tooLow, LOWEST_PRICE) * enough);
    }
    this.attempt(enough);
    return this.planOfBins();
  }

  /** Every program opens its view's entry section, so that takes the bin which nearly every program needs, if any. */
  private planOfBins(): Plan {
    const graph = this.graph;
    const plan = new Plan(graph.count, 0);
    const isFirst = new List<bool>().grow(this.closureCosts.length + 1, false);
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      const isUsual = graph.isDefined(symbol) && this.demand.guessed[symbol] >= USUAL_CHANCE;
      if (!isUsual || graph.viewsOf(symbol) == View.Both || !graph.isBuiltin(symbol)) continue;
      isFirst[this.binOf[this.clusters.of[symbol]]] = true;
      plan.fillsEntrySections = true;
    }
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      if (!graph.isDefined(symbol)) continue;
      const bin = this.binOf[this.clusters.of[symbol]];
      plan.bins[symbol] = isFirst[bin] ? 0 : bin + 1;
      plan.isCopied[symbol] = this.clusters.isCopied[symbol];
    }
    return plan;
  }

  /** Returns the bytes that it spends. */
  private attempt(bytePrice: f64): f64 {
    const clusters = this.clusters;
    clusters.form(bytePrice);
    new Companions(this.graph, clusters, this.demand, this.sizing.sectionTime).merge();
    const uses = this.closesOverSections ? this.findUses() : null;
    this.closureCosts.clear();
    this.fillBins(this.orderClusters(), uses, bytePrice * this.sizing.sectionBytes);
    return clusters.copiedBytes + this.closureCosts.length * this.sizing.sectionBytes;
  }

  /** By cluster: the others that it refers to. Also sets each one's depth. */
  private findUses(): Rows {
    const clusters = this.clusters;
    const callees = this.constraints.callees;
    const order = this.constraints.components.members.items;
    const pairs = new List<u64>();
    for (let cluster = 0; cluster < this.graph.count; cluster++) this.depthOf[cluster] = 0;
    for (let at = 0; at < order.length; at++) {
      const cluster = clusters.of[order[at]];
      for (let next = callees.start(order[at]); next < callees.end(order[at]); next++) {
        const used = clusters.of[callees.items[next]];
        if (used == cluster || clusters.isCopied[callees.items[next]]) continue;
        pairs.push(pair(cluster, used));
        this.depthOf[cluster] = max(this.depthOf[cluster], min(DEPTHS - 1, this.depthOf[used] + 1));
      }
    }
    return Rows.fromPairs(this.graph.count, pairs);
  }

  /** By depth, then likely ones first; within that, a family's clusters stay next to each other. */
  private orderClusters(): Ints {
    const clusters = this.clusters;
    const families = this.demand.families.members.items;
    const keyed = new List<u64>();
    for (let at = 0; at < families.length; at++) {
      const cluster = families[at];
      this.binOf[cluster] = NONE;
      if (clusters.of[cluster] != cluster) continue;
      const halvings = clz(u32(min(clusters.chances[cluster], 0.99) * f64(u32.MAX_VALUE)));
      keyed.push(pair(this.depthOf[cluster] * CHANCE_CLASSES + min(i32(halvings) >> 1, CHANCE_CLASSES - 1), cluster));
    }
    return Rows.fromPairs(DEPTHS * CHANCE_CLASSES, keyed).items;
  }

  /** A bin takes clusters for as long as what they cost each other's programs stays below a section's price. */
  private fillBins(order: Ints, uses: Rows | null, sectionPrice: f64): void {
    const graph = this.graph;
    const clusters = this.clusters;
    // Each set of views and origin has one open bin, since they cannot share.
    const openBins = ints(graph.inputs.sources.length * 4, NONE);
    const chances = reals(0);
    const wastes = reals(0);
    const lastUsers = ints();
    for (let at = 0; at < order.length; at++) {
      const cluster = order[at];
      const kind = graph.sourceOf(cluster).origin * 4 + graph.viewsOf(cluster);
      const isAlone = graph.has(cluster, SymbolFlag.Isolated);
      // A local that is copied to all its users has no section of its own.
      if (clusters.isCopied[cluster] && graph.isLocal(cluster)) {
        this.binOf[cluster] = 0;
        continue;
      }
      const chance = clusters.chances[cluster];
      let bin = isAlone ? NONE : openBins[kind];
      let weight = clusters.weights[cluster] + (uses ? this.newUsesCost(uses, cluster, bin, lastUsers) : 0);
      const waste =
        bin == NONE ? Infinity : chances[bin] * weight + chance * (this.closureCosts[bin] - this.sizing.sectionTime);
      if (waste + (bin == NONE ? 0 : wastes[bin]) > sectionPrice) {
        bin = chances.length;
        chances.push(0);
        wastes.push(0);
        lastUsers.push(NONE);
        this.closureCosts.push(this.sizing.sectionTime);
        if (!isAlone) openBins[kind] = bin;
        if (uses) weight = clusters.weights[cluster] + this.newUsesCost(uses, cluster, bin, lastUsers);
      } else wastes[bin] += waste;
      chances[bin] = min(1.0, chances[bin] + chance);
      this.closureCosts[bin] += weight;
      this.binOf[cluster] = bin;
    }
  }

  /** The cost of the bins that a cluster refers to and that `bin` does not yet. */
  private newUsesCost(uses: Rows, cluster: i32, bin: i32, lastUsers: Ints): f64 {
    let cost = 0.0;
    for (let at = uses.start(cluster); at < uses.end(cluster); at++) {
      const used = this.binOf[uses.items[at]];
      if (used == NONE || used == bin || used >= lastUsers.length || lastUsers[used] == bin) continue;
      lastUsers[used] = bin;
      cost += this.closureCosts[used];
    }
    return cost;
  }
}

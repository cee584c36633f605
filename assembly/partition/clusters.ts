import { GlobalKind } from '../../src/abi/bitcode';
import { Nanoseconds } from '../../src/abi/load-cost';
import { SymbolFlag } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { lengthOf } from '../base/span';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Demand } from './demand';
import { reals } from './guess';

/** Beyond this, a helper and all that it calls take longer to read twice than another section takes to open. */
const MOST_COPIED_BYTES = 600.0;
/** A definition's record and its row in the index. */
const COPY_BYTES = 24;

/** Symbols that will share a section. Each cluster is known by one of them. */
export class Clusters {
  /** By symbol. */
  readonly of: Ints;
  readonly isCopied: List<bool>;
  /** By cluster: the chance that a program loads it, and the nanoseconds that it adds to opening its section. */
  readonly chances: List<f64>;
  readonly weights: List<f64>;
  /** What the copies add to the package. */
  copiedBytes: f64 = 0;
  /** By symbol: itself with all that it reaches, if all of that may be copied; or else infinity. */
  private closedBytes: List<f64>;
  private closedWeights: List<f64>;

  constructor(
    private graph: Graph,
    private constraints: Constraints,
    private demand: Demand,
    private sectionTime: f64,
  ) {
    this.of = ints(graph.count, NONE);
    this.isCopied = new List<bool>().grow(graph.count, false);
    this.chances = reals(graph.count);
    this.weights = reals(graph.count);
    this.closedBytes = reals(graph.count);
    this.closedWeights = reals(graph.count);
    const order = constraints.components.members.items;
    const callees = constraints.callees;
    for (let at = 0; at < order.length; at++) {
      const symbol = order[at];
      const own = graph.sizes[symbol] + lengthOf(graph.nameOf(symbol)) + COPY_BYTES;
      let bytes = graph.has(symbol, SymbolFlag.Copyable) ? f64(own) : Infinity;
      let weight = this.ownWeight(symbol);
      for (let next = callees.start(symbol); next < callees.end(symbol); next++) {
        bytes += this.closedBytes[callees.items[next]];
        weight += this.closedWeights[callees.items[next]];
      }
      this.closedBytes[symbol] = bytes <= MOST_COPIED_BYTES ? bytes : Infinity;
      this.closedWeights[symbol] = weight;
    }
  }

  /**
   * Goes from users to what they use. Each symbol is copied to its users, joins one of them, or starts a cluster.
   * @param bytePrice the nanoseconds that a program must save for each byte that the package grows
   */
  form(bytePrice: f64): void {
    const graph = this.graph;
    const order = this.constraints.components.members.items;
    this.copiedBytes = 0;
    for (let symbol = 0; symbol < graph.count; symbol++) this.of[symbol] = NONE;
    for (let at = order.length - 1; at >= 0; at--) {
      const symbol = order[at];
      if (!graph.isDefined(symbol)) continue;
      const isCopied = this.isWorthCopying(symbol, bytePrice);
      const chance = isCopied ? this.demand.direct[symbol] : this.demand.total[symbol];
      const weight = isCopied ? this.closedWeights[symbol] : this.ownWeight(symbol);
      const group = graph.groups[symbol];
      this.isCopied[symbol] = isCopied;
      if (this.of[group] != NONE) this.join(symbol, this.of[group], max(chance, this.chances[this.of[group]]), weight);
      else if (isCopied || !this.joinUser(symbol, chance, weight)) {
        this.weights[group] = 0;
        this.join(symbol, group, chance, weight);
      }
    }
  }

  /** A global's types and attributes cost as much again. Most of what it refers to is declared for a neighbour too. */
  private ownWeight(symbol: i32): f64 {
    const graph = this.graph;
    const weight = (2 + 0.5 * graph.edges.size(symbol)) * Nanoseconds.Global;
    if (graph.kindOf(symbol) != GlobalKind.Variable) return weight;
    const constants = f64(graph.inputs.constantCounts[graph.nodes[symbol]]);
    return weight + f64(graph.sizes[symbol]) * Nanoseconds.VariableByte + constants * Nanoseconds.VariableConstant;
  }

  private join(symbol: i32, cluster: i32, chance: f64, weight: f64): void {
    this.of[symbol] = cluster;
    this.of[this.graph.groups[symbol]] = cluster;
    this.chances[cluster] = chance;
    this.weights[cluster] += weight;
  }

  private isWorthCopying(symbol: i32, bytePrice: f64): bool {
    const users = this.constraints.users;
    const bytes = this.closedBytes[symbol];
    if (bytes == Infinity) return false;
    let likeliest = 0.0;
    let copies = 0;
    for (let at = users.start(symbol), previous = NONE; at < users.end(symbol); at++) {
      const user = users.items[at];
      // Its bytes and its weight are counted with that user's.
      if (this.isCopied[user]) return true;
      if (this.graph.viewsOf(user) == this.graph.viewsOf(symbol)) likeliest = max(likeliest, this.demand.total[user]);
      copies += i32(this.of[user] != previous);
      previous = this.of[user];
    }
    const saving = (this.demand.total[symbol] - this.demand.direct[symbol] - likeliest) * this.sectionTime;
    if (saving <= bytes * copies * bytePrice) return false;
    this.copiedBytes += bytes * copies;
    for (let at = users.start(symbol); at < users.end(symbol); at++) {
      const cluster = this.of[users.items[at]];
      if (cluster != NONE) this.weights[cluster] += this.closedWeights[symbol] - Nanoseconds.Global;
    }
    return true;
  }

  private joinUser(symbol: i32, chance: f64, weight: f64): bool {
    const graph = this.graph;
    const users = this.constraints.users;
    const fixed = this.sectionTime;
    let best = NONE;
    let bestSaving = 0.0;
    let bestChance = 0.0;
    for (let at = users.start(symbol); at < users.end(symbol) && !graph.has(symbol, SymbolFlag.Isolated); at++) {
      const user = users.items[at];
      const cluster = this.of[user];
      if (cluster == NONE || !canShare(graph, symbol, user)) continue;
      const either = min(1.0, this.chances[cluster] + max(0.0, chance - this.demand.total[user]));
      const apart = this.chances[cluster] * (fixed + this.weights[cluster]) + chance * (fixed + weight);
      const saving = apart - either * (fixed + this.weights[cluster] + weight - Nanoseconds.Global);
      if (best == NONE ? saving < 0 : saving <= bestSaving) continue;
      best = cluster;
      bestSaving = saving;
      bestChance = either;
    }
    if (best != NONE) this.join(symbol, best, bestChance, weight - Nanoseconds.Global);
    return best != NONE;
  }
}

/** Whether `Placement` would leave the two in one section. */
export function canShare(graph: Graph, a: i32, b: i32): bool {
  if (graph.viewsOf(a) != graph.viewsOf(b) || graph.sourceOf(a).origin != graph.sourceOf(b).origin) return false;
  return !graph.has(a, SymbolFlag.Isolated) && !graph.has(b, SymbolFlag.Isolated);
}

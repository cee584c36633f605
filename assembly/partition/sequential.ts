// The strategies that keep the input's order.
import { GlobalKind } from '../../src/abi/bitcode';
import { SymbolFlag, View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Plan } from './plan';

/** A string or a few numbers: cheaper to repeat than to fetch another section for. */
const SMALL_CONSTANT_BYTES = 128;
/** A loader parses this much of a table in about the time that it opens another section. */
const LARGE_TABLE_BYTES = 2048;

/**
 * Completes a plan that has placed the functions. Each other symbol goes with its first user, or last if it has none.
 * @param setsTablesApart whether a large table gets a section of its own instead
 */
export function followUsers(graph: Graph, constraints: Constraints, plan: Plan, setsTablesApart: bool): Plan {
  const bins = plan.bins;
  const users = constraints.users;
  const lastBins = ints(View.Both + 1);
  let freeBin = 0;
  for (let symbol = graph.definitionCount - 1; symbol >= 0; symbol--) {
    if (bins[symbol] == NONE) continue;
    lastBins[graph.viewsOf(symbol)] = max(lastBins[graph.viewsOf(symbol)], bins[symbol]);
    freeBin = max(freeBin, bins[symbol] + 1);
    // A group goes with its first function, although a variable may come before that.
    bins[graph.groups[symbol]] = bins[symbol];
  }
  for (let order = constraints.components.members.items, at = order.length - 1; at >= 0; at--) {
    const symbol = order[at];
    const isVariable = graph.kindOf(symbol) == GlobalKind.Variable;
    const isSmallLeaf = graph.sizes[symbol] <= SMALL_CONSTANT_BYTES && constraints.callees.size(symbol) == 0;
    plan.isCopied[symbol] = isVariable && isSmallLeaf && graph.has(symbol, SymbolFlag.Copyable);
    if (bins[symbol] != NONE) continue;
    let bin = lastBins[graph.viewsOf(symbol)];
    for (let next = users.start(symbol); next < users.end(symbol); next++) {
      const user = users.items[next];
      if (bins[user] != NONE && graph.viewsOf(user) == graph.viewsOf(symbol)) bin = min(bin, bins[user]);
    }
    bins[symbol] = setsTablesApart && isVariable && graph.sizes[symbol] >= LARGE_TABLE_BYTES ? freeBin++ : bin;
  }
  return plan;
}

/** Starts a new section wherever the weights would add up to more than `capacity`. What has no weight is left out. */
function cutInOrder(graph: Graph, weights: Ints, capacity: i32): Plan {
  const plan = new Plan(graph.count, NONE);
  const bins = ints(View.Both + 1);
  const loads = ints(View.Both + 1);
  for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
    const views = graph.viewsOf(symbol);
    if (weights[symbol] == 0) continue;
    if (loads[views] > 0 && weights[symbol] > capacity - loads[views]) {
      bins[views] += 1;
      loads[views] = 0;
    }
    loads[views] += weights[symbol];
    plan.bins[symbol] = bins[views];
  }
  return plan;
}

function oneForEachFunction(graph: Graph): Ints {
  const weights = ints();
  for (let symbol = 0; symbol < graph.count; symbol++) weights.push(i32(graph.kindOf(symbol) == GlobalKind.Function));
  return weights;
}

/** IGC's own split. */
export function planSequential(graph: Graph, constraints: Constraints, functionsPerSection: i32): Plan {
  const plan = cutInOrder(graph, oneForEachFunction(graph), functionsPerSection);
  plan.fillsEntrySections = true;
  return followUsers(graph, constraints, plan, false);
}

export function planPerFunction(graph: Graph, constraints: Constraints): Plan {
  return followUsers(graph, constraints, cutInOrder(graph, oneForEachFunction(graph), 1), true);
}

export function planBySize(graph: Graph, constraints: Constraints, bytesPerSection: i32): Plan {
  const weights = ints();
  for (let symbol = 0; symbol < graph.count; symbol++) {
    const isWeighed = graph.kindOf(symbol) == GlobalKind.Function || graph.sizes[symbol] >= LARGE_TABLE_BYTES;
    weights.push(isWeighed ? max(1, graph.sizes[symbol]) : 0);
  }
  return followUsers(graph, constraints, cutInOrder(graph, weights, bytesPerSection), false);
}

import { GlobalKind } from '../../src/abi/bitcode';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Plan } from './plan';

/** Puts each variable in the first bin that uses it, or else in the last bin of its views. */
function followUsers(graph: Graph, constraints: Constraints, plan: Plan, lastBins: Ints): void {
  const order = constraints.components.members.items;
  const users = constraints.users;
  for (let at = order.length - 1; at >= 0; at--) {
    const symbol = order[at];
    if (plan.bins[symbol] != NONE) continue;
    let bin = lastBins[graph.viewsOf(symbol)];
    for (let next = users.start(symbol); next < users.end(symbol); next++) {
      const user = users.items[next];
      if (plan.bins[user] != NONE && graph.viewsOf(user) == graph.viewsOf(symbol)) bin = min(bin, plan.bins[user]);
    }
    plan.bins[symbol] = bin;
  }
}

/** Cuts the functions, in input order, wherever their weights add up to `capacity`. */
export function cutInOrder(graph: Graph, constraints: Constraints, weights: Ints, capacity: i32): Plan {
  const plan = new Plan(graph.count);
  const bins = ints(View.Both + 1);
  const loads = ints(View.Both + 1);
  for (let symbol = 0; symbol < graph.count; symbol++) {
    const views = graph.viewsOf(symbol);
    plan.bins[symbol] = NONE;
    if (!graph.isDefined(symbol) || weights[symbol] == 0) continue;
    if (loads[views] > 0 && i64(loads[views]) + weights[symbol] > capacity) {
      bins[views] += 1;
      loads[views] = 0;
    }
    loads[views] += weights[symbol];
    plan.bins[symbol] = bins[views];
  }
  followUsers(graph, constraints, plan, bins);
  // A group goes with its first function, although a variable may come before that.
  for (let symbol = graph.definitionCount - 1; symbol >= 0; symbol--) {
    if (weights[symbol] > 0) plan.bins[graph.groups[symbol]] = plan.bins[symbol];
  }
  return plan.copySmallConstants(graph, constraints);
}

/** IGC's own split. */
export function planSequential(graph: Graph, constraints: Constraints, functionsPerSection: i32): Plan {
  const weights = ints(graph.count);
  for (let symbol = 0; symbol < graph.count; symbol++)
    weights[symbol] = i32(graph.kindOf(symbol) == GlobalKind.Function);
  const plan = cutInOrder(graph, constraints, weights, functionsPerSection);
  plan.fillsEntrySections = true;
  return plan;
}

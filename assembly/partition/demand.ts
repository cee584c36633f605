// How likely a program is to need each symbol: guessed from the names, and corrected by a workload if there is one.
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { ints, List } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { lengthOf, startsWith } from '../base/span';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Reach } from '../graph/reach';
import { VIEWS } from '../graph/symbols';
import { Families, stemOf } from './families';

/** About what a real OpenCL program calls. */
const CALLS_PER_PROGRAM = 10.0;
/** Programs do not spell names that start with two underscores, although front ends may. */
const RESERVED_WEIGHT = 0.05;
/** The guess counts as this many programs of a workload. */
const GUESS_PROGRAMS = 20.0;
/** Each call in a workload also counts this much for the other overloads of its builtin. */
const FAMILY_SHARE = 0.3;

export function reals(count: i32): List<f64> {
  return new List<f64>().grow(count, 0);
}

export class Demand {
  /** By symbol: the chance that a program calls it. */
  readonly direct: List<f64>;
  /** By symbol: the chance that a program needs it, directly or not. */
  readonly total: List<f64>;
  /** By program of the workload: the symbols that it needs in either view. */
  readonly needs: Rows = new Rows();
  /** By item of `needs`: whether the program calls it itself. */
  private isCalled: List<bool> = new List<bool>();
  /** What one program of the workload adds to a chance. */
  readonly programShare: f64;

  constructor(
    private graph: Graph,
    private constraints: Constraints,
    readonly families: Families,
    programs: Rows,
  ) {
    this.direct = reals(graph.count);
    this.total = reals(graph.count);
    this.programShare = 1 / (programs.count + GUESS_PROGRAMS);
    this.guess(programs);
    this.spread();
    this.observe(programs);
  }

  /** As in any language, short words are the common ones: `sin` more than `sub_group_scan`, scalars more than vectors. */
  private guess(programs: Rows): void {
    const graph = this.graph;
    const members = this.families.members;
    const weights = reals(members.count);
    let sum = 0.0;
    for (let family = 0; family < members.count; family++) {
      const stem = stemOf(graph.nameOf(members.item(family, 0)));
      let overloads = 0.0;
      for (let at = members.start(family); at < members.end(family); at++) {
        const symbol = members.items[at];
        if (!graph.isBuiltin(symbol)) continue;
        const signature = f64(lengthOf(graph.nameOf(symbol)) - lengthOf(stem) + 1);
        this.direct[symbol] = 1 / (signature * signature);
        overloads += this.direct[symbol] / (graph.twins[symbol] == NONE ? 1 : 2);
      }
      if (overloads == 0) continue;
      for (let at = members.start(family); at < members.end(family); at++) this.direct[members.items[at]] /= overloads;
      const length = f64(lengthOf(stem) + 2);
      weights[family] = (startsWith(stem, '__') ? RESERVED_WEIGHT : 1) / (length * length);
      sum += weights[family];
    }
    for (let family = 0; family < members.count; family++) {
      if (weights[family] > 0) weights[family] *= (CALLS_PER_PROGRAM * GUESS_PROGRAMS) / sum;
    }
    for (let at = 0; at < programs.items.length; at++) weights[this.families.of[programs.items[at]]] += FAMILY_SHARE;
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      this.direct[symbol] = min(0.5, this.direct[symbol] * weights[this.families.of[symbol]] * this.programShare);
    }
  }

  /** Users are taken as independent, which overstates a symbol that one builtin reaches by several paths. */
  private spread(): void {
    const users = this.constraints.users;
    const order = this.constraints.components.members.items;
    for (let at = order.length - 1; at >= 0; at--) {
      const symbol = order[at];
      let unneeded = 1 - this.direct[symbol];
      for (let next = users.start(symbol); next < users.end(symbol); next++) {
        const user = users.items[next];
        // A program has one view, so of two twins only one counts.
        const isOtherTwin = this.graph.viewsOf(user) == View.Narrow && this.graph.viewsOf(symbol) == View.Both;
        if (!isOtherTwin || this.graph.twins[user] == NONE) unneeded *= 1 - this.total[user];
      }
      this.total[symbol] = 1 - unneeded;
    }
  }

  private observe(programs: Rows): void {
    const graph = this.graph;
    const reach = new Reach(graph);
    const seen = new Marks();
    const starts = ints();
    for (let program = 0; program < programs.count; program++) {
      seen.reset(graph.count);
      starts.clear();
      starts.append(programs.items, programs.start(program), programs.end(program));
      for (let view = 0; view < VIEWS.length; view++) {
        const needed = reach.run(starts, VIEWS[view]);
        for (let at = 0; at < needed.length; at++) {
          const symbol = needed[at];
          if (!graph.isDefined(symbol) || !seen.add(symbol)) continue;
          this.needs.add(symbol);
          this.isCalled.push(reach.parents[at] == NONE);
          this.total[symbol] = min(1.0, this.total[symbol] + this.programShare);
          if (reach.parents[at] == NONE) this.direct[symbol] = min(1.0, this.direct[symbol] + this.programShare);
        }
      }
      this.needs.endRow();
    }
  }

  /** By program of the workload: the symbols whose own sections it loads. */
  loads(isCopied: List<bool>): Rows {
    const loads = new Rows();
    for (let program = 0; program < this.needs.count; program++) {
      for (let at = this.needs.start(program); at < this.needs.end(program); at++) {
        if (this.isCalled[at] || !isCopied[this.needs.items[at]]) loads.add(this.needs.items[at]);
      }
      loads.endRow();
    }
    return loads;
  }

  /** Programs drawn from the chances of a call, the same ones every time. */
  sample(count: i32, view: View): Rows {
    const calls = ints();
    let sum = 0.0;
    for (let symbol = 0; symbol < this.graph.count; symbol++) {
      if (!this.graph.has(symbol, view)) continue;
      for (sum += this.direct[symbol] * count; sum >= 1; sum--) calls.push(symbol);
    }
    const programs = new Rows();
    for (let program = 0; program < count; program++) {
      for (let at = program; at < calls.length; at += count) programs.add(calls[at]);
      programs.endRow();
    }
    return programs;
  }
}

// How likely a program is to need each symbol: guessed from the names, and raised by a workload if there is one.
// A workload lowers no chance, so what it does not show is placed as well as without it.
import { Weight } from '../../src/abi/load-cost';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';
import { Reach } from '../graph/reach';
import { VIEWS } from '../graph/symbols';
import { Families } from './families';
import { Guess, reals } from './guess';

/** A workload of this many programs is trusted half as much as an endless one. */
const HALF_TRUSTED = 60.0;

export class Demand {
  /** By symbol: the chance that a program calls it. */
  readonly direct: List<f64>;
  /** By symbol: the chance that a program needs it, directly or not. */
  readonly total: List<f64>;
  /** The same by the names alone, which is all that is known of programs unlike the workload's. */
  readonly guessed: List<f64>;
  /** By program of the workload: the symbols that it needs in either view. */
  readonly needs: Rows = new Rows();
  /** By item of `needs`: whether the program calls it itself. */
  private isCalled: List<bool> = new List<bool>();
  /** By program of the workload: how much it counts, which is 1 on average. */
  readonly weights: List<f64> = reals(0);
  hasEqualWeights: bool = true;
  /** What a program of weight 1 adds to a chance. */
  private programShare: f64;

  constructor(
    private graph: Graph,
    private constraints: Constraints,
    readonly families: Families,
    programs: Rows,
    weights: Ints,
  ) {
    const guess = new Guess(graph, families);
    this.direct = guess.chances;
    this.total = reals(graph.count);
    this.guessed = reals(0);
    this.programShare = 1 / (programs.count + HALF_TRUSTED);
    for (let program = 0; program < weights.length; program++) {
      this.weights.push(f64(weights[program]) / Weight.Mean);
      if (weights[program] != Weight.Mean) this.hasEqualWeights = false;
    }
    this.spread();
    this.guessed.append(this.total);
    if (programs.count > 0) {
      this.raiseOverloads(programs, guess.shares);
      this.spread();
      this.observe(programs);
    }
  }

  /** Each call also counts once for its builtin's overloads together. */
  private raiseOverloads(programs: Rows, shares: List<f64>): void {
    const families = this.families;
    const calls = reals(families.members.count);
    for (let program = 0; program < programs.count; program++) {
      for (let at = programs.start(program); at < programs.end(program); at++) {
        calls[families.of[programs.items[at]]] += this.weights[program];
      }
    }
    for (let symbol = 0; symbol < this.graph.definitionCount; symbol++) {
      const raised = shares[symbol] * calls[families.of[symbol]] * this.programShare;
      this.direct[symbol] = max(this.direct[symbol], min(0.5, this.direct[symbol] + raised));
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
      const share = this.programShare * this.weights[program];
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
          this.total[symbol] = min(1.0, this.total[symbol] + share);
          if (reach.parents[at] == NONE) this.direct[symbol] = min(1.0, this.direct[symbol] + share);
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

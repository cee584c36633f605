import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Marks } from '../base/marks';
import { Symbols } from './symbols';

/** A breadth-first search of one view. Each run costs as much as it finds. */
export class Reach {
  /** The symbols reached, externals too, nearest first. */
  readonly found: Ints = ints();
  /** For each of those, the place in `found` of the symbol that led to it, or NONE for a start. */
  readonly parents: Ints = ints();
  private seen: Marks = new Marks();

  constructor(private symbols: Symbols) {}

  /** @param avoided symbols that are neither found nor followed */
  run(starts: Ints, view: View, avoided: Ints | null = null): Ints {
    const edges = this.symbols.edges;
    this.found.clear();
    this.parents.clear();
    this.seen.reset(this.symbols.count);
    for (let at = 0; avoided && at < avoided.length; at++) this.seen.add(avoided[at]);
    for (let at = 0; at < starts.length; at++) this.add(starts[at], view, NONE);
    for (let at = 0; at < this.found.length; at++) {
      const symbol = this.found[at];
      for (let edge = edges.start(symbol); edge < edges.end(symbol); edge++) this.add(edges.items[edge], view, at);
    }
    return this.found;
  }

  @inline private add(either: i32, view: View, parent: i32): void {
    const symbol = this.symbols.inView(either, view);
    if (symbol == NONE || !this.seen.add(symbol)) return;
    this.found.push(symbol);
    this.parents.push(parent);
  }
}

import { View } from '../../src/abi/symbols';
import { Closure } from '../base/closure';
import { NONE } from '../base/fault';
import { Ints, List } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { Symbols, VIEWS } from './symbols';

/** Which sections each symbol needs, given where the symbols are. */
export class Dictionary {
  /** For each view, by symbol: its list. A list need not hold the symbol's own section. */
  readonly needs: Ints[] = [];
  readonly lists: Rows;

  /** @param isInlined by edge: whether its target is copied into every section that holds its user */
  constructor(
    private symbols: Symbols,
    private homes: Ints,
    private isInlined: List<bool>,
    sectionCount: i32,
  ) {
    const closure = new Closure(sectionCount);
    this.lists = closure.lists;
    for (let view = 0; view < VIEWS.length; view++) this.needs.push(this.solve(closure, VIEWS[view]));
  }

  private solve(closure: Closure, view: View): Ints {
    const symbols = this.symbols;
    const edges = new Rows();
    const labels = new Rows();
    for (let symbol = 0; symbol < symbols.count; symbol++) {
      for (
        let edge = symbols.edges.start(symbol);
        symbols.has(symbol, view) && edge < symbols.edges.end(symbol);
        edge++
      ) {
        const target = symbols.inView(symbols.edges.items[edge], view);
        if (target == NONE || !symbols.isDefined(target)) continue;
        edges.add(target);
        if (!this.isInlined[edge]) labels.add(this.homes[target]);
      }
      edges.endRow();
      labels.endRow();
    }
    return closure.solve(edges, labels);
  }
}

/** By section: the other sections that it refers to directly in a view, ascending. */
export function sectionEdges(symbols: Symbols, homes: Ints, definitions: Rows, view: View): Rows {
  const edges = new Rows();
  const isHere = new Marks();
  const seen = new Marks();
  const found = new List<i32>();
  for (let section = 0; section < definitions.count; section++) {
    isHere.reset(symbols.count);
    seen.reset(definitions.count).add(section);
    found.clear();
    for (let at = definitions.start(section); at < definitions.end(section); at++) isHere.add(definitions.items[at]);
    for (let at = definitions.start(section); at < definitions.end(section); at++) {
      const symbol = definitions.items[at];
      for (
        let edge = symbols.edges.start(symbol);
        symbols.has(symbol, view) && edge < symbols.edges.end(symbol);
        edge++
      ) {
        const target = symbols.inView(symbols.edges.items[edge], view);
        if (target == NONE || !symbols.isDefined(target) || isHere.has(target)) continue;
        if (seen.add(homes[target])) found.push(homes[target]);
      }
    }
    found.sort();
    edges.items.append(found);
    edges.endRow();
  }
  return edges;
}

import { GlobalKind } from '../../src/abi/bitcode';
import { SymbolFlag } from '../../src/abi/symbols';
import { Ints, ints, List } from '../base/list';
import { Constraints } from '../graph/constraints';
import { Graph } from '../graph/graph';

/** A string or a few numbers: cheaper to repeat than to fetch another section for. */
export const SMALL_CONSTANT_BYTES = 128;

/**
 * What a strategy decides. Symbols of one bin share a section, as far as their views, origins and `Constraints` allow,
 * and sections follow the order of their bins.
 */
export class Plan {
  /** By symbol. A group goes where its first symbol does. */
  readonly bins: Ints;
  /** By symbol: whether it is copied into the sections of its users. */
  readonly isCopied: List<bool>;
  /** Whether the sections that a loader always reads hold definitions, as IGC's own do. */
  fillsEntrySections: bool = false;

  constructor(count: i32) {
    this.bins = ints(count);
    this.isCopied = new List<bool>().grow(count, false);
  }

  copySmallConstants(graph: Graph, constraints: Constraints): Plan {
    for (let symbol = 0; symbol < graph.definitionCount; symbol++) {
      const isSmallLeaf = graph.sizes[symbol] <= SMALL_CONSTANT_BYTES && constraints.callees.size(symbol) == 0;
      if (isSmallLeaf && graph.kindOf(symbol) == GlobalKind.Variable && graph.has(symbol, SymbolFlag.Copyable)) {
        this.isCopied[symbol] = true;
      }
    }
    return this;
  }
}

import { Ints, ints, List } from '../base/list';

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

  constructor(count: i32, bin: i32) {
    this.bins = ints(count, bin);
    this.isCopied = new List<bool>().grow(count, false);
  }
}

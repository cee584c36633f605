import { Ints, ints } from './list';

/** A set of small numbers that empties in constant time. */
export class Marks {
  private rounds: Ints = ints();
  private round: i32 = 1;

  /** Empties the set, and makes room for the numbers below `count`. */
  reset(count: i32): Marks {
    this.widen(count);
    this.round++;
    return this;
  }

  @inline widen(count: i32): void {
    if (count > this.rounds.length) this.rounds.grow(count, 0);
  }

  @inline has(id: i32): bool {
    return this.rounds[id] == this.round;
  }

  /** Returns whether the number is new. */
  @inline add(id: i32): bool {
    const isNew = this.rounds[id] != this.round;
    this.rounds[id] = this.round;
    return isNew;
  }
}

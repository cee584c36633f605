import { Ints, ints } from './list';

/** Disjoint sets, each known by its lowest member. */
export class UnionFind {
  private parents: Ints;

  constructor(count: i32) {
    const parents = ints(count);
    for (let id = 0; id < count; id++) parents[id] = id;
    this.parents = parents;
  }

  find(id: i32): i32 {
    const parents = this.parents;
    while (parents[id] != id) {
      parents[id] = parents[parents[id]];
      id = parents[id];
    }
    return id;
  }

  join(a: i32, b: i32): void {
    const first = this.find(a);
    const second = this.find(b);
    this.parents[max(first, second)] = min(first, second);
  }
}

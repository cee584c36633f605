import { Limit } from '../../src/abi/limits';
import { Components } from './components';
import { checkLimit, NONE } from './fault';
import { Ints, ints } from './list';
import { Marks } from './marks';
import { Rows } from './rows';
import { hashOf } from './span';

/** Finds the labels that each node of a graph can reach. Nodes that reach the same labels share one list. */
export class Closure {
  /** Each is ascending. List 0 is empty. */
  readonly lists: Rows = new Rows(ints(2));
  private listByHash: Map<u64, i32> = new Map<u64, i32>();
  private found: Ints = ints();
  private seenLabels: Marks = new Marks();
  private seenLists: Marks = new Marks();

  constructor(private labelCount: i32) {}

  /** Returns the list of each node: its own labels and those of all that it reaches. */
  solve(edges: Rows, labels: Rows): Ints {
    const members = new Components(edges).members;
    const listOf = ints(edges.count, 0);
    for (let component = 0; component < members.count; component++) {
      const list = this.unite(members, component, edges, labels, listOf);
      for (let at = members.start(component); at < members.end(component); at++) listOf[members.items[at]] = list;
    }
    return listOf;
  }

  private unite(members: Rows, component: i32, edges: Rows, labels: Rows, listOf: Ints): i32 {
    const inherited = this.onlyInherited(members, component, edges, labels, listOf);
    if (inherited != NONE) return inherited;
    this.found.clear();
    this.seenLabels.reset(this.labelCount);
    this.seenLists.reset(this.lists.count);
    for (let at = members.start(component); at < members.end(component); at++) {
      const node = members.items[at];
      for (let edge = edges.start(node); edge < edges.end(node); edge++) {
        const list = listOf[edges.items[edge]];
        if (this.seenLists.add(list)) this.gather(this.lists, list);
      }
      this.gather(labels, node);
    }
    return this.intern();
  }

  /** Along a chain most nodes add nothing, and must not pay for the length of the list that they pass on. */
  private onlyInherited(members: Rows, component: i32, edges: Rows, labels: Rows, listOf: Ints): i32 {
    let only = 0;
    for (let at = members.start(component); at < members.end(component); at++) {
      const node = members.items[at];
      for (let edge = edges.start(node); edge < edges.end(node); edge++) {
        const list = listOf[edges.items[edge]];
        if (list != 0 && only != 0 && list != only) return NONE;
        if (list != 0) only = list;
      }
    }
    for (let at = members.start(component); at < members.end(component); at++) {
      const node = members.items[at];
      for (let label = labels.start(node); label < labels.end(node); label++) {
        if (!this.lists.holds(only, labels.items[label])) return NONE;
      }
    }
    return only;
  }

  private gather(rows: Rows, row: i32): void {
    for (let at = rows.start(row); at < rows.end(row); at++) {
      if (this.seenLabels.add(rows.items[at])) this.found.push(rows.items[at]);
    }
  }

  private intern(): i32 {
    const found = this.found;
    const lists = this.lists;
    found.sort();
    const hash = hashOf(found.bytes);
    if (this.listByHash.has(hash)) {
      const known = this.listByHash.get(hash);
      let isSame = lists.size(known) == found.length;
      for (let at = 0; isSame && at < found.length; at++) isSame = lists.item(known, at) == found[at];
      if (isSame) return known;
    }
    checkLimit(lists.items.length + found.length, Limit.DictionaryEntries);
    lists.items.append(found);
    lists.endRow();
    this.listByHash.set(hash, lists.count - 1);
    return lists.count - 1;
  }
}

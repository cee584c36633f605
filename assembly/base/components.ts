import { NONE } from './fault';
import { Ints, ints } from './list';
import { Rows } from './rows';

/** A graph's strongly connected components, numbered so that each comes after all that it reaches. */
export class Components {
  readonly members: Rows = new Rows();
  readonly of: Ints;

  // Tarjan's algorithm with its own stack, since a path may be a million nodes long.
  constructor(edges: Rows) {
    this.of = ints(edges.count, NONE);
    const arrival = ints(edges.count, NONE);
    const lowest = ints(edges.count);
    const nextEdge = ints(edges.count);
    const path = ints();
    const open = ints();
    let arrivals = 0;
    for (let root = 0; root < edges.count; root++) {
      if (arrival[root] == NONE) path.push(root);
      while (path.length > 0) {
        const node = path.last;
        if (arrival[node] == NONE) {
          arrival[node] = arrivals;
          lowest[node] = arrivals++;
          nextEdge[node] = edges.start(node);
          open.push(node);
        }
        if (nextEdge[node] == edges.end(node)) {
          path.pop();
          if (lowest[node] == arrival[node]) this.close(open, node);
          continue;
        }
        const target = edges.items[nextEdge[node]];
        if (arrival[target] == NONE) {
          path.push(target);
          continue;
        }
        if (this.of[target] == NONE) lowest[node] = min(lowest[node], lowest[target]);
        nextEdge[node] += 1;
      }
    }
  }

  private close(open: Ints, root: i32): void {
    let node = NONE;
    while (node != root) {
      node = open.pop();
      this.of[node] = this.members.count;
      this.members.add(node);
    }
    this.members.endRow();
  }
}

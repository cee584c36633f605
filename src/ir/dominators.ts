import type { BasicBlock } from './block.js';

function postorderFrom(entry: BasicBlock): BasicBlock[] {
  const order: BasicBlock[] = [];
  const seen = new Set([entry]);
  const path = [{ block: entry, left: entry.successors }];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.left.pop();
    if (!next) {
      order.push(top.block);
      path.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      path.push({ block: next, left: next.successors });
    }
  }
  return order;
}

/** Which blocks control must pass on its way to which, by the iteration of Cooper, Harvey and Kennedy. */
export class Dominators {
  /** Blocks are numbered in postorder, so a dominator has the higher number. */
  readonly #numbers: Map<BasicBlock, number>;
  // The dominator tree in preorder: each block's place, and the size of its subtree.
  readonly #starts: number[] = [];
  readonly #sizes: number[];

  constructor(entry: BasicBlock, predecessors: ReadonlyMap<BasicBlock, readonly BasicBlock[]>) {
    const order = postorderFrom(entry);
    const root = order.length - 1;
    this.#numbers = new Map(order.map((block, number) => [block, number]));
    const parents = order.map((_, number) => (number === root ? root : -1));
    const common = (a: number, b: number) => {
      while (a !== b) [a, b] = a < b ? [parents[a], b] : [a, parents[b]];
      return a;
    };
    for (let isStable = false; !isStable;) {
      isStable = true;
      for (let number = root - 1; number >= 0; number--) {
        const before = (predecessors.get(order[number]) ?? []).flatMap((block) => this.#numbers.get(block) ?? []);
        const parent = before.filter((other) => parents[other] >= 0).reduce(common);
        isStable &&= parents[number] === parent;
        parents[number] = parent;
      }
    }
    this.#sizes = order.map(() => 1);
    for (let number = 0; number < root; number++) this.#sizes[parents[number]] += this.#sizes[number];
    const nextFree = order.map(() => 0);
    for (let number = root; number >= 0; number--) {
      this.#starts[number] = nextFree[parents[number]];
      nextFree[parents[number]] += this.#sizes[number];
      nextFree[number] = this.#starts[number] + 1;
    }
  }

  isReachable(block: BasicBlock): boolean {
    return this.#numbers.has(block);
  }

  /** For a block that is reachable. A block dominates itself. */
  dominates(dominator: BasicBlock, block: BasicBlock): boolean {
    const [above, below] = [this.#numbers.get(dominator), this.#numbers.get(block)];
    if (above === undefined || below === undefined) return false;
    const distance = this.#starts[below] - this.#starts[above];
    return distance >= 0 && distance < this.#sizes[above];
  }
}

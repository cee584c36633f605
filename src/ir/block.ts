import type { Body } from './body.js';
import type { Instruction } from './instruction.js';
import { LocalValue } from './value.js';

export class BasicBlock extends LocalValue {
  /** @internal A bundler renames a class that mentions itself. */
  static override readonly name: string = 'BasicBlock';
  /** @internal */
  readonly list: Instruction[] = [];

  /** @internal */
  constructor(body: Body) {
    super(body, body.store.types.label);
  }

  get instructions(): Instruction[] {
    return [...this.list];
  }

  /** The last instruction, if it is one that ends a block. */
  get terminator(): Instruction | undefined {
    const last = this.list.at(-1);
    return last?.isTerminator ? last : undefined;
  }

  /** The blocks that the terminator can go to, once for each edge. */
  get successors(): BasicBlock[] {
    return this.terminator?.fields.filter((field) => field instanceof BasicBlock) ?? [];
  }

  /**
   * Moves `first` and what follows it into a new block, and ends this one with a branch there. Returns the new block,
   * which phis then name as their predecessor.
   */
  split(first: Instruction, name = ''): BasicBlock {
    return this.body.split(this, first, name);
  }

  override toString(): string {
    return `block %${this.name || this.body.blocks.indexOf(this)}`;
  }
}

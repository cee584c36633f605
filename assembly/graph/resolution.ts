import { Linkage } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { View } from '../../src/abi/symbols';
import { fail, NONE, FaultSite } from '../base/fault';
import { firstOf, Ints, ints, List, pair } from '../base/list';
import { EdgeFlag, Inputs } from './inputs';
import { Definition, isOdr, Rank, rankOf, withAlignment } from './precedence';

/** Which definition each name means in one view, and which nodes that view keeps. */
export class Resolution {
  /** By name: the winning node. A constant that should have one value, and has several, has none. */
  readonly winners: Ints;
  /** By name: a node that refers to it from a kept definition. */
  readonly mentions: Ints;
  /** By node, and then once more for each node's alias copy. */
  readonly isKept: List<bool>;
  /** Pairs of a winner and a definition that lost to it, and that should be equal: both strong, or both ODR. */
  readonly duplicates: List<u64> = new List<u64>();
  /** The same for constants whose values differ, so that the first has not won after all. */
  readonly rivals: List<u64> = new List<u64>();

  /** @param isOwned the locals that some non-local definition reaches, and that are therefore not kept for themselves */
  constructor(
    private inputs: Inputs,
    private view: View,
    isOwned: List<bool>,
  ) {
    this.winners = ints(inputs.names.count, NONE);
    this.mentions = ints(inputs.names.count, NONE);
    this.isKept = new List<bool>().grow(inputs.count * 2, false);
    this.pickWinners();
    this.keepReached(isOwned);
  }

  /** The node that an edge of `node` leads to when its target must be that very definition, or else NONE. */
  exactTarget(node: i32, edge: i32): i32 {
    const inputs = this.inputs;
    const target = inputs.targetOf(edge);
    if (inputs.nameOf[target] == NONE) return target;
    if ((inputs.edges.items[edge] & EdgeFlag.Tie) == 0) return NONE;
    if (this.winners[inputs.nameOf[target]] == target) return target;
    if (inputs.edges.items[edge] & EdgeFlag.BlockAddress) {
      FaultSite.set(inputs.sources[inputs.inputOf[node]].module.id, NONE, inputs.globalOf(target).name);
      fail(Fault.LostBlockAddress);
    }
    return inputs.globalOf(node).isIndirect && inputs.globalOf(target).isDefinition ? target + inputs.count : NONE;
  }

  private isInView(node: i32): bool {
    return (this.inputs.views[this.inputs.inputOf[node]] & this.view) != 0;
  }

  private definitionAt(node: i32): Definition {
    const global = this.inputs.globalOf(node);
    return new Definition(this.inputs.sources[this.inputs.inputOf[node]], global, global.linkage);
  }

  private pickWinners(): void {
    const inputs = this.inputs;
    const losers = ints();
    for (let node = 0; node < inputs.count; node++) {
      const name = inputs.nameOf[node];
      if (name == NONE || !this.isInView(node) || !inputs.globalOf(node).isDefinition) continue;
      const earlier = this.winners[name];
      const wins = earlier == NONE || this.definitionAt(node).beats(this.definitionAt(earlier));
      if (wins) this.winners[name] = node;
      if (earlier != NONE) losers.push(wins ? earlier : node);
    }
    for (let at = 0; at < losers.length; at++) this.compare(this.winners[inputs.nameOf[losers[at]]], losers[at]);
    for (let at = 0; at < this.rivals.length; at++) this.winners[inputs.nameOf[firstOf(this.rivals[at])]] = NONE;
  }

  private compare(winner: i32, loser: i32): void {
    const won = this.definitionAt(winner);
    const lost = this.definitionAt(loser);
    if (won.linkage == Linkage.Common)
      won.global.locator = withAlignment(won.source.module, won.global, lost.commonAlignment);
    else if (won.global.isConstant && lost.global.isConstant && won.contradicts(lost))
      this.rivals.push(pair(winner, loser));
    else if (rankOf(lost.linkage) == Rank.Strong || (isOdr(won.linkage) && isOdr(lost.linkage)))
      this.duplicates.push(pair(winner, loser));
  }

  private keepReached(isOwned: List<bool>): void {
    const inputs = this.inputs;
    const pending = ints();
    for (let node = 0; node < inputs.count; node++) {
      const global = inputs.globalOf(node);
      if (!this.isInView(node) || !global.isDefinition || inputs.isKeepList(node)) continue;
      const name = inputs.nameOf[node];
      if (name == NONE ? !isOwned[node] : this.winners[name] == node) this.keep(node, pending);
    }
    while (pending.length > 0) {
      const node = pending.pop() % inputs.count;
      for (let edge = inputs.edges.start(node); edge < inputs.edges.end(node); edge++) {
        const target = inputs.targetOf(edge);
        const exact = this.exactTarget(node, edge);
        if (exact != NONE && !inputs.isKeepList(target)) this.keep(exact, pending);
        if (inputs.nameOf[target] != NONE) this.mentions[inputs.nameOf[target]] = target;
      }
    }
  }

  private keep(node: i32, pending: Ints): void {
    if (!this.isKept[node]) pending.push(node);
    this.isKept[node] = true;
  }
}

/** Locals that only a losing definition uses go with it. Those that nothing uses stay, so that no input is lost. */
export function findOwnedLocals(inputs: Inputs): List<bool> {
  const isOwned = new List<bool>().grow(inputs.count, false);
  const pending = ints();
  for (let node = 0; node < inputs.count; node++) if (inputs.nameOf[node] != NONE) pending.push(node);
  while (pending.length > 0) {
    const node = pending.pop();
    for (let edge = inputs.edges.start(node); edge < inputs.edges.end(node); edge++) {
      const target = inputs.targetOf(edge);
      if (inputs.nameOf[target] != NONE || isOwned[target]) continue;
      isOwned[target] = inputs.globalOf(target).linkage != Linkage.Appending;
      if (isOwned[target]) pending.push(target);
    }
  }
  for (let input = 0; input < inputs.sources.length; input++) {
    const listEntries = inputs.sources[input].listEntries;
    const first = inputs.firstNodes[input];
    for (let at = 0; at < listEntries.named.length; at++) isOwned[first + listEntries.named[at]] = false;
    for (let index = 0; index < listEntries.keptOf.count; index++) {
      if (listEntries.keptOf.size(index) > 0) isOwned[first + index] = false;
    }
  }
  return isOwned;
}

// Merges the clusters that a workload's programs tend to load together.
import { NONE } from '../base/fault';
import { Ints, ints, List, pair, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Graph } from '../graph/graph';
import { canShare, Clusters } from './clusters';
import { Demand } from './demand';

/** Every pair is compared, so only the most used clusters take part. */
const MOST_CLUSTERS = 1000;
/** Meeting in one program is mostly chance, and must not count when the next program comes. */
const COINCIDENCE = 1.0;

export class Companions {
  private members: Ints = ints();
  private words: i32;
  /** By member: a bit for each program that loads it. */
  private programs: List<u64> = new List<u64>();

  constructor(
    private graph: Graph,
    private clusters: Clusters,
    private demand: Demand,
    private sectionTime: f64,
  ) {
    this.words = (demand.needs.count + 63) >> 6;
  }

  /** Follows each member's best partner until that leads back, which takes a few searches for each merge. */
  merge(): void {
    const clusters = this.clusters;
    const mergedInto = ints(this.graph.count, NONE);
    this.findMembers();
    const chain = ints();
    const isChained = new List<bool>().grow(this.members.length, false);
    for (let first = 0; first < this.members.length; first++) {
      chain.push(first);
      while (chain.length > 0) {
        const member = chain.last;
        const partner = this.members[member] == NONE ? NONE : this.partnerOf(member);
        isChained[member] = partner != NONE;
        if (partner == NONE) chain.pop();
        else if (!isChained[partner]) chain.push(partner);
        else {
          mergedInto[this.members[member]] = this.members[partner];
          this.join(partner, member);
        }
      }
    }
    for (let symbol = 0; symbol < this.graph.count; symbol++) {
      while (clusters.of[symbol] != NONE && mergedInto[clusters.of[symbol]] != NONE) {
        clusters.of[symbol] = mergedInto[clusters.of[symbol]];
      }
    }
  }

  private findMembers(): void {
    const clusters = this.clusters;
    const needs = this.demand.loads(clusters.isCopied);
    const uses = ints(this.graph.count);
    const seen = new Marks();
    for (let program = 0; program < needs.count; program++) {
      seen.reset(uses.length);
      for (let at = needs.start(program); at < needs.end(program); at++) {
        if (seen.add(clusters.of[needs.items[at]])) uses[clusters.of[needs.items[at]]] += 1;
      }
    }
    const ranked = new List<u64>();
    for (let cluster = 0; cluster < uses.length; cluster++)
      if (uses[cluster] > COINCIDENCE) ranked.push(pair(uses[cluster], cluster));
    ranked.sort();
    const memberOf = ints(uses.length, NONE);
    while (ranked.length > 0 && this.members.length < MOST_CLUSTERS) {
      memberOf[secondOf(ranked.last)] = this.members.length;
      this.members.push(secondOf(ranked.pop()));
    }
    this.programs.grow(this.members.length * this.words, 0);
    for (let program = 0; program < needs.count; program++) {
      for (let at = needs.start(program); at < needs.end(program); at++) {
        const member = memberOf[clusters.of[needs.items[at]]];
        if (member != NONE) this.programs[member * this.words + (program >> 6)] |= u64(1) << u64(program);
      }
    }
  }

  private chanceOfEither(a: i32, b: i32): f64 {
    let shared: u64 = 0;
    for (let word = 0; word < this.words; word++) {
      shared += popcnt(this.programs[a * this.words + word] & this.programs[b * this.words + word]);
    }
    const first = this.clusters.chances[this.members[a]];
    const second = this.clusters.chances[this.members[b]];
    const both = max(first * second, (f64(shared) - COINCIDENCE) * this.demand.programShare);
    return first + second - min(both, min(first, second));
  }

  private join(kept: i32, other: i32): void {
    this.clusters.chances[this.members[kept]] = this.chanceOfEither(kept, other);
    this.clusters.weights[this.members[kept]] += this.clusters.weights[this.members[other]];
    for (let word = 0; word < this.words; word++) {
      this.programs[kept * this.words + word] |= this.programs[other * this.words + word];
    }
    this.members[other] = NONE;
  }

  private partnerOf(member: i32): i32 {
    const cluster = this.members[member];
    const chances = this.clusters.chances;
    const weights = this.clusters.weights;
    let best = NONE;
    let bestSaving = 0.0;
    for (let other = 0; other < this.members.length; other++) {
      const candidate = this.members[other];
      if (other == member || candidate == NONE) continue;
      const apart =
        chances[cluster] * (this.sectionTime + weights[cluster]) +
        chances[candidate] * (this.sectionTime + weights[candidate]);
      const saving =
        apart - this.chanceOfEither(member, other) * (this.sectionTime + weights[cluster] + weights[candidate]);
      if (saving <= bestSaving || !canShare(this.graph, cluster, candidate)) continue;
      best = other;
      bestSaving = saving;
    }
    return best;
  }
}

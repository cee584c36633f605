// Merges the clusters that programs tend to load together. A merge is weighed for the workload's programs and for
// programs unlike them, of which only the guess is known, so that the first gain little at the cost of the second.
import { NONE } from '../base/fault';
import { Ints, ints, List, pair, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { Graph } from '../graph/graph';
import { canShare, Clusters } from './clusters';
import { Demand } from './demand';
import { reals } from './guess';

/** Every pair is compared, so only the likeliest clusters take part. */
const MOST_MEMBERS = 400;
/** Without a workload's word for it, a less likely cluster gains nothing from any other. */
const LEAST_GUESS = 0.1;
/** Meeting in one program is mostly chance, and must count little when the next program comes. */
const COINCIDENCE = 0.75;
/** The unlike programs that are reckoned with: a few, and more for each program of the workload. */
const STRANGERS = 30.0;
const STRANGERS_PER_PROGRAM = 0.5;

export class Companions {
  /** Clusters, or NONE for one that was merged into another. */
  private members: Ints = ints();
  private words: i32;
  /** By member: a bit for each program of the workload that loads it, and the sum of their weights. */
  private programs: List<u64> = new List<u64>();
  private uses: List<f64> = reals(0);
  /** By member: the chance that another program loads it. */
  private guesses: List<f64> = reals(0);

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
    this.findMembers(this.demand.loads(clusters.isCopied));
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

  private findMembers(loads: Rows): void {
    const clusters = this.clusters;
    const uses = reals(this.graph.count);
    const guesses = reals(this.graph.count);
    const seen = new Marks();
    for (let program = 0; program < loads.count; program++) {
      seen.reset(uses.length);
      for (let at = loads.start(program); at < loads.end(program); at++) {
        if (seen.add(clusters.of[loads.items[at]])) uses[clusters.of[loads.items[at]]] += this.demand.weights[program];
      }
    }
    for (let symbol = 0; symbol < this.graph.count; symbol++) {
      const cluster = clusters.of[symbol];
      if (cluster == NONE) continue;
      guesses[cluster] = min(clusters.chances[cluster], max(guesses[cluster], this.demand.guessed[symbol]));
    }
    const ranked = new List<u64>();
    for (let cluster = 0; cluster < uses.length; cluster++) {
      const hasSection = !clusters.isCopied[cluster] || !this.graph.isLocal(cluster);
      if (hasSection && (uses[cluster] > 0 || guesses[cluster] >= LEAST_GUESS))
        ranked.push(pair(i32(clusters.chances[cluster] * 1e9), cluster));
    }
    ranked.sort();
    const memberOf = ints(uses.length, NONE);
    while (ranked.length > 0 && this.members.length < MOST_MEMBERS) {
      const cluster = secondOf(ranked.pop());
      memberOf[cluster] = this.members.length;
      this.members.push(cluster);
      this.uses.push(uses[cluster]);
      this.guesses.push(guesses[cluster]);
    }
    this.programs.grow(this.members.length * this.words, 0);
    for (let program = 0; program < loads.count; program++) {
      for (let at = loads.start(program); at < loads.end(program); at++) {
        const member = memberOf[clusters.of[loads.items[at]]];
        if (member != NONE) this.programs[member * this.words + (program >> 6)] |= u64(1) << u64(program);
      }
    }
  }

  private join(kept: i32, other: i32): void {
    const chances = this.clusters.chances;
    const cluster = this.members[kept];
    chances[cluster] += (1 - chances[cluster]) * chances[this.members[other]];
    this.clusters.weights[cluster] += this.clusters.weights[this.members[other]];
    this.guesses[kept] += this.guesses[other] - this.guesses[kept] * this.guesses[other];
    this.uses[kept] += this.uses[other] - this.usesOfBoth(kept, other);
    for (let word = 0; word < this.words; word++) {
      this.programs[kept * this.words + word] |= this.programs[other * this.words + word];
    }
    this.members[other] = NONE;
  }

  private usesOfBoth(a: i32, b: i32): f64 {
    const demand = this.demand;
    let shared = 0.0;
    for (let word = 0; word < this.words; word++) {
      let both = this.programs[a * this.words + word] & this.programs[b * this.words + word];
      if (demand.hasEqualWeights) shared += f64(popcnt(both));
      else for (; both != 0; both &= both - 1) shared += demand.weights[(word << 6) + i32(ctz(both))];
    }
    return shared;
  }

  /** Who loads both saves a section, and who loads one pays for the other. */
  @inline private savingAt(a: i32, b: i32, first: f64, second: f64, both: f64): f64 {
    const weights = this.clusters.weights;
    return (
      both * this.sectionTime - (first - both) * weights[this.members[b]] - (second - both) * weights[this.members[a]]
    );
  }

  private savingOf(a: i32, b: i32): f64 {
    const elsewhere = this.savingAt(a, b, this.guesses[a], this.guesses[b], this.guesses[a] * this.guesses[b]);
    if (this.words == 0) return elsewhere;
    const shared = max(0.0, this.usesOfBoth(a, b) - COINCIDENCE);
    const here = this.savingAt(a, b, this.uses[a], this.uses[b], shared);
    return here + elsewhere * (STRANGERS + STRANGERS_PER_PROGRAM * this.demand.needs.count);
  }

  private partnerOf(member: i32): i32 {
    let best = NONE;
    let bestSaving = 0.0;
    for (let other = 0; other < this.members.length; other++) {
      if (other == member || this.members[other] == NONE) continue;
      const saving = this.savingOf(member, other);
      if (saving <= bestSaving || !canShare(this.graph, this.members[member], this.members[other])) continue;
      best = other;
      bestSaving = saving;
    }
    return best;
  }
}

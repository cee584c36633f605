// Module flags, merged by the rule that each one states, as in LLVM's IRMover.
import { Fault } from '../../../src/abi/faults';
import { Since } from '../../../src/abi/releases';
import { fail, NONE, FaultSite } from '../../base/fault';
import { Interner } from '../../base/interner';
import { Flag, Rule, upgradeFlag } from './flag';
import { Output } from './output';
import { INTERNERS, INTS } from './scratch';
import { NodeRef, Source } from './source';

/** Two sources disagree about a flag. */
export class FlagConflict {
  constructor(
    readonly kept: Flag,
    readonly other: Flag,
    readonly isError: bool,
  ) {}
}

function picksExtreme(rule: Rule): bool {
  return rule == Rule.Max || rule == Rule.Min;
}

function appends(rule: Rule): bool {
  return rule == Rule.Append || rule == Rule.AppendUnique;
}

export class Flags {
  readonly merged: Flag[] = [];
  readonly conflicts: FlagConflict[] = [];
  /** Whether the result is anything but the first source's flags. */
  isChanged: bool = false;
  private keys: Interner = INTERNERS.take();
  private placeOfKey: i32[] = [];
  private requirements: Flag[] = [];

  constructor(private output: Output) {
    const origins = INTS.take();
    for (let at = 0; at < (output.joinsOrigins ? output.sources.length : 1); at++) {
      const source = output.sources[at];
      const flags = source.listEntries.flags;
      if (flags.length == 0 || origins.includes(source.origin)) continue;
      origins.push(source.origin);
      if (output.joinsOrigins) this.merge(source);
      else for (let next = 0; next < flags.length; next++) this.merged.push(new Flag(new NodeRef(source, flags[next])));
    }
  }

  private merge(source: Source): void {
    const nodes = source.listEntries.flags;
    const before = this.merged.length;
    for (let at = 0; at < nodes.length; at++) {
      this.add(upgradeFlag(new Flag(new NodeRef(source, nodes[at])), this.output.newest.release), source);
    }
    if (this.merged.length > before && source != this.output.sources[0]) this.isChanged = true;
    // Only between two modules that both have flags.
    if (before == 0) return;
    for (let at = 0; at < this.merged.length; at++) {
      const flag = this.merged[at];
      const isOnOneSide = at >= before || flag.lastSeenIn != source;
      if (flag.rule == Rule.Min && isOnOneSide && flag.number != 0) this.isChanged = flag.isZeroed = true;
    }
    for (let at = 0; at < this.requirements.length; at++) this.checkRequirement(this.requirements[at]);
  }

  private add(flag: Flag, source: Source): void {
    if (flag.parts.length == 3 && flag.rule == Rule.Require) {
      for (let at = 0; at < this.requirements.length; at++) if (this.requirements[at].hasValueOf(flag)) return;
      this.requirements.push(flag);
    } else if (flag.parts.length == 3) {
      const key = this.keys.add(flag.key);
      if (key < this.placeOfKey.length) {
        const kept = this.merged[this.placeOfKey[key]];
        const winner = appends(flag.rule) && this.output.isLinkedAgain(source) ? kept : this.combine(kept, flag);
        if (winner != kept) this.isChanged = true;
        winner.lastSeenIn = source;
        this.merged[this.placeOfKey[key]] = winner;
        return;
      }
      this.placeOfKey.push(this.merged.length);
    }
    this.merged.push(flag);
  }

  private combine(kept: Flag, other: Flag): Flag {
    const isSameValue = kept.hasValueOf(other);
    if (kept.rule == Rule.Override || other.rule == Rule.Override) {
      if (kept.rule == other.rule && !isSameValue) this.conflicts.push(new FlagConflict(kept, other, true));
      return kept.rule == Rule.Override ? kept : other;
    }
    const warns = kept.rule == Rule.Warning || other.rule == Rule.Warning;
    const rule = kept.rule == Rule.Warning ? other.rule : kept.rule;
    if (kept.rule != other.rule && !(warns && picksExtreme(rule))) {
      this.conflicts.push(new FlagConflict(kept, other, true));
      return kept;
    }
    if (appends(rule)) return this.join(kept, other);
    if (!isSameValue && (warns || !picksExtreme(rule))) this.conflicts.push(new FlagConflict(kept, other, !warns));
    const isOthers = rule == Rule.Max ? other.number > kept.number : rule == Rule.Min && other.number < kept.number;
    const winner = isOthers ? other : kept;
    if (kept.rule != rule) this.isChanged = true;
    winner.rule = rule;
    return winner;
  }

  private join(kept: Flag, other: Flag): Flag {
    const elements = kept.elements ? kept.elements! : kept.value.operands;
    const more = other.value.operands;
    const seen = new Set<u64>();
    for (let at = 0; at < elements.length; at++) seen.add(elements[at].fingerprint);
    for (let at = 0; at < more.length; at++) {
      if (kept.rule == Rule.AppendUnique && seen.size == seen.add(more[at].fingerprint).size) continue;
      elements.push(more[at]);
      this.isChanged = true;
    }
    kept.elements = elements;
    kept.isDistinct = this.output.newest.release >= Since.DistinctAppends;
    return kept;
  }

  private checkRequirement(requirement: Flag): void {
    const wanted = requirement.value.operands;
    if (wanted.length != 2) return;
    const key = this.keys.find(wanted[0].text);
    if (key == NONE) {
      FaultSite.set(requirement.original.source.module.id, NONE, wanted[0].text);
      fail(Fault.MissingFlag);
    }
    const flag = this.merged[this.placeOfKey[key]];
    if (!flag.hasValue(wanted[1])) this.conflicts.push(new FlagConflict(flag, requirement, true));
  }
}

// Module flags, merged by the rule that each one states.
import { ConstantCode, MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Interner } from '../../base/interner';
import { Span } from '../../base/span';
import { decodeSigned, Record } from '../../bitstream/record';
import { Output } from './output';
import { INTERNERS, INTS } from './scratch';
import { Source } from './source';

const enum Rule {
  Error = 1,
  Warning,
  Require,
  Override,
  Append,
  AppendUnique,
  Max,
  Min,
}

const record = new Record();

export class NodeRef {
  constructor(
    readonly source: Source,
    readonly node: i32,
  ) {}

  get fingerprint(): u64 {
    return this.node == NONE ? 0 : this.source.fingerprints.of(Space.Metadata, this.node);
  }

  /** Empty unless the node is a tuple. */
  get operands(): NodeRef[] {
    const operands: NodeRef[] = [];
    const module = this.source.module;
    if (this.node == NONE || !module.metadata.isTuple(this.node)) return operands;
    module.read(module.metadata.locators[this.node], record);
    for (let at = 0; at < record.length; at++) operands.push(new NodeRef(this.source, record.field(at) - 1));
    return operands;
  }

  /** 0 unless the node is a string. */
  get text(): Span {
    const table = this.source.module.metadata;
    return this.node != NONE && table.isString(this.node) ? table.locators[this.node] : 0;
  }

  /** 0 unless the node is an integer. */
  get integer(): i64 {
    const module = this.source.module;
    if (this.node == NONE || module.metadata.codes[this.node] != MetadataCode.Value) return 0;
    module.read(module.metadata.locators[this.node], record);
    module.read(module.valueLocators[record.field(1)], record);
    return record.code == ConstantCode.Integer ? decodeSigned(record.operands[0]) : 0;
  }
}

export class Flag {
  /** Its rule, its key and its value, perhaps from different sources. */
  readonly parts: NodeRef[];
  /** Whether the output needs a new tuple of those. */
  isRebuilt: bool = false;
  /** For a value that is joined from several lists: the elements. */
  elements: NodeRef[] | null = null;

  constructor(readonly original: NodeRef) {
    this.parts = original.operands;
  }

  get rule(): Rule {
    return i32(this.parts[0].integer);
  }

  get value(): NodeRef {
    return this.parts[2];
  }
}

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

export class Flags {
  readonly merged: Flag[] = [];
  readonly conflicts: FlagConflict[] = [];
  private keys: Interner = INTERNERS.take();
  private placeOfKey: i32[] = [];
  private requirements: Flag[] = [];

  constructor(output: Output) {
    const origins = INTS.take();
    for (let at = 0; at < (output.joinsOrigins ? output.sources.length : 1); at++) {
      const source = output.sources[at];
      const flags = source.anchors.flags;
      if (flags.length == 0 || origins.includes(source.origin)) continue;
      origins.push(source.origin);
      for (let next = 0; next < flags.length; next++)
        this.add(new Flag(new NodeRef(source, flags[next])), output.joinsOrigins);
    }
    for (let at = 0; at < this.requirements.length; at++) this.checkRequirement(this.requirements[at]);
  }

  private add(flag: Flag, isMerging: bool): void {
    if (isMerging && flag.parts.length == 3) {
      if (flag.rule == Rule.Require) {
        if (
          contains(
            this.requirements.map<NodeRef>((known) => known.value),
            flag.value,
          )
        )
          return;
        this.requirements.push(flag);
      } else {
        const key = this.keys.add(flag.parts[1].text);
        if (key < this.placeOfKey.length) {
          this.merged[this.placeOfKey[key]] = this.combine(this.merged[this.placeOfKey[key]], flag);
          return;
        }
        this.placeOfKey.push(this.merged.length);
      }
    }
    this.merged.push(flag);
  }

  private combine(kept: Flag, other: Flag): Flag {
    const isSameValue = kept.value.fingerprint == other.value.fingerprint;
    if (kept.rule == Rule.Override || other.rule == Rule.Override) {
      if (kept.rule == other.rule && !isSameValue) this.conflicts.push(new FlagConflict(kept, other, true));
      return kept.rule == Rule.Override ? kept : other;
    }
    const ruler = this.rulerOf(kept, other);
    const rule = ruler.rule;
    if (rule == Rule.Append || rule == Rule.AppendUnique) return join(kept, other, rule == Rule.AppendUnique);
    if (!isSameValue && (!picksExtreme(rule) || kept.rule == Rule.Warning || other.rule == Rule.Warning)) {
      this.conflicts.push(new FlagConflict(kept, other, rule == Rule.Error));
    }
    const difference = u64(other.value.integer) > u64(kept.value.integer) ? Rule.Max : Rule.Min;
    const winner = !isSameValue && rule == difference ? other : kept;
    if (winner.rule != rule) {
      winner.parts[0] = ruler.parts[0];
      winner.isRebuilt = true;
    }
    return winner;
  }

  /** The flag whose rule counts. LLVM has changed some flags' rules, and upgrades them when it reads an older module. */
  private rulerOf(kept: Flag, other: Flag): Flag {
    if (kept.rule == other.rule) return kept;
    if (picksExtreme(kept.rule) && other.rule == Rule.Warning) return kept;
    if (picksExtreme(other.rule) && kept.rule == Rule.Warning) return other;
    const age = kept.original.source.module.release - other.original.source.module.release;
    const newer = age > 0 ? kept : other;
    if (age != 0 && picksExtreme(newer.rule)) return newer;
    this.conflicts.push(new FlagConflict(kept, other, true));
    return kept;
  }

  private checkRequirement(requirement: Flag): void {
    const wanted = requirement.value.operands;
    const key = wanted.length == 2 ? this.keys.find(wanted[0].text) : NONE;
    if (key == NONE) return;
    const flag = this.merged[this.placeOfKey[key]];
    if (flag.value.fingerprint != wanted[1].fingerprint) this.conflicts.push(new FlagConflict(flag, requirement, true));
  }
}

function contains(nodes: NodeRef[], node: NodeRef): bool {
  for (let at = 0; at < nodes.length; at++) if (nodes[at].fingerprint == node.fingerprint) return true;
  return false;
}

function join(kept: Flag, other: Flag, isUnique: bool): Flag {
  const elements = kept.elements ? kept.elements! : kept.value.operands;
  const more = other.value.operands;
  for (let at = 0; at < more.length; at++) if (!isUnique || !contains(elements, more[at])) elements.push(more[at]);
  kept.elements = elements;
  kept.isRebuilt = true;
  return kept;
}

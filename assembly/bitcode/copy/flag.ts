import { Since } from '../../../src/abi/releases';
import { sameBytes, Span, spells, startsWith } from '../../base/span';
import { literal } from '../../base/text';
import { NodeRef, Source } from './source';

export const enum Rule {
  Error = 1,
  Warning,
  Require,
  Override,
  Append,
  AppendUnique,
  Max,
  Min,
}

/** A module flag on its way into an output. */
export class Flag {
  /** Its rule, its key and its value, as its source has them. */
  readonly parts: NodeRef[];
  rule: Rule = 0;
  key: Span = 0;
  isZeroed: bool = false;
  /** For a value that is joined from several lists: the elements. */
  elements: NodeRef[] | null = null;
  isDistinct: bool = false;
  lastSeenIn: Source | null = null;

  constructor(readonly original: NodeRef) {
    const parts = original.operands;
    this.parts = parts;
    if (parts.length == 3) {
      this.rule = i32(parts[0].integer);
      this.key = parts[1].text;
    }
  }

  get value(): NodeRef {
    return this.parts[2];
  }

  get number(): u64 {
    return this.isZeroed ? 0 : this.value.integer;
  }

  get hasNewRule(): bool {
    return this.rule != i32(this.parts[0].integer);
  }

  get hasNewKey(): bool {
    return !sameBytes(this.key, this.parts[1].text);
  }

  /** Whether the output needs a new tuple for it. */
  get isRebuilt(): bool {
    return this.parts.length == 3 && (this.isZeroed || this.elements != null || this.hasNewRule || this.hasNewKey);
  }

  hasValue(value: NodeRef): bool {
    return this.isZeroed ? value.integer == 0 : this.value.fingerprint == value.fingerprint;
  }

  hasValueOf(other: Flag): bool {
    return this.hasValue(other.value);
  }
}

const CODE_OBJECT_VERSION = literal('amdhsa_code_object_version');

/** Does what the reader of `release` does to each module's flags before they are merged. */
export function upgradeFlag(flag: Flag, release: i32): Flag {
  const key = flag.key;
  const isPic = spells(key, 'PIC Level');
  if ((isPic || spells(key, 'PIE Level')) && flag.rule == Rule.Error && release >= Since.LargestPicLevel) {
    flag.rule = Rule.Max;
  }
  if (isPic && flag.rule == Rule.Max && release >= Since.SmallestPicLevel) flag.rule = Rule.Min;
  if (protectsBranches(key) && flag.rule == Rule.Error && release >= Since.SmallestBranchProtection)
    flag.rule = Rule.Min;
  if (spells(key, 'amdgpu_code_object_version') && release >= Since.HsaCodeObjectVersion) {
    flag.key = CODE_OBJECT_VERSION.bytes;
  }
  return flag;
}

export function protectsBranches(key: Span): bool {
  return spells(key, 'branch-target-enforcement') || startsWith(key, 'sign-return-address');
}

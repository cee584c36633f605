import { CONSTRUCTOR_LIST } from '../../src/abi/reserved-names';
import { Ints, ints, secondOf } from '../base/list';
import { spells } from '../base/span';
import { distinctPartOf } from '../bitcode/copy/distinct-part';
import { Flag, Rule } from '../bitcode/copy/flag';
import { Share } from '../bitcode/copy/slot';
import { NodeRef, Source } from '../bitcode/copy/source';
import { Library, Mention } from './library';

/** A library's part in one link. */
export class Turns {
  /** The sections that the link copies from. */
  readonly sections: Ints = ints();
  readonly assemblies: Ints = ints();
  /** Its appending globals, and then the members of its `llvm.used`. */
  readonly shares: Share[] = [];
  readonly kept: Mention[] = [];
  /** Whether an earlier link has given the kernel all of those. */
  isLinkedAgain: bool = false;
  count: i32 = 0;
  /** How many of the declared names it has been shown, and whether it provides any of the rest. */
  shown: i32 = 0;
  isWanted: bool = false;

  constructor(
    readonly library: Library,
    readonly place: i32,
  ) {}

  /** Whether a second link would repeat something that the library gives whether or not the kernel needs it. */
  get givesUnasked(): bool {
    if (this.shares.length + this.kept.length > 0) return true;
    for (let at = 0; at < this.sections.length; at++) {
      const source = this.library.section(this.sections[at]);
      if (source.module.assembly.length > 0 || appendsToFlags(source) || hasDistinctEntries(source)) return true;
    }
    return false;
  }

  get givesGlobals(): bool {
    for (let at = 0; at < this.sections.length; at++)
      if (this.library.catalog.memberCount(this.sections[at]) > 0) return true;
    return false;
  }

  get hasConstructors(): bool {
    const catalog = this.library.catalog;
    for (let at = 0; at < catalog.roots.length; at++)
      if (spells(catalog.originalName(catalog.roots[at]), CONSTRUCTOR_LIST)) return true;
    return false;
  }
}

function appendsToFlags(source: Source): bool {
  const flags = source.listEntries.flags;
  for (let at = 0; at < flags.length; at++)
    if (new Flag(new NodeRef(source, flags[at])).rule == Rule.Append) return true;
  return false;
}

function hasDistinctEntries(source: Source): bool {
  const listEntries = source.listEntries;
  for (let at = 0; at < listEntries.common.length; at++)
    if (distinctPartOf(source, secondOf(listEntries.entries[listEntries.common[at]])) != 0) return true;
  return false;
}

import { ConstantCode, Linkage } from '../../src/abi/bitcode';
import { COMPILER_USED_LIST, USED_LIST } from '../../src/abi/reserved-names';
import { NONE } from '../base/fault';
import { Ints, ints, List, pair, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { spells } from '../base/span';
import { Record } from '../bitstream/record';
import { Global } from './global';
import { Module } from './module';
import { FLAGS_LIST, UNITS_LIST } from './read-nodes';
import { MetadataReach, References } from './references';
import { SHARED_LIST } from './shared-nodes';

const record = new Record();
const seen = new Marks();

/**
 * Whether the global is a list of symbols to keep, which follows its members rather than standing by itself. One that
 * lists a declaration has no definition to follow for that, and is an appending global like any other.
 */
export function isKeepList(module: Module, global: Global): bool {
  if (global.linkage != Linkage.Appending) return false;
  if (!spells(global.name, USED_LIST) && !spells(global.name, COMPILER_USED_LIST)) return false;
  const members = new References(module).ofValue(global.target);
  for (let at = 0; at < members.length; at++) if (!module.global(secondOf(members[at])).isDefinition) return false;
  return true;
}

/** Sorts a module's named metadata and keep lists into what every copy gets, and what goes with one global. */
export class ListEntries {
  readonly flags: Ints = ints();
  /** Pairs of a named list and one of its nodes, or NONE for a list that is empty. */
  readonly entries: List<u64> = new List<u64>();
  /** The entries that name no global. */
  readonly common: Ints = ints();
  /** For each global, the entries that go with it. */
  readonly entriesOf: Rows;
  /** Pairs of a keep list's global and one of its elements. */
  readonly kept: List<u64> = new List<u64>();
  /** For each of those, the global that it keeps. */
  readonly keptGlobals: Ints = ints();
  readonly keptOf: Rows;
  /** Globals that a copy may have to name although none of its definitions refers to them. */
  readonly named: Ints = ints();

  constructor(module: Module, reach: MetadataReach) {
    this.entriesOf = this.keptOf = new Rows();
    this.entriesOf = this.sortEntries(module, reach);
    this.keptOf = this.sortKept(module);
  }

  private sortEntries(module: Module, reach: MetadataReach): Rows {
    const lists = module.metadata.lists;
    const owned = new List<u64>();
    for (let list = 0; list < lists.count; list++) {
      const name = module.metadata.listNames[list];
      if (spells(name, UNITS_LIST) || spells(name, SHARED_LIST)) continue;
      const isFlags = spells(name, FLAGS_LIST);
      seen.reset(module.metadata.count);
      if (lists.size(list) == 0) this.common.push(this.addEntry(list, NONE));
      for (let at = lists.start(list); at < lists.end(list); at++) {
        const node = lists.items[at];
        if (!seen.add(node)) continue;
        const globals = reach.listOf(node);
        if (reach.lists.size(globals) > i32(!isFlags)) {
          this.named.append(reach.lists.items, reach.lists.start(globals), reach.lists.end(globals));
        }
        if (isFlags) this.flags.push(node);
        else if (globals == 0) this.common.push(this.addEntry(list, node));
        else owned.push(pair(firstDefined(module, reach.lists, globals), this.addEntry(list, node)));
      }
    }
    return Rows.fromPairs(module.globals.length, owned);
  }

  private addEntry(list: i32, node: i32): i32 {
    this.entries.push(pair(list, node));
    return this.entries.length - 1;
  }

  private sortKept(module: Module): Rows {
    const members = new List<u64>();
    const references = new References(module);
    for (let index = 0; index < module.globals.length; index++) {
      const list = module.global(index);
      if (!isKeepList(module, list) || module.valueGlobals[list.target] != NONE) continue;
      module.read(module.valueLocators[list.target], record);
      for (let at = 0; record.code == ConstantCode.Aggregate && at < record.length; at++) {
        const found = references.ofValue(record.field(at));
        if (found.length == 0) continue;
        members.push(pair(secondOf(found[0]), this.kept.length));
        this.kept.push(pair(index, record.field(at)));
        this.keptGlobals.push(secondOf(found[0]));
      }
    }
    return Rows.fromPairs(module.globals.length, members);
  }
}

function firstDefined(module: Module, lists: Rows, list: i32): i32 {
  for (let at = lists.start(list); at < lists.end(list); at++) {
    if (module.global(lists.items[at]).isDefinition) return lists.items[at];
  }
  return lists.item(list, 0);
}

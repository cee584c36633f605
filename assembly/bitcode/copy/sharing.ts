// Both ends of a section's list of shared nodes: a pack writes it, and a link makes one node of each again.
import { MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Ints, ints } from '../../base/list';
import { mix } from '../../base/span';
import { Text } from '../../base/text';
import { Need } from '../debug-units';
import { Identity } from '../module';
import { addToken } from '../shared-nodes';
import { Output } from './output';
import { NodeRef, Source } from './source';

/** The nodes of one input that a section lists, and the string that numbers them. */
export class SharedList {
  readonly text: Text = new Text();
  readonly nodes: Ints = ints();

  constructor(readonly source: Source) {}
}

export class Sharing {
  /** Copies of a node that another section has brought, each followed by that one. */
  readonly repeats: NodeRef[] = [];
  /** Copies of units that are still to be used, for the entries that only they list. */
  readonly unitsAtHome: NodeRef[] = [];
  private firsts: Map<u64, NodeRef> | null = null;

  constructor(private output: Output) {}

  /** Ask once for each node that the output uses. */
  isRepeat(source: Source, node: i32): bool {
    const shared = source.shared;
    if (shared == null || !shared.identities.has(node)) return false;
    if (this.firsts == null) this.firsts = new Map<u64, NodeRef>();
    const firsts = this.firsts!;
    const identity = shared.identities.get(node);
    const key = mix(mix(source.place, source.module.metadata.codes[node]), identity);
    if (firsts.has(key)) {
      this.repeats.push(new NodeRef(source, node));
      this.repeats.push(firsts.get(key));
      return true;
    }
    firsts.set(key, new NodeRef(source, node));
    if (shared.homes.has(node)) this.findAtHome(this.output.siblingOf(source, shared.homes.get(node)), identity);
    return false;
  }

  isHomeOf(source: Source, unit: i32): bool {
    return this.output.section != NONE && this.homeOf(source, unit) == this.output.section;
  }

  /** Needs the sources' used nodes sorted. */
  listsToWrite(): SharedList[] {
    const lists: SharedList[] = [];
    const sources = this.output.sources;
    for (let at = 0; this.output.section != NONE && at < sources.length; at++) {
      const list = this.listOf(sources[at]);
      if (list) lists.push(list);
    }
    return lists;
  }

  private findAtHome(home: Source, identity: u64): void {
    const shared = home.shared;
    const units = shared ? shared.homes.keys() : new Array<i32>();
    for (let at = 0; at < units.length; at++) {
      if (shared!.identities.get(units[at]) == identity) this.unitsAtHome.push(new NodeRef(home, units[at]));
    }
  }

  private homeOf(source: Source, unit: i32): i32 {
    return source.units.hasDependants(unit, Need.Once) ? this.output.homeOfUnit(source, unit) : NONE;
  }

  private listOf(source: Source): SharedList | null {
    const table = source.module.metadata;
    const used = source.map(Space.Metadata).used;
    let list: SharedList | null = null;
    for (let at = 0; at < used.length && table.owners[used[at]] == NONE; at++) {
      const node = used[at];
      const listing = source.units.firstListing(node);
      if (table.isString(node) || (listing == NONE && table.identities[node] == Identity.Content)) continue;
      if (list == null) {
        list = new SharedList(source);
        list.text.addNumber(source.place);
      }
      const need = listing == NONE ? Need.Never : source.units.entries[listing].need;
      const home = table.codes[node] == MetadataCode.CompileUnit ? this.homeOf(source, node) : NONE;
      // An entry is numbered by its place, so that a link can put the lists back in order.
      addToken(
        list.text,
        listing == NONE ? node : table.count + listing,
        home,
        need == Need.Always || need == Need.Once,
      );
      list.nodes.push(node);
    }
    return list;
  }
}

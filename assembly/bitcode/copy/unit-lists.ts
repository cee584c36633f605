import { Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Ints, ints, List, pair, secondOf } from '../../base/list';
import { UNIT_LISTS } from '../schema';
import { Source } from './source';

const listings = ints();

/** What the output's copies of compile units list: the entries that it has, of all the sources that share a unit. */
export class UnitLists {
  /** The output's ids of the units that no whole source lists already. */
  readonly units: Ints = ints();
  private placeOfUnit: Map<i32, i32> = new Map<i32, i32>();
  /** For each of those and each of `UNIT_LISTS`: pairs of a number to sort by and an entry's id. */
  private entries: List<u64>[] = [];

  /** Needs the source's nodes numbered. */
  add(source: Source): void {
    const map = source.map(Space.Metadata);
    for (let at = 0; at < map.used.length; at++) {
      const node = map.used[at];
      if (!source.units.isUnit(node) || this.placeOfUnit.has(map.ids[node])) continue;
      this.placeOfUnit.set(map.ids[node], this.units.length);
      this.units.push(map.ids[node]);
      for (let list = 0; list < UNIT_LISTS.length; list++) this.entries.push(new List<u64>());
    }
    for (let at = 0; at < map.used.length; at++) this.addListings(source, map.used[at]);
  }

  /** The unit's place in `units`, or NONE. */
  placeOf(id: i32): i32 {
    return this.placeOfUnit.has(id) ? this.placeOfUnit.get(id) : NONE;
  }

  /** The ids in one list of one unit. */
  listOf(place: i32, list: i32): Ints {
    const entries = this.entries[place * UNIT_LISTS.length + list];
    const ids = ints();
    entries.sortDistinct();
    for (let at = 0; at < entries.length; at++) ids.push(secondOf(entries[at]));
    return ids;
  }

  private addListings(source: Source, node: i32): void {
    const ids = source.map(Space.Metadata).ids;
    const shared = source.shared;
    source.units.listingsOf(node, listings);
    for (let at = 0; at < listings.length; at++) {
      const entry = source.units.entries[listings[at]];
      const place = this.placeOf(ids[entry.unit]);
      if (place == NONE) continue;
      const order = shared && shared.identities.has(node) ? secondOf(shared.identities.get(node)) : listings[at];
      this.entries[place * UNIT_LISTS.length + UNIT_LISTS.indexOf(entry.list)].push(pair(order, ids[node]));
    }
  }
}

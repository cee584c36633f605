import { Table, View } from '../../src/abi/symbols';
import { Place } from '../base/fault';
import { Ints, List } from '../base/list';
import { Source } from '../bitcode/copy/source';
import { Catalog } from '../graph/catalog';
import { Reach } from '../graph/reach';
import { catalogOf, restoreMarked } from '../package/unindexed';
import { graphOf } from './packing';

/** Moves the entries without copying them. */
function moveList<T>(from: List<T>, to: List<T>): void {
  memory.copy(changetype<usize>(to), changetype<usize>(from), offsetof<List<T>>());
}

/** Refuses the tables if any number in them is out of range. */
export function loadCatalog(tables: List<Ints>, text: List<u8>, fileId: i32, sectionCount: i32): Catalog {
  const catalog = new Catalog();
  for (let table = 0; table < Table.Count; table++) moveList<i32>(tables[table], catalog.table(table));
  moveList<u8>(text, catalog.text.list);
  Place.set(fileId);
  catalog.validate(sectionCount);
  return catalog;
}

export function catalogOfModules(sources: List<Source>, views: Ints, areSections: bool): Catalog {
  for (let at = 0; areSections && at < sources.length; at++) restoreMarked(sources[at].module);
  return catalogOf(graphOf(sources, views, false));
}

class StoredCatalog {
  tables!: Ints[];
  text!: List<u8>;
}

export function storeCatalog(catalog: Catalog): StoredCatalog {
  const tables = new Array<Ints>();
  for (let table = 0; table < Table.Count; table++) tables.push(catalog.table(table));
  return { tables, text: catalog.text.list };
}

export function findSymbol(catalog: Catalog, name: List<u8>, view: View): i32 {
  return catalog.find(name.bytes, view);
}

class Reached {
  /** Nearest first. */
  found!: Ints;
  /** For each, the position in `found` of the one that led to it. */
  parents!: Ints;
}

export function reachFrom(catalog: Catalog, starts: Ints, view: View): Reached {
  const reach = new Reach(catalog);
  return { found: reach.run(starts, view), parents: reach.parents };
}

import { IndexPart, Table, View } from '../../src/abi/symbols';
import { FaultSite } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { Text } from '../base/text';
import { Source } from '../bitcode/copy/source';
import { Catalog } from '../graph/catalog';
import { writePages } from '../graph/pages';
import { Reach } from '../graph/reach';
import { PagedCatalog } from '../link/paged-catalog';
import { catalogOf, restoreMarked } from '../package/unindexed';
import { graphOf } from './packing';

/** Moves the entries without copying them. */
function moveList<T>(from: List<T>, to: List<T>): void {
  memory.copy(changetype<usize>(to), changetype<usize>(from), offsetof<List<T>>());
}

/** Refuses the tables if any number in them is out of range. */
export function loadCatalog(tables: List<Ints>, text: List<u8>, fileId: i32, sectionCount: i32): Catalog {
  const catalog = new Catalog();
  for (let table = 0; table < tables.length; table++) moveList<i32>(tables[table], catalog.table(table));
  moveList<u8>(text, catalog.text.list);
  FaultSite.set(fileId);
  catalog.validate(sectionCount);
  return catalog;
}

/** The core asks the host for a page, under `fileId`, when it first needs it. */
export function openPages(lengths: Ints, fileId: i32, sectionCount: i32): PagedCatalog {
  return PagedCatalog.open(lengths, fileId, sectionCount);
}

export function withAllPages(catalog: Catalog, fileId: i32): PagedCatalog {
  return new PagedCatalog(catalog, fileId);
}

export function wholeCatalog(paged: PagedCatalog): Catalog {
  return paged.whole();
}

class WrittenPages {
  /** As `openPages` takes them. */
  lengths!: Ints;
  bytes!: List<u8>;
  /** By `IndexPart`, for each page. */
  sizes!: Ints[];
}

export function pagesOf(catalog: Catalog): WrittenPages {
  const lengths = ints();
  for (let table = 0; table < Table.Count; table++) lengths.push(catalog.table(table).length);
  lengths.push(catalog.text.length);
  const pages = new Text();
  // Names are about half of an index.
  pages.list.reserve(catalog.text.length * 2);
  const sizes = new Array<Ints>();
  for (let part = 0; part < IndexPart.Count; part++) sizes.push(writePages(catalog, part, pages));
  return { lengths, bytes: pages.list, sizes };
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

export function reachFrom(catalog: Catalog, starts: Ints, view: View, avoided: Ints): Reached {
  const reach = new Reach(catalog);
  return { found: reach.run(starts, view, avoided), parents: reach.parents };
}

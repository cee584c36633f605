import { Table, View } from '../../src/abi/symbols';
import { Place } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { fnv1a } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { Catalog } from '../graph/catalog';
import { sectionEdges } from '../graph/dictionary';
import { Reach } from '../graph/reach';
import { restoreMarked } from '../package/unindexed';

export { catalogOf } from '../package/unindexed';

export function restoreMarkedOf(source: Source): void {
  restoreMarked(source.module);
}

export function newCatalog(): Catalog {
  return new Catalog();
}

export function catalogTable(catalog: Catalog, table: Table): Ints {
  return catalog.table(table);
}

export function catalogText(catalog: Catalog): List<u8> {
  return catalog.text.list;
}

export function validateCatalog(catalog: Catalog, fileId: i32, sectionCount: i32): void {
  Place.set(fileId);
  catalog.validate(sectionCount);
}

export function findSymbol(catalog: Catalog, name: List<u8>, view: View): i32 {
  return catalog.find(name.bytes, view);
}

/** By symbol: the 64-bit FNV-1a of its name. */
export function nameHashes(catalog: Catalog): List<u64> {
  const hashes = new List<u64>();
  for (let symbol = 0; symbol < catalog.count; symbol++) hashes.push(fnv1a(catalog.packagedName(symbol)));
  return hashes;
}

/** The builtins of the views, by the hash of their names. */
export function builtinsByHash(catalog: Catalog, hashes: List<u64>, views: View): Ints {
  const builtins = new Array<i32>();
  for (let symbol = 0; symbol < catalog.count; symbol++) {
    if (catalog.isBuiltin(symbol) && catalog.has(symbol, views)) builtins.push(symbol);
  }
  sortedHashes = hashes;
  builtins.sort((a, b) => i32(sortedHashes[a] > sortedHashes[b]) - i32(sortedHashes[a] < sortedHashes[b]));
  const sorted = ints();
  for (let at = 0; at < builtins.length; at++) sorted.push(builtins[at]);
  return sorted;
}

/** AssemblyScript has no closures. */
let sortedHashes = new List<u64>();

/** The offsets of every section's row, and then the rows. */
export function sectionEdgesOf(catalog: Catalog, view: View): Ints {
  const edges = sectionEdges(catalog, catalog.homes, catalog.definitions(), view);
  edges.offsets.append(edges.items);
  return edges.offsets;
}

/** The symbols that the starts reach, nearest first, and then for each the place of the one that led to it. */
export function reachFrom(catalog: Catalog, starts: Ints, view: View): Ints {
  const reach = new Reach(catalog);
  reach.run(starts, view).append(reach.parents);
  return reach.found;
}

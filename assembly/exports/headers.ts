import { LookupTable } from '../../src/abi/lookup';
import { View } from '../../src/abi/symbols';
import { Ints, ints, List } from '../base/list';
import { fnv1a, Span } from '../base/span';
import { Text } from '../base/text';
import { Catalog } from '../graph/catalog';
import { sectionEdges } from '../graph/dictionary';
import { Lookup } from '../header/lookup';

const NUMBERS_PER_LINE = 32;

class NumbersText {
  /** In decimal, apart by commas. */
  text: Span = 0;
  highest: i32 = 0;
}

class LookupText {
  /** The names, as C string literals apart by commas. */
  pages: Span = 0;
  /** In the order of `LookupTable`. */
  tables!: NumbersText[];
  bucketCount: i32 = 0;
  /** The length of the longest answer, and at least 1. */
  longest: i32 = 0;
}

function textOf(numbers: Ints): NumbersText {
  const text = new Text();
  let highest = 0;
  for (let at = 0; at < numbers.length; at++) {
    if (at > 0) text.addAscii(at % NUMBERS_PER_LINE == 0 ? ',\n' : ',');
    text.addNumber(numbers[at]);
    highest = max(highest, numbers[at]);
  }
  return { text: text.bytes, highest };
}

export function lookupOf(catalog: Catalog): LookupText {
  const lookup = new Lookup(catalog);
  return {
    pages: lookup.pages.bytes,
    tables: lookup.tables.map<NumbersText>((numbers) => textOf(numbers)),
    bucketCount: lookup.tables[LookupTable.Buckets].length - 1,
    longest: lookup.longest,
  };
}

class SectionGraph {
  /** The view's builtins and the 64-bit FNV-1a of their names, sorted by that. */
  builtins!: Ints;
  hashes!: List<u64>;
  /** By section: the sections that it refers to. */
  edgeOffsets!: Ints;
  edges!: Ints;
}

/** AssemblyScript has no closures. */
let hashOfSymbol = new List<u64>();

export function sectionGraphOf(catalog: Catalog, view: View): SectionGraph {
  const sorted = new Array<i32>();
  hashOfSymbol = new List<u64>();
  for (let symbol = 0; symbol < catalog.count; symbol++) {
    hashOfSymbol.push(fnv1a(catalog.packagedName(symbol)));
    if (catalog.isBuiltin(symbol) && catalog.has(symbol, view)) sorted.push(symbol);
  }
  sorted.sort((a, b) => i32(hashOfSymbol[a] > hashOfSymbol[b]) - i32(hashOfSymbol[a] < hashOfSymbol[b]));
  const builtins = ints();
  const hashes = new List<u64>();
  for (let at = 0; at < sorted.length; at++) {
    builtins.push(sorted[at]);
    hashes.push(hashOfSymbol[sorted[at]]);
  }
  const edges = sectionEdges(catalog, catalog.homes, catalog.definitions(), view);
  return { builtins, hashes, edgeOffsets: edges.offsets, edges: edges.items };
}

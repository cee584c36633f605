// The tables of the `igc` and `c` headers. src/header/lookup.ts has the C code that reads them.
import { LookupTable, NAME_PAGE_BITS } from '../../src/abi/lookup';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints, List, pair } from '../base/list';
import { Rows } from '../base/rows';
import { byteAt, fnv1a, lengthOf, Span } from '../base/span';
import { Text } from '../base/text';
import { Catalog } from '../graph/catalog';
import { VIEWS } from '../graph/symbols';

/** C99 promises string literals of 4095 characters, and no longer. */
const PAGE_BYTES = 4000;
const NAMES_PER_BUCKET = 4;

/** An octal escape always has three digits, and `?` could start a trigraph. */
function addEscaped(text: List<u8>, name: Span): void {
  text.reserve(text.length + 4 * lengthOf(name));
  let out = text.data + text.length;
  for (let at = 0; at < lengthOf(name); at++) {
    const byte = byteAt(name, at);
    if (byte >= 32 && byte < 127 && byte != 34 && byte != 63 && byte != 92) {
      store<u8>(out++, byte);
      continue;
    }
    store<u8>(out++, 92);
    for (let shift = 6; shift >= 0; shift -= 3) store<u8>(out++, 48 + ((byte >> shift) & 7));
  }
  text.length = i32(out - text.data);
}

export class Lookup {
  /** The names, as C string literals apart by commas. */
  readonly pages: Text = new Text();
  readonly tables: Ints[] = [];
  /** The length of the longest answer, and at least 1. */
  longest: i32 = 1;
  private answers: Map<u64, i32> = new Map<u64, i32>();
  /** By list. Most lists go with one home, and so spare the map. */
  private firstAnswers: Ints;

  constructor(private catalog: Catalog) {
    this.firstAnswers = ints(catalog.lists.count, NONE);
    // The first answer is that of a name which the view lacks.
    for (let table = 0; table < LookupTable.Count; table++) {
      this.tables.push(ints(i32(table >= LookupTable.Homes && table <= LookupTable.ListLengths)));
    }
    const buckets = this.sortIntoBuckets();
    this.tables[LookupTable.Buckets] = buckets.offsets;
    this.addNames(buckets.items);
    for (let view = 0; view < VIEWS.length; view++) {
      const answers = this.tables[LookupTable.NarrowAnswers + view];
      for (let at = 0; at < buckets.items.length; at++) answers.push(this.answerFor(buckets.items[at], view));
    }
  }

  private builtinIn(either: i32, view: View): i32 {
    const symbol = this.catalog.inView(either, view);
    return symbol != NONE && this.catalog.isBuiltin(symbol) ? symbol : NONE;
  }

  /** A bucket holds the names whose hashes start with its number. Twins share a name, and so a row. */
  private sortIntoBuckets(): Rows {
    const catalog = this.catalog;
    const symbols = ints();
    for (let symbol = 0; symbol < catalog.count; symbol++) {
      const wide = this.builtinIn(symbol, View.Wide);
      if (catalog.isBuiltin(symbol) && (wide == symbol || wide == NONE)) symbols.push(symbol);
    }
    const bits = max(1, 32 - clz(symbols.length / NAMES_PER_BUCKET));
    const pairs = new List<u64>();
    for (let at = 0; at < symbols.length; at++) {
      pairs.push(pair(i32(fnv1a(catalog.packagedName(symbols[at])) >> (64 - bits)), symbols[at]));
    }
    return Rows.fromPairs(1 << bits, pairs);
  }

  private addNames(symbols: Ints): void {
    this.pages.addAscii('"');
    for (let at = 0, page = 0, used = 0; at < symbols.length; at++) {
      const name = this.catalog.packagedName(symbols[at]);
      if (used > 0 && used + lengthOf(name) > PAGE_BYTES) {
        this.pages.addAscii('",\n"');
        page++;
        used = 0;
      }
      this.tables[LookupTable.NamePlaces].push((page << NAME_PAGE_BITS) | used);
      this.tables[LookupTable.NameLengths].push(lengthOf(name));
      addEscaped(this.pages.list, name);
      used += lengthOf(name);
    }
    this.pages.addAscii('"');
  }

  private answerFor(either: i32, view: i32): i32 {
    const symbol = this.builtinIn(either, VIEWS[view]);
    if (symbol == NONE) return 0;
    const lists = this.catalog.lists;
    const home = this.catalog.homes[symbol];
    const list = this.catalog.needs[view][symbol];
    const homes = this.tables[LookupTable.Homes];
    const first = this.firstAnswers[list];
    if (first != NONE && homes[first] == home) return first;
    if (first != NONE && this.answers.has(pair(home, list))) return this.answers.get(pair(home, list));
    const ids = this.tables[LookupTable.Lists];
    const start = first == NONE ? ids.length : this.tables[LookupTable.ListStarts][first];
    if (first == NONE) {
      this.firstAnswers[list] = homes.length;
      ids.append(lists.items, lists.start(list), lists.end(list));
    } else this.answers.set(pair(home, list), homes.length);
    this.longest = max(this.longest, lists.size(list) + i32(!lists.holds(list, home)));
    homes.push(home);
    this.tables[LookupTable.ListStarts].push(start);
    this.tables[LookupTable.ListLengths].push(lists.size(list));
    return homes.length - 1;
  }
}

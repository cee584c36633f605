import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { COLUMNS, IndexPart, PAGE_SHIFTS, Table, View } from '../../src/abi/symbols';
import { fail, NONE, FaultSite } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { Rows } from '../base/rows';
import { fnv1a, sameBytes, Span } from '../base/span';
import { Catalog, hintOf, holdsOffsets } from '../graph/catalog';
import { pageCountOf, PageReader, Slice } from '../graph/pages';

/** The host reads the page, and holds it against its checksum. It collects no garbage meanwhile. */
declare function readPage(library: i32, part: IndexPart, page: i32): List<u8>;

/** A link's view of a catalog. Each question first reads and checks the page that answers it. */
export class PagedCatalog {
  /** By `IndexPart`, for each page: whether it is in the catalog. Null once all are. */
  private loaded: List<bool>[] | null = null;
  private column: Ints = ints();

  constructor(
    private catalog: Catalog,
    private fileId: i32,
  ) {}

  /** @param lengths of each table, and then of the names. What is not read takes addresses, but no memory. */
  static open(lengths: Ints, fileId: i32, sectionCount: i32): PagedCatalog {
    const catalog = new Catalog();
    const paged = new PagedCatalog(catalog, fileId);
    FaultSite.set(fileId);
    for (let table = 0; table < Table.Count; table++) {
      catalog.table(table).reserve(lengths[table]);
      catalog.table(table).length = lengths[table];
    }
    catalog.text.list.reserve(lengths[Table.Count]);
    catalog.text.list.length = lengths[Table.Count];
    catalog.checkLengths(sectionCount);
    if (catalog.hints.length == 0) fail(Fault.BadIndex, Table.Hints);
    const loaded: List<bool>[] = [];
    for (let part = 0; part < IndexPart.Count; part++)
      loaded.push(new List<bool>().grow(pageCountOf(catalog, part), false));
    paged.loaded = loaded;
    paged.holding(IndexPart.Outline, 0);
    return paged;
  }

  /** Reads all that is left. */
  whole(): Catalog {
    const loaded = this.loaded;
    if (loaded == null) return this.catalog;
    for (let part = 0; part < IndexPart.Count; part++) {
      for (let page = 0; page < loaded[part].length; page++) this.holding(part, page << PAGE_SHIFTS[part]);
    }
    FaultSite.set(this.fileId);
    this.catalog.checkAcrossPages();
    this.loaded = null;
    return this.catalog;
  }

  get sectionCount(): i32 {
    return this.catalog.sectionCount;
  }

  get entrySections(): Ints {
    return this.catalog.entrySections;
  }

  get sectionFlags(): Ints {
    return this.catalog.sectionFlags;
  }

  get roots(): Ints {
    return this.catalog.roots;
  }

  /** Only that section's row may be read. */
  membersWith(section: i32): Rows {
    return this.holding(IndexPart.Members, section).members;
  }

  memberCount(section: i32): i32 {
    return this.membersWith(section).size(section);
  }

  /** Only that symbol's row may be read. */
  edgesWith(symbol: i32): Rows {
    return this.knowing(symbol).edges;
  }

  has(symbol: i32, flag: i32): bool {
    return this.knowing(symbol).has(symbol, flag);
  }

  isDefined(symbol: i32): bool {
    return this.knowing(symbol).isDefined(symbol);
  }

  isLocal(symbol: i32): bool {
    return this.knowing(symbol).isLocal(symbol);
  }

  kindOf(symbol: i32): GlobalKind {
    return this.knowing(symbol).kindOf(symbol);
  }

  linkageOf(symbol: i32): Linkage {
    return this.knowing(symbol).linkageOf(symbol);
  }

  inView(symbol: i32, view: View): i32 {
    return this.knowing(symbol).inView(symbol, view);
  }

  keyOf(symbol: i32): i32 {
    return this.knowing(symbol).keyOf(symbol);
  }

  twinOf(symbol: i32): i32 {
    return this.knowing(symbol).twins[symbol];
  }

  homeOf(symbol: i32): i32 {
    return this.knowing(symbol).homes[symbol];
  }

  /** Not checked against its section. */
  ordinalOf(symbol: i32): i32 {
    return this.knowing(symbol).ordinals[symbol];
  }

  originalName(symbol: i32): Span {
    return this.knowing(symbol).originalName(symbol);
  }

  /** The symbol that a name means in a view, defined or not, or NONE. */
  find(name: Span, view: View): i32 {
    const hints = this.catalog.hints;
    const count = this.catalog.buckets.length;
    const hash = fnv1a(name);
    for (let step = 0; step < count; step++) {
      const bucket = (i32(hash) + step) & (count - 1);
      const symbol = this.holding(IndexPart.Buckets, bucket).buckets[bucket];
      if (symbol == NONE) break;
      if (hints.length > 0 && hints[bucket] != hintOf(hash)) continue;
      if (sameBytes(this.knowing(symbol).packagedName(symbol), name)) return this.inView(symbol, view);
    }
    return NONE;
  }

  private knowing(symbol: i32): Catalog {
    return this.holding(IndexPart.Symbols, symbol);
  }

  private holding(part: IndexPart, row: i32): Catalog {
    const loaded = this.loaded;
    const page = row >> PAGE_SHIFTS[part];
    if (loaded && !loaded[part][page]) this.load(part, page, loaded[part]);
    return this.catalog;
  }

  /** A column is checked before it is stored, so a bad page cannot spoil those that are in use. */
  private load(part: IndexPart, page: i32, loaded: List<bool>): void {
    const catalog = this.catalog;
    const column = this.column;
    const reader = new PageReader(readPage(this.fileId, part, page));
    const slice = new Slice();
    for (let at = 0; at < COLUMNS[part].length; at++) {
      const table = COLUMNS[part][at];
      const numbers = catalog.table(table);
      slice.set(catalog, part, page, table);
      this.check(reader.readColumn(slice.to - slice.from, column) && catalog.admits(table, column), table);
      if (holdsOffsets(table)) {
        // Neighbours share an offset, and the pages together leave no item out.
        const start = page == 0 ? 0 : loaded[page - 1] ? numbers[slice.from] : column[0];
        const isLast = page + 1 == loaded.length;
        const end = isLast ? catalog.endOf(table) - 1 : loaded[page + 1] ? numbers[slice.to - 1] : column.last;
        this.check(column[0] == start && column.last == end, table);
      }
      memory.copy(numbers.data + usize(slice.from) * 4, column.data, usize(column.length) * 4);
    }
    const nameBytes = part == IndexPart.Symbols ? column.last - column[0] : 0;
    this.check(reader.restLength == nameBytes, COLUMNS[part][COLUMNS[part].length - 1]);
    if (part == IndexPart.Symbols) {
      reader.copyRest(catalog.text.list.data + column[0]);
      this.check(catalog.areSound(slice.from, slice.to - 1), Table.SymbolFlags);
    }
    loaded[page] = true;
  }

  private check(isSound: bool, table: Table): void {
    if (isSound) return;
    FaultSite.set(this.fileId);
    fail(Fault.BadIndex, table);
  }
}

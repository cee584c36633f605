import { NONE, Table, View } from '../abi/symbols.js';
import { decodeName, encodeName } from '../base/names.js';
import type { CatalogPages, StoredCatalog } from '../formats/package-index.js';
import type { Core } from './core.js';
import type { LookupText, Reached, SectionGraph } from './exports.generated.js';
import type { Handle } from './heap.js';
import { Symbols } from './symbols.js';

/** All that can be known of a package without reading a section. Nothing else reads the tables that an index stores. */
export class Catalog extends Symbols {
  /** @param handle the same catalog inside the core, which has checked every number in it */
  constructor(
    private readonly core: Core,
    private readonly handle: () => Handle<'Catalog'>,
    private readonly stored: StoredCatalog = core.call.storeCatalog(handle()),
  ) {
    const { tables, text } = stored;
    const columns = {
      flags: tables[Table.SymbolFlags],
      twins: tables[Table.Twins],
      sizes: tables[Table.Sizes],
      edgeOffsets: tables[Table.EdgeOffsets],
      edges: tables[Table.Edges],
    };
    super(columns, (symbol) => {
      const start = tables[Table.NameOffsets][symbol];
      return decodeName(text.subarray(start, start + tables[Table.OriginalLengths][symbol]));
    });
  }

  get sectionCount(): number {
    return this.#table(Table.SectionFlags).length;
  }

  entrySection(view: View): number {
    return this.#table(Table.EntrySections)[view === View.Wide ? 1 : 0];
  }

  viewsOf(section: number): View {
    return this.#table(Table.SectionFlags)[section] & View.Both;
  }

  definitionsIn(section: number): Int32Array {
    const members = this.#row(Table.MemberOffsets, section);
    return members.filter((member) => member !== NONE && member & 1).map((member) => member >> 1);
  }

  /** A section that defines the symbol, or NONE. */
  home(symbol: number): number {
    return this.#table(Table.Homes)[symbol];
  }

  /** The dictionary's answer: a symbol's own section, then the others that it needs, ascending. */
  sectionsOf(symbol: number, view: View): number[] {
    const home = this.home(symbol);
    if (home === NONE) return [];
    const list = this.#table(view === View.Wide ? Table.WideNeeds : Table.NarrowNeeds)[symbol];
    return [home, ...this.#row(Table.ListOffsets, list).filter((section) => section !== home)];
  }

  /** The symbol that a name means in a view, defined or not, or NONE. */
  find(name: string, view: View): number {
    return this.core.use(() => this.core.call.findSymbol(this.handle(), name, view));
  }

  reach(starts: readonly number[], view: View, avoided: readonly number[] = []): Reached {
    return this.core.use(() => this.core.call.reachFrom(this.handle(), starts, view, avoided));
  }

  /** What a link imports unasked: appending globals, and the members of `llvm.used`. */
  get roots(): Int32Array {
    return this.#table(Table.Roots);
  }

  /** The symbols of a view whose names start so. It decodes no name. */
  startingWith(prefix: string, view: View): number[] {
    const [wanted, { text }, starts] = [encodeName(prefix), this.stored, this.#table(Table.NameOffsets)];
    const found: number[] = [];
    for (let symbol = 0; symbol < this.count; symbol++) {
      let length = 0;
      while (length < wanted.length && text[starts[symbol] + length] === wanted[length]) length++;
      if (length === wanted.length && this.has(symbol, view)) found.push(symbol);
    }
    return found.filter((symbol) => this.#table(Table.OriginalLengths)[symbol] >= wanted.length);
  }

  /** As an index stores it. */
  pages(): CatalogPages {
    const { lengths, bytes, sizes } = this.core.use(() => this.core.call.pagesOf(this.handle()));
    let end = 0;
    return { lengths, parts: sizes.map((part) => Array.from(part, (size) => bytes.subarray(end, (end += size)))) };
  }

  /** The tables of the `igc` and `c` headers. */
  lookup(): LookupText {
    return this.core.use(() => this.core.call.lookupOf(this.handle()));
  }

  /** The tables of the `igc-graph` header. */
  sectionGraph(view: View): SectionGraph {
    return this.core.use(() => this.core.call.sectionGraphOf(this.handle(), view));
  }

  #table(table: Table): Int32Array {
    return this.stored.tables[table];
  }

  #row(offsets: Table.ListOffsets | Table.MemberOffsets, row: number): Int32Array {
    return this.#table(offsets + 1).subarray(this.#table(offsets)[row], this.#table(offsets)[row + 1]);
  }
}

import type { GlobalKind, Linkage } from '../abi/bitcode.js';
import { NONE, SymbolFlag, Table, View } from '../abi/symbols.js';
import { decodeName } from '../base/names.js';
import type { Core } from './core.js';
import type { Catalog } from './exports.js';

export type PointerSize = 32 | 64;

export function viewOf(pointerSize: PointerSize): View {
  return pointerSize === 32 ? View.Narrow : View.Wide;
}

export function kindOfFlags(flags: number): GlobalKind {
  return (flags >> SymbolFlag.KindShift) & 3;
}

export function linkageOfFlags(flags: number): Linkage {
  return (flags >> SymbolFlag.LinkageShift) & 31;
}

/** A catalog's tables outside the core, as the index stores them. */
export class IndexTables {
  constructor(
    readonly tables: readonly Int32Array[],
    readonly text: Buffer,
  ) {}

  static read(core: Core, catalog: Catalog): IndexTables {
    const tables = Array.from({ length: Table.Count }, (_, table) => core.ints(core.wasm.catalogTable(catalog, table)));
    return new IndexTables(tables, core.bytes(core.wasm.catalogText(catalog)));
  }

  /** Makes a catalog of the tables, or refuses them if any number in them is out of range. */
  load(core: Core, file: string, sectionCount: number): Catalog {
    const catalog = core.wasm.newCatalog();
    this.tables.forEach((values, table) => core.setInts(core.wasm.catalogTable(catalog, table), values));
    core.setBytes(core.wasm.catalogText(catalog), this.text);
    core.wasm.validateCatalog(catalog, core.addFile(file), sectionCount);
    return catalog;
  }

  get symbolCount(): number {
    return this.tables[Table.SymbolFlags].length;
  }

  get sectionCount(): number {
    return this.tables[Table.SectionFlags].length;
  }

  has(symbol: number, flag: SymbolFlag | View): boolean {
    return (this.tables[Table.SymbolFlags][symbol] & flag) !== 0;
  }

  inView(symbol: number, view: View): number {
    return this.has(symbol, view) ? symbol : this.tables[Table.Twins][symbol];
  }

  entrySection(view: View): number {
    return this.tables[Table.EntrySections][view === View.Wide ? 1 : 0];
  }

  home(symbol: number): number {
    return this.tables[Table.Homes][symbol];
  }

  nameBytes(symbol: number): Buffer {
    const start = this.tables[Table.NameOffsets][symbol];
    return this.text.subarray(start, start + this.tables[Table.OriginalLengths][symbol]);
  }

  /** As in the input. */
  name(symbol: number): string {
    return decodeName(this.nameBytes(symbol));
  }

  row(offsets: Table.EdgeOffsets | Table.ListOffsets | Table.MemberOffsets, row: number): Int32Array {
    return this.tables[offsets + 1].subarray(this.tables[offsets][row], this.tables[offsets][row + 1]);
  }

  /** The id of the shared list of the sections that a symbol needs, which may or may not hold its own. */
  listOf(symbol: number, view: View): number {
    return this.tables[view === View.Wide ? Table.WideNeeds : Table.NarrowNeeds][symbol];
  }

  /** The dictionary's answer: a symbol's own section, then the others that it needs, ascending. */
  sectionsOf(symbol: number, view: View): number[] {
    const home = this.home(symbol);
    if (home === NONE) return [];
    return [home, ...this.row(Table.ListOffsets, this.listOf(symbol, view)).filter((section) => section !== home)];
  }
}

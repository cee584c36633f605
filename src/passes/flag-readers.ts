// Finds a library's flags and their readers in its index, and opens only the sections that declare them.
import { GlobalKind } from '../abi/bitcode.js';
import { NONE, SymbolFlag, Table } from '../abi/symbols.js';
import { kindOfFlags } from '../core/catalog.js';
import { sourceOfBytes } from '../base/byte-source.js';
import type { GlobalVariable } from '../ir/global.js';
import { type Module, moduleOf } from '../ir/module.js';
import type { OpenLibrary } from '../library/open-library.js';
import { readSection } from '../library/contents.js';
import { flagOfGlobal } from './known-flags.js';

export interface ReadFlag {
  /** Its definition if the library has one, and otherwise a declaration. */
  readonly variable: GlobalVariable;
  readonly readers: string[];
}

/** Sorted by name. */
export function flagsReadBy(library: OpenLibrary): ReadFlag[] {
  const { tables, contents } = library;
  const flagNames = new Map<number, string>();
  for (const [symbol, traits] of tables.tables[Table.SymbolFlags].entries()) {
    const isShared = kindOfFlags(traits) === GlobalKind.Variable && !(traits & SymbolFlag.Local);
    if (isShared && flagOfGlobal(tables.name(symbol))) flagNames.set(symbol, tables.name(symbol));
  }
  const found = new Map<string, { section: number; readers: Set<string> }>();
  for (let reader = 0; reader < tables.symbolCount && flagNames.size > 0; reader++) {
    for (const symbol of tables.row(Table.EdgeOffsets, reader)) {
      const name = flagNames.get(symbol);
      if (name === undefined) continue;
      const section = tables.home(tables.home(symbol) === NONE ? reader : symbol);
      const flag = found.get(name) ?? { section, readers: new Set() };
      found.set(name, flag);
      flag.readers.add(tables.name(reader));
    }
  }
  const modules: Module[] = [];
  const open = (id: number) =>
    (modules[id] ??= moduleOf(sourceOfBytes(contents.section(id).name, readSection(contents, id))));
  return [...found]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, { section, readers }]) => {
      const variable = open(section).getVariable(name);
      return variable ? { variable, readers: [...readers].sort() } : [];
    });
}

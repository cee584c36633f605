// Finds a library's flags and their readers in its index, and opens only the sections that declare them.
import { GlobalKind } from '../abi/bitcode.js';
import { NONE, SymbolFlag } from '../abi/symbols.js';
import type { GlobalVariable } from '../ir/global.js';
import { type Module, moduleOf } from '../ir/module.js';
import type { OpenLibrary } from '../core/open-library.js';
import { checkedSection } from '../formats/contents.js';
import { flagOfGlobal } from './known-flags.js';

export interface ReadFlag {
  /** Its definition if the library has one, and otherwise a declaration. */
  readonly variable: GlobalVariable;
  readonly readers: string[];
}

/** The flags that the library reads, and the variable called `asked` even if it does not. Sorted by name. */
export function flagsReadBy(library: OpenLibrary, asked?: string): ReadFlag[] {
  const { catalog, contents } = library;
  const found = new Map<string, { section: number; readers: Set<string> }>();
  const flagNames = new Map<number, string>();
  for (let symbol = 0; symbol < catalog.count; symbol++) {
    const isShared = catalog.kind(symbol) === GlobalKind.Variable && !catalog.has(symbol, SymbolFlag.Local);
    if (!isShared) continue;
    const [name, section] = [catalog.name(symbol), catalog.home(symbol)];
    if (name === asked || flagOfGlobal(name)) flagNames.set(symbol, name);
    if (name === asked && section !== NONE) found.set(name, { section, readers: new Set() });
  }
  for (let reader = 0; reader < catalog.count && flagNames.size > 0; reader++) {
    for (const symbol of catalog.references(reader)) {
      const name = flagNames.get(symbol);
      if (name === undefined) continue;
      const section = catalog.home(catalog.home(symbol) === NONE ? reader : symbol);
      const flag = found.get(name) ?? { section, readers: new Set() };
      found.set(name, flag);
      flag.readers.add(catalog.name(reader));
    }
  }
  const modules: Module[] = [];
  const open = (id: number) => (modules[id] ??= moduleOf(checkedSection(contents, id)));
  return [...found]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, { section, readers }]) => {
      const variable = open(section).getVariable(name);
      return variable ? { variable, readers: [...readers].sort() } : [];
    });
}

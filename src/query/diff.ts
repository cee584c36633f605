import { NONE, SymbolFlag, Table, type View } from '../abi/symbols.js';
import { linkageOfFlags, type PointerSize, viewOf } from '../core/catalog.js';
import { OpenLibrary } from '../library/open-library.js';
import { infoOf, isExported, type SymbolInfo, symbolsIn } from './symbols.js';

/** How a library's builtins and exported variables differ from an older one's. */
export interface Difference {
  readonly added: readonly SymbolInfo[];
  readonly removed: readonly SymbolInfo[];
  /** Those whose own definition differs, or that of a local which they reach through locals alone. */
  readonly changed: readonly SymbolInfo[];
  readonly unchanged: number;
}

/** By name: a symbol, and a hash of its linkage, its definition and those of its locals. */
function fingerprintsOf(library: OpenLibrary, view: View): Map<string, { symbol: number; hash: bigint }> {
  const { tables, home } = library;
  const symbols = symbolsIn(tables, view).filter((symbol) => tables.has(symbol, SymbolFlag.Defined));
  const own = new BigUint64Array(tables.symbolCount);
  library.use((core) => {
    for (const symbol of symbols) {
      home.load(tables.home(symbol));
      own[symbol] = core.wasm.fingerprintOf(home.library, symbol);
    }
  });
  const hashOf = (root: number) => {
    let hash = BigInt(linkageOfFlags(tables.tables[Table.SymbolFlags][root]));
    const parts = new Set([root]);
    for (const part of parts) {
      hash += own[part];
      for (const either of tables.row(Table.EdgeOffsets, part)) {
        const target = tables.inView(either, view);
        if (target !== NONE && tables.has(target, SymbolFlag.Local)) parts.add(target);
      }
    }
    return hash;
  };
  const exported = symbols.filter((symbol) => isExported(tables, symbol));
  return new Map(exported.map((symbol) => [tables.name(symbol), { symbol, hash: hashOf(symbol) }]));
}

/** How a library was split, its value names and its debug information make no difference. @internal */
export function differenceOf(older: OpenLibrary, newer: OpenLibrary, pointerSize: PointerSize): Difference {
  const [before, after] = [older, newer].map(({ contents }) => {
    const stripped = new OpenLibrary(contents, true);
    return { tables: stripped.tables, byName: fingerprintsOf(stripped, viewOf(pointerSize)) };
  });
  const select = ({ tables, byName }: typeof before, test: (name: string, hash: bigint) => boolean) =>
    [...byName].flatMap(([name, { symbol, hash }]) => (test(name, hash) ? [infoOf(tables, symbol)] : []));
  const added = select(after, (name) => !before.byName.has(name));
  const removed = select(before, (name) => !after.byName.has(name));
  const changed = select(after, (name, hash) => (before.byName.get(name)?.hash ?? hash) !== hash);
  return { added, removed, changed, unchanged: after.byName.size - added.length - changed.length };
}

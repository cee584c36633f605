import { SymbolFlag, type View } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../base/target.js';
import { OpenLibrary } from '../core/open-library.js';
import { infoOf, type SymbolInfo } from './symbols.js';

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
  const { catalog } = library;
  const symbols = catalog.all(view).filter((symbol) => catalog.isDefined(symbol));
  const own = new BigUint64Array(catalog.count);
  library.fingerprints(symbols).forEach((hash, at) => (own[symbols[at]] = hash));
  const hashOf = (root: number) => {
    let hash = BigInt(catalog.linkage(root));
    const parts = new Set([root]);
    for (const part of parts) {
      hash += own[part];
      for (const target of catalog.referencesIn(part, view))
        if (catalog.has(target, SymbolFlag.Local)) parts.add(target);
    }
    return hash;
  };
  const exported = symbols.filter((symbol) => catalog.isExported(symbol));
  return new Map(exported.map((symbol) => [catalog.name(symbol), { symbol, hash: hashOf(symbol) }]));
}

/** How a library was split, its value names and its debug information make no difference. @internal */
export function differenceOf(older: OpenLibrary, newer: OpenLibrary, pointerSize: PointerSize): Difference {
  const [before, after] = [older, newer].map(({ contents }) => {
    const stripped = new OpenLibrary(contents, true);
    return { catalog: stripped.catalog, byName: fingerprintsOf(stripped, viewOf(pointerSize)) };
  });
  const select = ({ catalog, byName }: typeof before, test: (name: string, hash: bigint) => boolean) =>
    [...byName].flatMap(([name, { symbol, hash }]) => (test(name, hash) ? [infoOf(catalog, symbol)] : []));
  const added = select(after, (name) => !before.byName.has(name));
  const removed = select(before, (name) => !after.byName.has(name));
  const changed = select(after, (name, hash) => (before.byName.get(name)?.hash ?? hash) !== hash);
  return { added, removed, changed, unchanged: after.byName.size - added.length - changed.length };
}

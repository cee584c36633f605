import { SymbolFlag, type View } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../base/target.js';
import type { Catalog } from '../core/catalog.js';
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

/** One view of one of the two libraries. */
class Side {
  readonly catalog: Catalog;
  /** IGC's own tool makes every definition `linkonce`, locals too, and keeps no note of what it was. */
  readonly knowsLinkage: boolean;
  readonly exported = new Map<string, number>();
  readonly localNames = new Set<string>();
  /** By symbol. It covers the names that the definition refers to, and not what they stand for. */
  readonly hashes: BigUint64Array;

  constructor(
    { contents }: OpenLibrary,
    private readonly view: View,
  ) {
    const stripped = new OpenLibrary(contents, true);
    const catalog = (this.catalog = stripped.catalog);
    const defined = catalog.all(view).filter((symbol) => catalog.isDefined(symbol));
    this.knowsLinkage = contents.kind !== 'package without an index';
    this.hashes = new BigUint64Array(catalog.count);
    stripped.fingerprints(defined).forEach((hash, at) => (this.hashes[defined[at]] = hash));
    for (const symbol of defined) {
      if (this.isLocal(symbol)) this.localNames.add(catalog.name(symbol));
      else this.exported.set(catalog.name(symbol), symbol);
    }
  }

  isLocal(symbol: number): boolean {
    return this.catalog.has(symbol, SymbolFlag.Local);
  }

  /** The definitions that one refers to, by name. Those without a name go by their content. */
  targetsOf(user: number): Map<string, number> {
    const { catalog, hashes } = this;
    const targets = catalog.referencesIn(user, this.view).filter((target) => catalog.isDefined(target));
    return new Map(Array.from(targets, (target) => [catalog.name(target) || `\0${hashes[target]}`, target]));
  }

  hasLocalBeyond(own: Map<string, number>, others: Map<string, number>): boolean {
    return [...own].some(([name, target]) => this.isLocal(target) && !others.has(name));
  }

  usesLocal(user: number): boolean {
    return this.catalog.referencesIn(user, this.view).some((target) => this.isLocal(target));
  }

  /** What it exports and the other does not. A name that is local there may have been so here. */
  lackedBy(other: Side): SymbolInfo[] {
    const isLacked = (name: string) => !other.exported.has(name) && (this.knowsLinkage || !other.localNames.has(name));
    return [...this.exported].flatMap(([name, symbol]) => (isLacked(name) ? infoOf(this.catalog, symbol) : []));
  }
}

/** A definition of the older library, its counterpart in the newer, and the pairs that use them as locals. */
interface Pair {
  readonly older: number;
  readonly newer: number;
  readonly users: Pair[];
}

/** Walks both libraries in step, so a local is compared once however many builtins reach it. */
function changedAmong(roots: readonly Pair[], before: Side, after: Side): Pair[] {
  const knowsLinkage = before.knowsLinkage && after.knowsLinkage;
  const keyOf = (older: number, newer: number) => older * after.catalog.count + newer;
  const pairs = new Map(roots.map((pair) => [keyOf(pair.older, pair.newer), pair]));
  const isRelinked = ({ older, newer }: Pair) => before.catalog.linkage(older) !== after.catalog.linkage(newer);
  const changed = new Set(knowsLinkage ? roots.filter(isRelinked) : []);
  for (const pair of pairs.values()) {
    if (before.hashes[pair.older] !== after.hashes[pair.newer]) changed.add(pair);
    if (changed.has(pair) || !(before.usesLocal(pair.older) || after.usesLocal(pair.newer))) continue;
    const [olderTargets, newerTargets] = [before.targetsOf(pair.older), after.targetsOf(pair.newer)];
    if (before.hasLocalBeyond(olderTargets, newerTargets) || after.hasLocalBeyond(newerTargets, olderTargets))
      changed.add(pair);
    for (const [name, older] of olderTargets) {
      const newer = newerTargets.get(name);
      if (newer === undefined || !(before.isLocal(older) || after.isLocal(newer))) continue;
      if (knowsLinkage && before.isLocal(older) !== after.isLocal(newer)) changed.add(pair);
      const target = pairs.get(keyOf(older, newer)) ?? { older, newer, users: [] };
      pairs.set(keyOf(older, newer), target);
      target.users.push(pair);
    }
  }
  for (const { users } of changed) for (const user of users) changed.add(user);
  return roots.filter((root) => changed.has(root));
}

/** How a library was split, its value names and its debug information make no difference. @internal */
export function differenceOf(older: OpenLibrary, newer: OpenLibrary, pointerSize: PointerSize): Difference {
  const [before, after] = [older, newer].map((library) => new Side(library, viewOf(pointerSize)));
  const shared = [...after.exported].flatMap(([name, symbol]): Pair[] => {
    const counterpart = before.exported.get(name);
    return counterpart === undefined ? [] : [{ older: counterpart, newer: symbol, users: [] }];
  });
  const changed = changedAmong(shared, before, after).map((pair) => infoOf(after.catalog, pair.newer));
  return {
    added: after.lackedBy(before),
    removed: before.lackedBy(after),
    changed,
    unchanged: shared.length - changed.length,
  };
}

// What a program takes from a library, worked out from the index alone.
import { Linkage } from '../abi/bitcode.js';
import { NONE, View } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import { isReserved } from '../base/names.js';
import { type PointerSize, pointerSizeOf } from '../base/target.js';
import type { Catalog } from '../core/catalog.js';
import { OpenLibrary } from '../core/open-library.js';
import { readContents } from '../formats/contents.js';

export interface Kernel {
  readonly name: string;
  readonly pointerSize: PointerSize;
  /** The names that it leaves to libraries, each with the definitions that use it. LLVM's intrinsics do not count. */
  readonly callers: ReadonlyMap<string, readonly string[]>;
  readonly defined: readonly string[];
}

/** A program as a library's symbols. */
export interface Demand {
  readonly calls: ArrayLike<number> & Iterable<number>;
  /** The library's definitions that the program has its own for. */
  readonly overridden?: readonly number[];
  /** Whether it is linked, and so also gets the entry section, the constructors and `llvm.used`. */
  readonly isLinked: boolean;
}

export interface Needs {
  /** The definitions and externals, nearest first. */
  readonly found: Int32Array;
  /** For each, the place in `found` of the one that led to it, or NONE. */
  readonly parents: Int32Array;
  /** What is imported without any call. */
  readonly unasked: readonly number[];
  /** What the dictionary lists, ascending. */
  readonly sections: readonly number[];
}

export function readKernel(file: ByteSource): Kernel {
  const { catalog, facts } = new OpenLibrary(readContents(file));
  const all = catalog.all(View.Wide);
  const isOwn = (symbol: number) =>
    catalog.isDefined(symbol) && catalog.linkage(symbol) !== Linkage.AvailableExternally;
  const users = new Map(all.flatMap((symbol) => (isOwn(symbol) ? [] : [[symbol, new Set<string>()] as const])));
  for (const user of all) for (const used of catalog.references(user)) users.get(used)?.add(catalog.name(user));
  const callers = Array.from(users, ([symbol, names]) => [catalog.name(symbol), [...names]] as const);
  return {
    name: file.name,
    pointerSize: pointerSizeOf(facts.targets[64]),
    callers: new Map(callers.filter(([name]) => !isReserved(name))),
    defined: all.filter((symbol) => isOwn(symbol) && catalog.isExported(symbol)).map(catalog.name),
  };
}

/** The definition that a link would take for a name, or NONE. */
export function exportOf(catalog: Catalog, name: string, view: View): number {
  const symbol = catalog.find(name, view);
  return symbol !== NONE && catalog.isExported(symbol) ? symbol : NONE;
}

export function demandOf(catalog: Catalog, { callers, defined }: Kernel, view: View): Demand {
  const found = (symbols: number[]) => symbols.filter((symbol) => symbol !== NONE);
  const overridden = found(defined.map((name) => catalog.find(name, view)));
  return {
    calls: found(Array.from(callers.keys(), (name) => exportOf(catalog, name, view))),
    overridden: overridden.filter((symbol) => catalog.linkage(symbol) !== Linkage.Appending),
    isLinked: true,
  };
}

export function needsOf(catalog: Catalog, { calls, overridden = [], isLinked }: Demand, view: View): Needs {
  const unasked = isLinked ? [...catalog.roots].filter((root) => catalog.has(root, view)) : [];
  const starts = [...calls, ...unasked];
  const sections = new Set(starts.flatMap((start) => catalog.sectionsOf(start, view)));
  if (isLinked) sections.add(catalog.entrySection(view));
  return { ...catalog.reach(starts, view, overridden), unasked, sections: [...sections].sort((a, b) => a - b) };
}

import { NONE, SymbolFlag, type View } from '../abi/symbols.js';
import { demangle } from '../base/demangle.js';
import { type PointerSize, viewOf } from '../base/target.js';
import type { Catalog } from '../core/catalog.js';
import type { OpenLibrary } from '../core/open-library.js';
import { checkSection, sectionSize } from '../formats/contents.js';
import { hintFor } from './hints.js';
import { sectionInfo, type SectionInfo } from './inspect.js';
import { type Demand, demandOf, exportOf, type Kernel, type Needs, needsOf } from './needs.js';
import { findSymbols, infoOf, type SymbolInfo, totalBytes } from './symbols.js';

export interface NeededSection extends SectionInfo {
  /** Of its definitions, those that are needed, and their size in the input. A copied one counts in one section. */
  readonly neededDefinitions: number;
  readonly neededBytes: number;
}

export interface NeededSymbol extends SymbolInfo {
  /** The nearest call that brings it in, or null for a constructor or the like, which every link imports. */
  readonly call: string | null;
  /** The loaded section that has it: its own, or one with a copy. */
  readonly loadedFrom: number;
}

/** A name that a kernel uses or that was asked for. */
export interface Call {
  readonly name: string;
  readonly demangled?: string;
  /** The kernel's definitions that use it. */
  readonly callers: readonly string[];
}

export interface CallCost extends Call {
  /** What dropping it would save: the definitions that nothing else needs, and the sections. */
  readonly savedBytes: number;
  readonly savedSectionBytes: number;
}

export interface MissingCall extends Call {
  /** What the library has that is like it. */
  readonly hint?: string;
}

export interface Dependencies {
  /** The symbols that the names asked for mean, or that the kernel calls. */
  readonly roots: readonly string[];
  /** The same, with what each costs. The costliest is first. */
  readonly calls: readonly CallCost[];
  /** What the kernel uses and the library does not give. */
  readonly missing: readonly MissingCall[];
  /** What the dictionary lists for them. A loader adds the view's entry section, which is listed only for a kernel. */
  readonly sections: readonly NeededSection[];
  readonly sectionBytes: number;
  /** The definitions that they reach, themselves included, nearest first. */
  readonly symbols: readonly NeededSymbol[];
  readonly symbolBytes: number;
  /** The undefined names that they reach. */
  readonly externals: readonly string[];
}

/** Stands for the one call that needs something, where there are several or none. */
const SHARED = NONE;
/** Each hint searches all the library's names. */
const MOST_HINTS = 200;

/** By needed symbol: the only call that reaches it. Each symbol is visited at most twice. */
function ownersOf(catalog: Catalog, { calls }: Demand, { found, unasked }: Needs, view: View): Map<number, number> {
  const needed = new Set(found);
  const owners = new Map<number, number>();
  const pending: number[] = [];
  const claim = (symbol: number, owner: number) => {
    const known = owners.get(symbol);
    if (known === owner || known === SHARED || !needed.has(symbol)) return;
    owners.set(symbol, known === undefined ? owner : SHARED);
    pending.push(symbol);
  };
  for (const call of calls) claim(call, call);
  for (const root of unasked) claim(root, SHARED);
  for (const user of pending) {
    for (const used of catalog.referencesIn(user, view)) claim(used, owners.get(user) ?? SHARED);
  }
  return owners;
}

function callOf(name: string, kernel: Kernel | undefined): Call {
  const demangled = demangle(name);
  return { name, ...(demangled !== undefined && { demangled }), callers: kernel?.callers.get(name) ?? [] };
}

function savingsOf({ catalog, contents }: OpenLibrary, demand: Demand, needs: Needs, view: View) {
  const savings = new Map(Array.from(demand.calls, (call) => [call, { savedBytes: 0, savedSectionBytes: 0 }]));
  for (const [symbol, owner] of ownersOf(catalog, demand, needs, view)) {
    const saving = savings.get(owner);
    if (saving) saving.savedBytes += catalog.bytes(symbol);
  }
  const owners = new Map(demand.isLinked ? [[catalog.entrySection(view), SHARED]] : []);
  for (const root of needs.unasked) for (const id of catalog.sectionsOf(root, view)) owners.set(id, SHARED);
  for (const call of demand.calls) {
    for (const id of catalog.sectionsOf(call, view)) owners.set(id, owners.has(id) ? SHARED : call);
  }
  for (const [id, owner] of owners) {
    const saving = savings.get(owner);
    if (saving) saving.savedSectionBytes += sectionSize(contents, id);
  }
  return savings;
}

/** By needed definition: the loaded section that it is taken from. */
function sourcesOf(catalog: Catalog, { found, sections }: Needs): Map<number, number> {
  const [needed, sources] = [new Set(found), new Map<number, number>()];
  for (const id of sections) {
    for (const symbol of catalog.definitionsIn(id)) {
      if (needed.has(symbol) && (!sources.has(symbol) || catalog.home(symbol) === id)) sources.set(symbol, id);
    }
  }
  return sources;
}

/** @internal */
export function dependenciesOf(
  library: OpenLibrary,
  asker: readonly string[] | Kernel,
  pointerSize: PointerSize,
): Dependencies {
  const { catalog } = library;
  const view = viewOf(pointerSize);
  const kernel = 'callers' in asker ? asker : undefined;
  const named = (name: string) => findSymbols(library, name, view, (symbol) => catalog.isDefined(symbol));
  const demand =
    'callers' in asker
      ? demandOf(catalog, asker, view)
      : { calls: [...new Set(asker.flatMap(named))], isLinked: false };
  const needs = needsOf(catalog, demand, view);
  const savings = savingsOf(library, demand, needs, view);
  const sources = sourcesOf(catalog, needs);
  const calls: (string | null)[] = [];
  const reached = Array.from(needs.found, (symbol, at) => {
    const info = infoOf(catalog, symbol);
    calls.push(needs.parents[at] !== NONE ? calls[needs.parents[at]] : savings.has(symbol) ? info.name : null);
    return { ...info, call: calls[at], loadedFrom: sources.get(symbol) ?? catalog.home(symbol) };
  });
  const symbols = reached.filter(({ section }) => section !== null);
  const sections = needs.sections.map((id) => {
    const needed = catalog.definitionsIn(id).filter((symbol) => sources.get(symbol) === id);
    const neededBytes = needed.reduce((sum, symbol) => sum + catalog.bytes(symbol), 0);
    return { ...sectionInfo(library, id), neededDefinitions: needed.length, neededBytes };
  });
  const lacked = [...(kernel?.callers.keys() ?? [])].filter((name) => exportOf(catalog, name, view) === NONE);
  return {
    roots: Array.from(demand.calls, (root) => catalog.name(root)),
    calls: Array.from(savings, ([call, saving]) => ({ ...callOf(catalog.name(call), kernel), ...saving })).sort(
      (a, b) => b.savedBytes - a.savedBytes,
    ),
    missing: lacked.map((name, at) => {
      const hint = at < MOST_HINTS && hintFor(catalog, name, view);
      return { ...callOf(name, kernel), ...(hint && { hint }) };
    }),
    sections,
    sectionBytes: totalBytes(sections),
    symbols,
    symbolBytes: totalBytes(symbols),
    externals: reached.flatMap(({ name, section }) => (section === null ? [name] : [])),
  };
}

/** A shortest chain of references, with both its ends, or an empty one if there is none. @internal */
export function chainOf(
  library: OpenLibrary,
  from: string | Kernel,
  to: string | number,
  pointerSize: PointerSize,
): SymbolInfo[] {
  const { catalog } = library;
  const view = viewOf(pointerSize);
  const demand =
    typeof from === 'string'
      ? { calls: findSymbols(library, from, view), isLinked: false }
      : demandOf(catalog, from, view);
  if (typeof to !== 'string') checkSection(library.contents, to);
  const { found, parents, sections } = needsOf(catalog, demand, view);
  let end = NONE;
  if (typeof to === 'string') {
    const goals = new Set(findSymbols(library, to, view));
    end = found.findIndex((symbol) => goals.has(symbol));
  } else if (sections.includes(to)) {
    // A symbol that is copied to its users rarely brings in its own section, so it is the last resort.
    const isThere = (symbol: number) => catalog.home(symbol) === to;
    end = found.findIndex(
      (symbol, at) => isThere(symbol) && (parents[at] === NONE || !catalog.has(symbol, SymbolFlag.Copied)),
    );
    if (end === NONE) end = found.findIndex(isThere);
  }
  const chain: SymbolInfo[] = [];
  for (let at = end; at !== NONE; at = parents[at]) chain.push(infoOf(catalog, found[at]));
  return chain.reverse();
}

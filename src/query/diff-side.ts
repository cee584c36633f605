import { isReserved } from '../base/names.js';
import { GlobalKind } from '../abi/bitcode.js';
import { SymbolFlag, type View } from '../abi/symbols.js';
import type { Catalog } from '../core/catalog.js';
import { type DefinitionParts, OpenLibrary } from '../core/open-library.js';

/** No release's reader changes a call of one of these. */
const STABLE_INTRINSIC =
  /^llvm\.(fmuladd|fma|fabs|sqrt|floor|ceil|trunc|rint|round|copysign|m(in|ax)num|[su]m(in|ax)|abs|ctpop|fsh[lr])\./;

/** One view of one of the two libraries that `diff` compares. */
export class Side {
  readonly catalog: Catalog;
  /** IGC's own tool makes every definition `linkonce`, locals too, and keeps no note of what it was. */
  readonly knowsLinkage: boolean;
  readonly defined: readonly number[];
  readonly exported = new Map<string, number>();
  readonly localNames = new Set<string>();
  readonly #library: OpenLibrary;
  readonly #view: View;
  /** The symbols that go by another name than their own. */
  readonly #renamed = new Map<number, string>();
  /** By symbol. They cover the names that a definition refers to, and not what those stand for. */
  readonly #parts: DefinitionParts[] = [];

  constructor({ contents }: OpenLibrary, view: View) {
    this.#library = new OpenLibrary(contents, true);
    this.#view = view;
    const catalog = (this.catalog = this.#library.catalog);
    this.defined = catalog.all(view).filter((symbol) => catalog.isDefined(symbol));
    this.knowsLinkage = contents.kind !== 'package without an index';
    for (const symbol of this.defined) {
      if (this.isLocal(symbol)) this.localNames.add(catalog.name(symbol));
      else this.exported.set(catalog.name(symbol), symbol);
    }
  }

  /** The contents of the strings and tables that a compiler numbers, as in `.str.12`, or leaves without a name. */
  numberedConstants(spansReleases: boolean): Map<number, string> {
    const { catalog } = this;
    const isNumbered = (symbol: number) =>
      catalog.kind(symbol) === GlobalKind.Variable &&
      catalog.references(symbol).length === 0 &&
      /^(\.|$)/.test(catalog.name(symbol));
    const symbols = this.defined.filter(isNumbered);
    const parts = this.#library.partsOf(symbols, new Map(), spansReleases);
    return new Map(parts.map(({ type, body }, at) => [symbols[at], `\0${type} ${body}`]));
  }

  /** @param renamed the symbols to know by another name, in place of their own */
  hash(renamed: Iterable<readonly [number, string]>, spansReleases: boolean): void {
    const { catalog } = this;
    for (const [symbol, name] of renamed) this.#renamed.set(symbol, name);
    // The names of intrinsics say what typed pointers point to.
    for (const symbol of spansReleases ? catalog.startingWith('llvm.', this.#view) : [])
      this.#renamed.set(symbol, catalog.name(symbol).replace(/\.(v\d+)?p\d+\w*/g, ''));
    const parts = this.#library.partsOf(this.defined, this.#renamed, spansReleases);
    this.defined.forEach((symbol, at) => (this.#parts[symbol] = parts[at]));
  }

  partsOf(symbol: number): DefinitionParts {
    return this.#parts[symbol];
  }

  isLocal(symbol: number): boolean {
    return this.catalog.has(symbol, SymbolFlag.Local);
  }

  /** What a definition refers to, by name. Locals without a name go by their content. */
  targetsOf(user: number): Map<string, number> {
    const nameOf = (target: number) =>
      this.#renamed.get(target) ?? (this.catalog.name(target) || `\0${this.#parts[target]?.body}`);
    return new Map(Array.from(this.catalog.referencesIn(user, this.#view), (target) => [nameOf(target), target]));
  }

  usesLocal(user: number): boolean {
    return this.catalog.referencesIn(user, this.#view).some((target) => this.isLocal(target));
  }

  /** Whether another release's reader might rewrite the body beyond what its hash sees through. */
  isBodyInDoubt(symbol: number): boolean {
    const isUnstable = (name: string) => isReserved(name) && !STABLE_INTRINSIC.test(name);
    return this.#parts[symbol].isBodyInDoubt || [...this.targetsOf(symbol).keys()].some(isUnstable);
  }
}

import { View } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../base/target.js';
import type { OpenLibrary } from '../core/open-library.js';
import { sectionIds, sectionSize } from '../formats/contents.js';
import { familiesOf } from './families.js';
import { infoOf } from './symbols.js';

export interface SectionInfo {
  readonly id: number;
  /** Which input it comes from, and so which programs may load it. */
  readonly role: 'main' | 'size32' | 'size64';
  readonly bytes: number;
  readonly definitions: number;
}

/** A builtin and what a compiler loads for it. */
export interface ClosureInfo {
  readonly name: string;
  readonly demangled?: string;
  readonly sections: number;
  readonly bytes: number;
  /** The builtins of its family, none of which loads more. */
  readonly overloads: number;
}

export interface Inspection {
  readonly kind: 'package' | 'package without an index' | 'bitcode';
  /** These three are null without an index. */
  readonly formatVersion: number | null;
  readonly id: string | null;
  readonly strategy: string | null;
  /** Of the file. The other sizes are those of bitcode, once inflated. */
  readonly bytes: number;
  /** Only if it is. */
  readonly compressed?: true;
  readonly producers: readonly string[];
  /** The view that the triple, layout, builtins, externals and closures belong to. */
  readonly pointerSize: PointerSize;
  readonly triple: string;
  readonly dataLayout: string;
  readonly builtins: number;
  /** The section that every program of the view loads. */
  readonly entrySection: number;
  readonly sections: readonly SectionInfo[];
  /** The names that the library uses and does not define. */
  readonly externals: readonly string[];
  /** At most one of each family. */
  readonly largestClosures: readonly ClosureInfo[];
}

const LARGEST_CLOSURES = 10;

/** @internal */
export function sectionInfo({ catalog, contents }: OpenLibrary, id: number): SectionInfo {
  const views = catalog.viewsOf(id);
  return {
    id,
    role: views === View.Both ? 'main' : views === View.Narrow ? 'size32' : 'size64',
    bytes: sectionSize(contents, id),
    definitions: catalog.definitionsIn(id).length,
  };
}

/** @internal */
export function inspect(library: OpenLibrary, pointerSize: PointerSize): Inspection {
  const { catalog, contents, facts } = library;
  const view = viewOf(pointerSize);
  const symbols = catalog.all(view);
  const closures = symbols
    .filter((symbol) => catalog.isBuiltin(symbol))
    .map((symbol) => {
      const ids = catalog.sectionsOf(symbol, view);
      return { symbol, sections: ids.length, bytes: ids.reduce((sum, id) => sum + sectionSize(contents, id), 0) };
    })
    .sort((a, b) => b.bytes - a.bytes);
  const { places } = familiesOf(catalog);
  const largest = new Map<number, (typeof closures)[number] & { overloads: number }>();
  for (const closure of closures) {
    const known = largest.get(places[closure.symbol]);
    if (known) known.overloads++;
    else largest.set(places[closure.symbol], { ...closure, overloads: 1 });
  }
  return {
    kind: contents.kind,
    formatVersion: contents.index?.version ?? null,
    id: contents.index?.id ?? null,
    strategy: facts.strategy ?? null,
    bytes: contents.file.size,
    ...(contents.index?.compression && { compressed: true }),
    producers: [...facts.producers],
    pointerSize,
    triple: facts.targets[pointerSize].triple,
    dataLayout: facts.targets[pointerSize].dataLayout,
    builtins: closures.length,
    entrySection: catalog.entrySection(view),
    sections: sectionIds(contents).map((id) => sectionInfo(library, id)),
    externals: symbols
      .filter((symbol) => !catalog.isDefined(symbol))
      .map((symbol) => catalog.name(symbol))
      .sort(),
    largestClosures: [...largest.values()].slice(0, LARGEST_CLOSURES).map(({ symbol, ...cost }) => {
      const { name, demangled } = infoOf(catalog, symbol);
      return { name, ...(demangled !== undefined && { demangled }), ...cost };
    }),
  };
}

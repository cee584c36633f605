import { NONE } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../base/target.js';
import { fileError } from '../base/diagnostics.js';
import { sourceOfBytes } from '../base/byte-source.js';
import { someOf } from '../base/names.js';
import { extractFrom } from '../link/extract.js';
import { Catalog } from '../core/catalog.js';
import { OpenLibrary } from '../core/open-library.js';
import { ScannedPackage } from '../core/scanned-package.js';
import { type Contents, readContents, readSection, sectionSize } from '../formats/contents.js';
import { packLibrary } from '../pack/pack.js';
import { writePackage } from '../pack/write-package.js';
import { headerStyle } from '../header/header.js';
import { estimatedMsOf } from '../strategy/load-cost.js';
import type { LoadCounts, Planner, SectionContent, Usage } from '../core/planner.js';
import type { Split } from '../strategy/built-in.js';
import type { Symbols } from '../core/symbols.js';
import type { Score } from './figures.js';
import { type Scored, ScoredSections } from './scored-sections.js';

/** Timing a program in LLVM takes a thousand times as long as estimating it. */
const MOST_TIMED = 200;
/** Builtins only stand in for programs, and a row for each of them would make a report of tens of megabytes. */
const MOST_LISTED_BUILTINS = 200;
export const ONE_SECTION = { strategy: 'sequential', split: { sectionSize: 2 ** 31 - 1 } } as const;

export function contentsOf({ pieces }: { readonly pieces: Iterable<Uint8Array> }): Contents {
  return readContents(sourceOfBytes('a split', Buffer.concat([...pieces])));
}

/** The programs to score by. Without `names`, each is one builtin. */
export interface Programs extends Usage {
  readonly names?: readonly string[];
}

function sampleOf(all: readonly number[], most: number): number[] {
  const stride = Math.ceil(all.length / most);
  return all.filter((program) => program % stride === 0);
}

const idsIn = (loads: readonly LoadCounts[]) => {
  const ids = new Set<number>();
  for (const { sections } of loads) for (const id of sections) ids.add(id);
  return [...ids];
};

/** Scores splits of one library on one set of programs. */
export class Trial {
  readonly all: readonly number[];
  readonly timed: ReadonlySet<number>;
  /** Those that get a row in the report. */
  readonly listed: readonly number[];
  readonly #needs = new WeakMap<Symbols, Map<number, Set<number>>>();

  constructor(
    private readonly planner: Planner,
    private readonly programs: Programs,
    private readonly pointerSize: PointerSize,
    isMeasured: boolean,
  ) {
    this.all = [...programs.calls.keys()];
    this.timed = new Set(isMeasured ? sampleOf(this.all, MOST_TIMED) : []);
    this.listed = programs.names ? this.all : sampleOf(this.all, MOST_LISTED_BUILTINS);
  }

  nameOf(program: number): string {
    return this.programs.names?.[program] ?? this.#namesOf(program)[0];
  }

  /** What a program needs, nearest first, as the symbols of the library or of a given package. */
  needsOf(program: number, symbols: Symbols): ReadonlySet<number> {
    const known = this.#needs.get(symbols) ?? new Map<number, Set<number>>();
    const made = known.get(program);
    if (made) return made;
    const view = viewOf(this.pointerSize);
    const needed = new Set(
      symbols instanceof Catalog
        ? this.#namesOf(program).map((name) => symbols.find(name, view))
        : this.programs.calls[program],
    );
    for (const user of needed) for (const used of symbols.referencesIn(user, view)) needed.add(used);
    this.#needs.set(symbols, known.set(program, needed));
    return needed;
  }

  /** Without `written`, it writes only the sections that the programs load, unless LLVM will need them. */
  scoreSplit(split: Split, written: Contents | undefined, programs = this.all, fold: number | null = null): Scored[] {
    const { planner } = this;
    const contents = written ?? (this.timed.size > 0 ? contentsOf(writePackage(planner, split)) : undefined);
    const calls = programs.map((program) => this.programs.calls[program]);
    const loads = planner.loads(split.plan, calls, viewOf(this.pointerSize));
    const ids = idsIn(loads);
    const source = contents ?? planner.sectionSizes(split.plan, ids);
    return this.#score(
      loads,
      programs,
      ids,
      planner.contentsOf(split.plan, ids),
      source,
      planner.library.symbols,
      fold,
    );
  }

  /** By the package's own dictionary, or by the edges between its sections. */
  scorePackage(library: OpenLibrary, closesOverSections: boolean): Scored[] {
    const { catalog } = library;
    const view = viewOf(this.pointerSize);
    const graph = closesOverSections ? catalog.sectionGraph(view) : undefined;
    const homes = new Map(
      catalog.all(view).map((symbol) => [catalog.isExported(symbol) && catalog.name(symbol), symbol]),
    );
    const missing = new Set<string>();
    const programs = this.all.map((program) => {
      const builtins = this.#namesOf(program);
      const sections = new Set([catalog.entrySection(view)]);
      for (const name of builtins) {
        const symbol = homes.get(name) ?? NONE;
        if (symbol === NONE) missing.add(name);
        else for (const id of graph ? [catalog.home(symbol)] : catalog.sectionsOf(symbol, view)) sections.add(id);
      }
      for (const id of graph ? sections : []) {
        for (const used of graph?.edges.subarray(graph.edgeOffsets[id], graph.edgeOffsets[id + 1]) ?? [])
          sections.add(used);
      }
      return { builtins, sections: Int32Array.from(sections) };
    });
    if (missing.size === 0) {
      const scanned = new ScannedPackage(library);
      const loads = scanned.loads(programs, view);
      const ids = idsIn(loads);
      return this.#score(loads, this.all, ids, scanned.contentsOf(ids), library.contents, catalog, null);
    }
    const cause = `it lacks builtins that the programs call, so it is not this library's package: ${someOf([...missing], ', ', 3)}`;
    throw fileError('unknown-builtin', library.name, cause);
  }

  /** @param source the package, or only the sizes of its sections */
  #score(
    loads: readonly LoadCounts[],
    programs: readonly number[],
    ids: readonly number[],
    held: readonly SectionContent[],
    source: Contents | ReadonlyMap<number, number>,
    symbols: Symbols,
    fold: number | null,
  ): Scored[] {
    const bitcode = new Map<number, Uint8Array>();
    const bitcodeOf = (id: number) =>
      bitcode.get(id) ?? (bitcode.set(id, readSection(source as Contents, id)).get(id) as Uint8Array);
    const sizeOf = (id: number) => ('get' in source ? (source.get(id) ?? 0) : sectionSize(source, id));
    const sections = ids.map((id, at) => ({ ...held[at], id, bytes: sizeOf(id) }));
    const from = new ScoredSections(sections, symbols, fold, bitcodeOf);
    return loads.map((load, at) => {
      const bytes = load.sections.reduce((sum, id) => sum + from.get(id).bytes, 0);
      return {
        score: this.#scoreOf(programs[at], load, bytes, () => Array.from(load.sections.toSorted(), bitcodeOf)),
        from,
      };
    });
  }

  /** @param contents any package of the library, to extract each timed program's builtins from */
  floors(contents: Contents): Score[] {
    const whole = new OpenLibrary(contents);
    return this.planner
      .loads(undefined, this.programs.calls, viewOf(this.pointerSize))
      .map((load, program) => this.#scoreOf(program, load, load.neededBytes, () => [this.#floorOf(whole, program)]));
  }

  #scoreOf(program: number, load: LoadCounts, bytes: number, sections: () => Uint8Array[]): Score {
    const [estimatedMs, weight] = [estimatedMsOf(load), this.programs.weights[program]];
    const timed = this.timed.has(program)
      ? { sections: sections(), builtins: this.#namesOf(program), estimatedMs, program, weight }
      : undefined;
    return { ...load, weight, estimatedMs, bytes, timed };
  }

  #namesOf(program: number): string[] {
    return Array.from(this.programs.calls[program], (symbol) => this.planner.library.symbols.name(symbol));
  }

  #floorOf(whole: OpenLibrary, program: number): Uint8Array {
    const { pointerSize } = this;
    const extract = (names: string[]) =>
      sourceOfBytes('floor', extractFrom(whole, { names, patterns: [], program: undefined, pointerSize }).bitcode);
    // As the size module of an empty library, all of it lies in the entry section.
    const files = { mains: [extract([])], [`size${pointerSize}`]: [extract(this.#namesOf(program))] };
    const packed = packLibrary(files, {
      ...ONE_SECTION,
      header: headerStyle('c'),
      workload: undefined,
      stripDebug: false,
      discardValueNames: false,
      writesHeader: false,
      describesPlan: false,
    });
    const { contents, catalog } = new OpenLibrary(contentsOf(packed));
    return readSection(contents, catalog.entrySection(viewOf(pointerSize)));
  }
}

import { NONE } from '../abi/symbols.js';
import { type PointerSize, viewOf } from '../base/target.js';
import { fileError } from '../base/diagnostics.js';
import { sourceOfBytes } from '../base/byte-source.js';
import { someOf } from '../base/names.js';
import { extractFrom } from '../link/extract.js';
import { OpenLibrary } from '../core/open-library.js';
import { ScannedPackage } from '../core/scanned-package.js';
import { type Contents, readContents, readSection } from '../formats/contents.js';
import { packLibrary } from '../pack/pack.js';
import { writePackage } from '../pack/write-package.js';
import { headerStyle } from '../header/header.js';
import { estimatedMsOf } from '../strategy/load-cost.js';
import type { Calls, LoadCounts, Planner } from '../core/planner.js';
import type { Split } from '../strategy/built-in.js';
import type { Score } from './figures.js';

/** Timing a program in LLVM takes a thousand times as long as estimating it. */
const MOST_TIMED = 200;
export const ONE_SECTION = { strategy: 'sequential', split: { sectionSize: 2 ** 31 - 1 } } as const;

export function contentsOf({ pieces }: { readonly pieces: Iterable<Uint8Array> }): Contents {
  return readContents(sourceOfBytes('a split', Buffer.concat([...pieces])));
}

/** Scores splits of one library on one set of programs. */
export class Trial {
  readonly all: readonly number[];
  readonly timed: ReadonlySet<number>;

  constructor(
    private readonly planner: Planner,
    private readonly calls: Calls,
    private readonly pointerSize: PointerSize,
    isMeasured: boolean,
  ) {
    this.all = [...calls.keys()];
    const stride = Math.ceil(calls.length / MOST_TIMED);
    this.timed = new Set(isMeasured ? this.all.filter((program) => program % stride === 0) : []);
  }

  loadsOf({ plan }: Split, programs = this.all): LoadCounts[] {
    const calls = programs.map((program) => this.calls[program]);
    return this.planner.loads(plan, calls, viewOf(this.pointerSize));
  }

  /** By the package's own dictionary, or by the edges between its sections. */
  loadsOfPackage(library: OpenLibrary, closesOverSections: boolean): LoadCounts[] {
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
    if (missing.size === 0) return new ScannedPackage(library).loads(programs, view);
    const cause = `it lacks builtins that the programs call, so it is not this library's package: ${someOf([...missing], ', ', 3)}`;
    throw fileError('unknown-builtin', library.name, cause);
  }

  score(contents: Contents, loads: readonly LoadCounts[], programs = this.all): Score[] {
    const loaded = [...new Set(loads.flatMap(({ sections }) => [...sections]))];
    const sizes = new Map(loaded.map((id) => [id, contents.section(id).size]));
    const bitcode = new Map<number, Uint8Array>();
    const bitcodeOf = (id: number) =>
      bitcode.get(id) ?? (bitcode.set(id, readSection(contents, id)).get(id) as Uint8Array);
    return loads.map((load, at) =>
      this.#scoreOf(programs[at], load, bytesOf(load, sizes), () => Array.from(load.sections.toSorted(), bitcodeOf)),
    );
  }

  /** Writes only the sections that the programs load, unless LLVM will need them. */
  scoreUnwritten(split: Split, programs: readonly number[]): Score[] {
    const loads = this.loadsOf(split, programs);
    if (this.timed.size > 0) return this.score(contentsOf(writePackage(this.planner, split)), loads, programs);
    const sizes = this.planner.sectionSizes(split.plan, new Set(loads.flatMap(({ sections }) => [...sections])));
    return loads.map((load, at) => this.#scoreOf(programs[at], load, bytesOf(load, sizes), () => []));
  }

  /** @param contents any package of the library, to extract each timed program's builtins from */
  floors(contents: Contents): Score[] {
    const whole = new OpenLibrary(contents);
    return this.planner
      .loads(undefined, this.calls, viewOf(this.pointerSize))
      .map((load, program) => this.#scoreOf(program, load, load.neededBytes, () => [this.#floorOf(whole, program)]));
  }

  #scoreOf(program: number, load: LoadCounts, bytes: number, sections: () => Uint8Array[]): Score {
    const estimatedMs = estimatedMsOf(load);
    const isTimed = this.timed.has(program);
    const timed = isTimed ? { sections: sections(), builtins: this.#namesOf(program), estimatedMs } : undefined;
    return { ...load, estimatedMs, bytes, timed };
  }

  #namesOf(program: number): string[] {
    return Array.from(this.calls[program], (symbol) => this.planner.library.symbols.name(symbol));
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

function bytesOf({ sections }: LoadCounts, sizes: ReadonlyMap<number, number>): number {
  return sections.reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
}

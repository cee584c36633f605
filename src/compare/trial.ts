import { GlobalKind } from '../abi/bitcode.js';
import { GraphTable } from '../abi/load-cost.js';
import { SymbolFlag, type View } from '../abi/symbols.js';
import { kindOfFlags, type PointerSize, viewOf } from '../core/catalog.js';
import { BifpackError } from '../base/diagnostics.js';
import { sourceOfBytes } from '../base/byte-source.js';
import { extractFrom } from '../link/extract.js';
import type { Measurer } from '../measure/measurer.js';
import { OpenLibrary, readContents } from '../library/open-library.js';
import { packLibrary } from '../pack/pack.js';
import { writePackage, type WrittenPackage } from '../pack/write-package.js';
import { headerStyle } from '../header/header.js';
import { type Load, readLoads } from '../strategy/load-cost.js';
import type { Calls, Planner, Split } from '../strategy/planner.js';
import type { Score } from './figures.js';

/** Timing a program in LLVM takes a thousand times as long as estimating it. */
const MOST_MEASURED = 200;
const MOST_SCORED_SYMBOLS = 10_000_000;

/** Each builtin of a view as a program of its own. */
export function eachBuiltinAlone(planner: Planner, view: View): Calls {
  const isBuiltin = (flags: number) =>
    flags & view &&
    flags & SymbolFlag.Defined &&
    !(flags & SymbolFlag.Local) &&
    kindOfFlags(flags) !== GlobalKind.Variable;
  const calls = Array.from(planner.library.table(GraphTable.Flags)).flatMap((flags, symbol) =>
    isBuiltin(flags) ? [[symbol]] : [],
  );
  if (calls.length === 0)
    throw new BifpackError('no-builtins', 'the library defines no builtin, so there is nothing to compare');
  return planner.affordable(calls, MOST_SCORED_SYMBOLS, view);
}

/** Scores splits of one library on one set of programs. */
export class Trial {
  readonly all: readonly number[];
  readonly measured: ReadonlySet<number>;

  constructor(
    private readonly planner: Planner,
    private readonly calls: Calls,
    private readonly pointerSize: PointerSize,
    private readonly measurer: Measurer | undefined,
  ) {
    this.all = [...calls.keys()];
    const stride = Math.ceil(calls.length / MOST_MEASURED);
    this.measured = new Set(measurer ? this.all.filter((program) => program % stride === 0) : []);
  }

  write({ label, placement }: Split): WrittenPackage {
    const { library, keepsValueNames } = this.planner;
    return writePackage(library, placement, { strategy: label, discardValueNames: !keepsValueNames });
  }

  loadsOf({ placement }: Split, programs: readonly number[]): Load[] {
    const { planner } = this;
    const { core } = planner.library;
    const rows = planner.rowsOf(programs.map((program) => this.calls[program]));
    return readLoads(core, core.wasm.loadsOf(placement, rows, viewOf(this.pointerSize), planner.closesOverSections));
  }

  /** Without a package, this writes only the sections that the programs load, unless LLVM must see them all. */
  score(split: Split, programs: readonly number[], loads: readonly Load[], given?: WrittenPackage): Score[] {
    const written = given ?? (this.measurer && this.write(split));
    const sizeOf = written ? (id: number) => written.extents[id].size : this.#sectionSizes(split);
    const timed = programs.flatMap((program, at) => (this.measured.has(program) ? [at] : []));
    const times = written
      ? this.#measure(
          written.pieces,
          timed.map((at) => programs[at]),
          timed.map((at) => [...loads[at].sections]),
        )
      : [];
    const timeAt = new Map(timed.map((at, place) => [at, times[place]]));
    return loads.map((load, at) => ({
      ...load,
      bytes: load.sections.reduce((sum, id) => sum + sizeOf(id), 0),
      measuredMs: timeAt.get(at),
    }));
  }

  /** @param unsplit any package of the library, to extract each timed program's builtins from */
  floors(unsplit: WrittenPackage): Score[] {
    const { core, graph } = this.planner.library;
    const loads = readLoads(core, core.wasm.floorsOf(graph, this.planner.rowsOf(this.calls), viewOf(this.pointerSize)));
    const whole =
      this.measurer && new OpenLibrary(readContents(sourceOfBytes('unsplit', Buffer.concat([...unsplit.pieces]))));
    return loads.map((load, program) => ({
      ...load,
      bytes: load.neededBytes,
      measuredMs: whole && this.measured.has(program) ? this.#measureFloor(whole, program) : undefined,
    }));
  }

  #namesOf(program: number): string[] {
    return this.calls[program].map((symbol) => this.planner.library.nameOf(symbol));
  }

  #measure(pieces: Iterable<Uint8Array>, programs: readonly number[], sections?: number[][]): number[] {
    const names = programs.map((program) => this.#namesOf(program));
    return this.measurer?.measure(Buffer.concat([...pieces]), this.pointerSize, names, sections) ?? [];
  }

  #measureFloor(whole: OpenLibrary, program: number): number {
    const { pointerSize } = this;
    const { bitcode } = extractFrom(whole, {
      names: this.#namesOf(program),
      patterns: [],
      program: undefined,
      pointerSize,
    });
    // As the size module of an empty library, all of it lies in the entry section, and the loader opens no other.
    const empty = extractFrom(whole, { names: [], patterns: [], program: undefined, pointerSize }).bitcode;
    const files = { mains: [sourceOfBytes('empty', empty)], [`size${pointerSize}`]: sourceOfBytes('floor', bitcode) };
    const { pieces } = packLibrary(files, {
      strategy: 'sequential',
      split: { sectionSize: 2 ** 31 - 1 },
      header: headerStyle(),
      workload: undefined,
      stripDebug: false,
      discardValueNames: false,
      writesHeader: false,
      describesPlan: false,
    });
    return this.#measure(pieces, [program])[0];
  }

  #sectionSizes({ placement }: Split): (id: number) => number {
    const { core } = this.planner.library;
    const packer = core.wasm.newPacker(placement, this.planner.keepsValueNames);
    const sizes: number[] = [];
    return (id) => (sizes[id] ??= core.wasm.sizeOfSection(packer, id));
  }
}

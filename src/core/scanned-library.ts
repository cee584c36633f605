import { Loader, NONE, View } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import { usageError } from '../base/diagnostics.js';
import { checkWidths } from '../base/target.js';
import { modulesOf } from '../formats/archive.js';
import { formatOf } from '../formats/bitcode-file.js';
import { readContents } from '../formats/contents.js';
import { type Facts, factsOf } from '../formats/facts.js';
import { Core } from './core.js';
import type { Handle } from './heap.js';
import { OpenLibrary, type ViewedModule } from './open-library.js';
import { Symbols } from './symbols.js';

export interface LibraryFiles {
  readonly mains: readonly ByteSource[];
  readonly size32?: readonly ByteSource[];
  readonly size64?: readonly ByteSource[];
}

/** By the time that its sections are written. */
const CORE_BYTES_PER_INPUT_BYTE = 3;
/** Main modules come first, and so win their names. */
const ORDER_OF_VIEWS = [View.Both, View.Narrow, View.Wide];

/** A package brings its own size modules. */
function modulesIn(files: readonly ByteSource[], views: View): ViewedModule[] {
  return files.flatMap((file) => {
    if (formatOf(file) !== 'a package') return modulesOf(file).map((bitcode) => ({ bitcode, views }));
    return new OpenLibrary(readContents(file)).modules().map((module) => ({ ...module, views: module.views & views }));
  });
}

/** A library's inputs, scanned once into a core of their own, for any number of strategies to split. */
export class ScannedLibrary {
  /** These three are for the planner alone. */
  readonly core = new Core({ reusesMemory: true });
  readonly graph: Handle<'Graph'>;
  readonly constraints: Handle<'Constraints'>;
  readonly facts: Facts;
  readonly inputBytes: number;
  readonly symbolCount: number;
  /** The names that two inputs define differently. */
  readonly clashes: readonly Readonly<Record<'name' | 'winner' | 'loser', string>>[];
  /** A function that is reached by something other than a call, if there is any. */
  readonly indirectlyReached: string | undefined;
  #tables: { symbols: Symbols; groups: Int32Array } | undefined;

  constructor({ mains, size32 = [], size64 = [] }: LibraryFiles, stripDebug: boolean, loader = Loader.Igc) {
    if (mains.length === 0) throw usageError('a library needs at least one main module');
    const { core } = this;
    const modules = [
      ...modulesIn(mains, View.Both),
      ...modulesIn(size32, View.Narrow),
      ...modulesIn(size64, View.Wide),
    ];
    this.inputBytes = modules.reduce((sum, { bitcode }) => sum + bitcode.size, 0);
    core.expect(this.inputBytes * CORE_BYTES_PER_INPUT_BYTE);
    const inputs = ORDER_OF_VIEWS.flatMap((views) => modules.filter((module) => module.views === views)).map(
      (module) => {
        return { ...module, source: core.scan(module.bitcode, { stripDebug, dropsMarks: true }) };
      },
    );
    const [sources, views] = [inputs.map(({ source }) => source), inputs.map(({ views }) => views)];
    checkWidths(sources.filter((_, at) => views[at] === View.Both).map((source) => core.factsOf(source)));
    this.graph = core.keep(core.call.graphOf(sources, views, true));
    core.collect();
    const { constraints, symbolCount, clashes, indirectlyReached } = core.call.constrain(this.graph, loader);
    const fileOf = (input: number) => inputs[input].bitcode.name;
    this.constraints = core.keep(constraints);
    this.facts = factsOf(sources.map(core.call.factsOf), views);
    this.symbolCount = symbolCount;
    this.clashes = clashes.map(({ name, winner, loser }) => ({ name, winner: fileOf(winner), loser: fileOf(loser) }));
    this.indirectlyReached = indirectlyReached === NONE ? undefined : this.#nameOf(indirectlyReached);
  }

  get symbols(): Symbols {
    return this.#readTables().symbols;
  }

  /** By symbol: the first of those that must share its section. */
  get groups(): Int32Array {
    return this.#readTables().groups;
  }

  /** For each name, its definition in the view or NONE. */
  find(names: readonly string[], view: View): Int32Array {
    return this.core.call.findDefinitions(this.graph, names, view);
  }

  /** Ends the use of the library, and of all that was planned or written from it. */
  close(): void {
    this.core.giveUpMemory();
  }

  readonly #nameOf = (symbol: number) => this.core.call.symbolName(this.graph, symbol);

  #readTables() {
    if (this.#tables) return this.#tables;
    const tables = this.core.call.tablesOf(this.graph);
    return (this.#tables = { symbols: new Symbols(tables, this.#nameOf), groups: tables.groups });
  }
}

import { Loader, NONE, View } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import { usageError } from '../base/diagnostics.js';
import { modulesOf } from '../formats/archive.js';
import { type Facts, factsOf } from '../formats/facts.js';
import { Core } from './core.js';
import type { Handle } from './heap.js';
import { Symbols } from './symbols.js';

export interface LibraryFiles {
  readonly mains: readonly ByteSource[];
  readonly size32?: readonly ByteSource[];
  readonly size64?: readonly ByteSource[];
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

  constructor({ mains, size32 = [], size64 = [] }: LibraryFiles, stripsDebug: boolean, loader = Loader.Igc) {
    if (mains.length === 0) throw usageError('a library needs at least one main module');
    const { core } = this;
    const scan = (files: readonly ByteSource[], views: View) =>
      files
        .flatMap((file) => modulesOf(file))
        .map((bitcode) => {
          return { bitcode, views, source: core.scan(bitcode, { stripsDebug, dropsMarks: true }) };
        });
    const inputs = [...scan(mains, View.Both), ...scan(size32, View.Narrow), ...scan(size64, View.Wide)];
    const [sources, views] = [inputs.map(({ source }) => source), inputs.map(({ views }) => views)];
    this.graph = core.keep(core.call.graphOf(sources, views, true));
    core.collect();
    const { constraints, symbolCount, clashes, indirectlyReached } = core.call.constrain(this.graph, loader);
    const fileOf = (input: number) => inputs[input].bitcode.name;
    this.constraints = core.keep(constraints);
    this.facts = factsOf(sources.map(core.call.factsOf), views);
    this.inputBytes = inputs.reduce((sum, { bitcode }) => sum + bitcode.size, 0);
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

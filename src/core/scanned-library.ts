import type { GraphTable } from '../abi/load-cost.js';
import { NONE, View } from '../abi/symbols.js';
import type { Core } from './core.js';
import type { Constraints, Graph, Source } from './exports.js';
import { type Diagnostic, usageError } from '../base/diagnostics.js';
import { modulesOf } from '../formats/archive.js';
import type { ByteSource } from '../base/byte-source.js';
import { printable } from '../base/names.js';
import type { Facts, Target } from '../formats/index-file.js';

export interface LibraryFiles {
  readonly mains: readonly ByteSource[];
  readonly size32?: ByteSource | undefined;
  readonly size64?: ByteSource | undefined;
}

export interface ViewedSource {
  readonly source: Source;
  readonly views: View;
}

export function targetOf(core: Core, source: Source): Target {
  return { triple: core.text(core.wasm.tripleOf(source)), dataLayout: core.text(core.wasm.dataLayoutOf(source)) };
}

export function factsOf(core: Core, modules: readonly ViewedSource[]): Facts {
  const [narrow, wide] = [View.Narrow, View.Wide].map((view) => modules.find(({ views }) => views === view));
  return {
    producers: [...new Set(modules.map(({ source }) => core.text(core.wasm.producerOf(source))))],
    targets: { 32: targetOf(core, (narrow ?? modules[0]).source), 64: targetOf(core, (wide ?? modules[0]).source) },
    hasSizeModule: { 32: narrow !== undefined, 64: wide !== undefined },
  };
}

export function graphOf(core: Core, modules: readonly ViewedSource[]): Graph {
  const inputs = core.wasm.newInputs();
  for (const { source, views } of modules) core.wasm.addInput(inputs, source, views);
  return core.wasm.buildGraph(inputs);
}

/** A library's inputs, scanned once into a core of their own, for any number of strategies to split. */
export class ScannedLibrary {
  readonly graph: Graph;
  readonly constraints: Constraints;
  readonly facts: Facts;
  readonly inputBytes: number = 0;
  readonly #names: string[] = [];

  constructor(
    readonly core: Core,
    { mains, size32, size64 }: LibraryFiles,
    stripsDebug: boolean,
  ) {
    if (mains.length === 0) throw usageError('a library needs at least one main module');
    const modules: ViewedSource[] = [];
    const files = [
      ...mains.map((main) => [main, View.Both] as const),
      [size32, View.Narrow],
      [size64, View.Wide],
    ] as const;
    for (const [file, views] of files) {
      for (const bitcode of file ? modulesOf(file) : []) {
        modules.push({ source: core.scan(bitcode, { stripsDebug, dropsMarks: true }), views });
        this.#names.push(bitcode.name);
        this.inputBytes += bitcode.size;
      }
    }
    this.graph = core.keep(graphOf(core, modules));
    core.collect();
    this.constraints = core.keep(core.wasm.constrain(this.graph));
    this.facts = factsOf(core, modules);
  }

  get symbolCount(): number {
    return this.core.wasm.symbolCount(this.graph);
  }

  table(table: GraphTable): Int32Array {
    return this.core.ints(this.core.wasm.graphTable(this.graph, table));
  }

  nameOf(symbol: number): string {
    return this.core.text(this.core.wasm.symbolName(this.graph, symbol));
  }

  clashWarnings(): Diagnostic[] {
    const clashes = this.core.ints(this.core.wasm.clashesOf(this.graph));
    return Array.from({ length: clashes.length / 3 }, (_, at) => {
      const symbol = this.nameOf(clashes[3 * at]);
      const [winner, file] = [this.#names[clashes[3 * at + 1]], this.#names[clashes[3 * at + 2]]];
      const message = `${winner} and ${file} define ${printable(symbol)} differently; the first is used`;
      return { code: 'duplicate-definition', message, file, symbol };
    });
  }

  igcLoaderWarnings(): Diagnostic[] {
    const reached = this.core.wasm.indirectlyReached(this.constraints);
    if (reached === NONE) return [];
    const symbol = this.nameOf(reached);
    const message =
      `some functions, such as ${printable(symbol)}, are reached through an alias, an address or a constructor list; ` +
      "IGC's loader follows only direct calls, and aborts or leaves them undefined. bifpack's loader and linker follow all";
    return [{ code: 'indirect-reference', message, symbol }];
  }
}

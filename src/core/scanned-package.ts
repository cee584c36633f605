import { Count } from '../abi/load-cost.js';
import type { View } from '../abi/symbols.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import { checkedSection, sectionIds } from '../formats/contents.js';
import { Core } from './core.js';
import type { Handle } from './heap.js';
import type { OpenLibrary } from './open-library.js';
import { type LoadCounts, loadsIn, type SectionContent } from './planner.js';

/** A finished package of any tool, with every section scanned, to count what programs load from it. */
export class ScannedPackage {
  readonly #core = new Core();
  readonly #graph: Handle<'Graph'>;
  /** By section, and then by `Count`. */
  readonly #counts: Int32Array;

  constructor(private readonly library: OpenLibrary) {
    const { contents, catalog } = library;
    const ids = sectionIds(contents);
    const sources = ids.map((id) => this.#core.scan(bitcodeOf(checkedSection(contents, id)), { dropsMarks: true }));
    const views = ids.map((id) => catalog.viewsOf(id));
    this.#graph = this.#core.keep(this.#core.call.graphOf(sources, views, false));
    this.#counts = this.#core.call.countsOfInputs(this.#graph);
  }

  contentsOf(sections: readonly number[]): SectionContent[] {
    return sections.map((id) => ({
      definitions: this.library.catalog.definitionsIn(id).sort(),
      counts: this.#counts.subarray(id * Count.Length, (id + 1) * Count.Length),
    }));
  }

  /** @param programs for each, the builtins that it calls, which the package must define, and the sections it loads */
  loads(programs: readonly { builtins: readonly string[]; sections: Int32Array }[], view: View): LoadCounts[] {
    const { call } = this.#core;
    const { catalog } = this.library;
    const definitionCounts = sectionIds(this.library.contents).map((id) => catalog.definitionsIn(id).length);
    const calls = programs.map(({ builtins }) => call.findDefinitions(this.#graph, builtins, view));
    return loadsIn(call.loadsOf(this.#graph, undefined, calls, view, false)).map(({ counts, neededBytes }, program) => {
      const { sections } = programs[program];
      const sumOf = (valueOf: (id: number) => number) => sections.reduce((sum, id) => sum + valueOf(id), 0);
      return {
        counts: counts.map((needed, at) =>
          at < Count.Bodies ? sumOf((id) => this.#counts[id * Count.Length + at]) : needed,
        ),
        sections,
        definitions: sumOf((id) => definitionCounts[id]),
        neededBytes,
      };
    });
  }
}

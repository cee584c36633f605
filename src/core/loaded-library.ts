import { View } from '../abi/symbols.js';
import { type ByteSource, read } from '../base/byte-source.js';
import { pointerWidthOf } from '../base/target.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import { checkedSection, type Contents, sectionIds } from '../formats/contents.js';
import { type Facts, factsOf, idOf } from '../formats/index-file.js';
import { Catalog } from './catalog.js';
import type { Core, Source } from './core.js';
import type { Handle } from './heap.js';

/** IGC's packages do not say which view a section serves, but they end with the 32-bit ones and then the 64-bit ones. */
function guessViews(widths: readonly (number | undefined)[]): View[] {
  const wideStart = widths.lastIndexOf(32) + 1;
  const narrowStart = widths.slice(0, wideStart).findLastIndex((width) => width !== 32) + 1;
  if (narrowStart === 0 || wideStart === widths.length) return widths.map(() => View.Both);
  return widths.map((_, id) => (id < narrowStart ? View.Both : id < wideStart ? View.Narrow : View.Wide));
}

/** A library inside one core. With an index, a section is read only when something needs it. */
export class LoadedLibrary {
  readonly catalog: Catalog;
  readonly facts: Facts;
  readonly handle: Handle<'Library'>;
  readonly #id: number;

  constructor(
    readonly core: Core,
    contents: Contents,
    private readonly stripsDebug: boolean,
  ) {
    const { file, sectionCount, index, kind } = contents;
    this.#id = core.addLibrary(file.name, (id) => this.#scan(checkedSection(contents, id)));
    const sources = index ? [] : sectionIds(contents).map((id) => this.#scan(contents.section(id)));
    const modules = sources.map((source) => core.factsOf(source));
    const views = kind === 'bitcode' ? modules.map(() => View.Both) : guessViews(modules.map(pointerWidthOf));
    const catalog = index
      ? core.call.loadCatalog(index.catalog.tables, index.catalog.text, this.#id, sectionCount)
      : core.call.catalogOfModules(sources, views, kind !== 'bitcode');
    this.facts = index?.facts ?? factsOf(modules, views);
    this.catalog = new Catalog(core, () => catalog, index?.catalog);
    const identity = index?.id ?? idOf([read(file)]);
    this.handle = core.keep(core.call.newLibrary(catalog, this.#id, identity, sources));
  }

  release(): void {
    this.core.release(this.handle);
    this.core.removeLibrary(this.#id);
  }

  #scan(section: ByteSource): Source {
    return this.core.scan(bitcodeOf(section), { stripsDebug: this.stripsDebug, dropsMarks: true });
  }
}

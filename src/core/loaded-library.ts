import { View } from '../abi/symbols.js';
import { type ByteSource, read } from '../base/byte-source.js';
import { checkWidths, type PointerSize, pointerSizeOf } from '../base/target.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import { checkedSection, type Contents, sectionIds } from '../formats/contents.js';
import { type Facts, factsOf } from '../formats/facts.js';
import { idOf, type PagedTables } from '../formats/package-index.js';
import { Catalog } from './catalog.js';
import type { Core, Source } from './core.js';
import type { Handle } from './heap.js';

/** IGC's packages do not say which view a section serves, but they end with the 32-bit ones and then the 64-bit ones. */
function guessViews(widths: readonly PointerSize[]): View[] {
  const wideStart = widths.lastIndexOf(32) + 1;
  if (wideStart === 0 || wideStart === widths.length) return widths.map(() => View.Both);
  // Where the main module is 32-bit too, only the last such section is known to be the size module's.
  const narrowStart = widths.slice(0, wideStart).lastIndexOf(64) + 1 || wideStart - 1;
  return widths.map((_, id) => (id < narrowStart ? View.Both : id < wideStart ? View.Narrow : View.Wide));
}

/** A library inside one core. With an index, a section or a page is read only when something needs it. */
export class LoadedLibrary {
  readonly facts: Facts;
  readonly handle: Handle<'Library'>;
  readonly #id: number;
  readonly #paged: Handle<'PagedCatalog'>;
  #catalog: Catalog | undefined;

  constructor(
    readonly core: Core,
    private readonly contents: Contents,
    private readonly stripDebug: boolean,
  ) {
    const { file, sectionCount, index, kind } = contents;
    const stored = index?.catalog;
    this.#id = core.addLibrary(file.name, {
      section: (id) => this.#scan(checkedSection(contents, id)),
      page: (part, page) => (stored as PagedTables).page(part, page),
    });
    const sources = index ? [] : sectionIds(contents).map((id) => this.#scan(contents.section(id)));
    const modules = sources.map((source) => core.factsOf(source));
    if (kind === 'bitcode') checkWidths(modules);
    const views = kind === 'bitcode' ? modules.map(() => View.Both) : guessViews(modules.map(pointerSizeOf));
    if (stored && 'page' in stored) this.#paged = core.call.openPages(stored.lengths, this.#id, sectionCount);
    else {
      const catalog = stored
        ? core.call.loadCatalog(stored.tables, stored.text, this.#id, sectionCount)
        : core.call.catalogOfModules(sources, views, kind !== 'bitcode');
      this.#paged = core.call.withAllPages(catalog, this.#id);
    }
    this.facts = index?.facts ?? factsOf(modules, views);
    const identity = index?.id ?? idOf([read(file)]);
    this.handle = core.keep(core.call.newLibrary(this.#paged, this.#id, identity, sources));
  }

  /** Reads and checks all of the index, which a link does not. */
  get catalog(): Catalog {
    if (this.#catalog) return this.#catalog;
    const stored = this.contents.index?.catalog;
    const load = () => this.core.call.wholeCatalog(this.#paged);
    const whole = stored && 'page' in stored ? stored.inOneRead(load) : load();
    return (this.#catalog = new Catalog(this.core, () => whole));
  }

  release(): void {
    this.core.release(this.handle);
    this.core.removeLibrary(this.#id);
  }

  #scan(section: ByteSource): Source {
    return this.core.scan(bitcodeOf(section), { stripDebug: this.stripDebug, dropsMarks: true });
  }
}

import { View } from '../abi/symbols.js';
import { type ByteSource, sourceOfBytes } from '../base/byte-source.js';
import { BifpackError } from '../base/diagnostics.js';
import { type Contents, sectionSize } from '../formats/contents.js';
import type { Facts } from '../formats/facts.js';
import type { Catalog } from './catalog.js';
import { Core } from './core.js';
import type { DefinitionParts, IndexFault } from './exports.generated.js';
import { LoadedLibrary } from './loaded-library.js';

export type { DefinitionParts };

/** An audit keeps no section, and fresh pages for each would be half of its time. */
const AUDITS_PER_COLLECTION = 64;
const LARGE_SECTION_BYTES = 1 << 18;

export interface ViewedModule {
  readonly bitcode: ByteSource;
  readonly views: View;
}

/** A library opened for questions and links. It has a core of its own, and can be a guest in other libraries' cores. */
export class OpenLibrary {
  readonly name: string;
  #contents: Contents | undefined;
  /** By the library whose core it is in: this one, or another that it was linked with. */
  readonly #loaded = new Map<OpenLibrary, LoadedLibrary>();
  readonly #guests = new Set<OpenLibrary>();

  constructor(
    contents: Contents,
    private readonly stripDebug = false,
  ) {
    this.name = contents.file.name;
    this.#contents = contents;
  }

  get contents(): Contents {
    if (!this.#contents) throw new BifpackError('closed', `${this.name} has been closed`, { file: this.name });
    return this.#contents;
  }

  /** Reads the whole index and refuses a damaged one, or without an index, a damaged section. */
  get catalog(): Catalog {
    return this.loadInto(this).catalog;
  }

  get facts(): Facts {
    return this.loadInto(this).facts;
  }

  /** Holds a section against the catalog. */
  audit(section: number): IndexFault[] {
    const loaded = this.loadInto(this);
    const isLarge = sectionSize(this.contents, section) > LARGE_SECTION_BYTES;
    if (isLarge || section % AUDITS_PER_COLLECTION === 0) loaded.core.collect();
    return loaded.core.call.audit(loaded.handle, section);
  }

  /**
   * Hashes of each definition's parts that do not depend on how it was packed.
   * @param renamed the names that some symbols go by wherever a definition refers to them
   * @param spansReleases whether what LLVM rewrites when it reads an older module should hash as its result does
   */
  partsOf(symbols: readonly number[], renamed: ReadonlyMap<number, string>, spansReleases: boolean): DefinitionParts[] {
    const { core, handle } = this.loadInto(this);
    return core.use(() =>
      core.call.partsOf(handle, symbols, [...renamed.keys()], [...renamed.values()], spansReleases),
    );
  }

  /** The library as whole modules again, with the names and linkage that its inputs had. */
  modules(): ViewedModule[] {
    const { core, handle, facts } = this.loadInto(this);
    const sizedViews = (facts.hasSizeModule[32] ? View.Narrow : 0) | (facts.hasSizeModule[64] ? View.Wide : 0);
    return core.use(() => {
      const { joiner, views } = core.call.startJoining(handle, sizedViews);
      return Array.from(views, (served: View, at) => {
        return { bitcode: sourceOfBytes(this.name, core.call.writeJoined(joiner, at)), views: served };
      });
    });
  }

  /** For this folder alone. */
  loadInto(host: OpenLibrary): LoadedLibrary {
    const known = this.#loaded.get(host);
    if (known) return known;
    const { contents, stripDebug } = this;
    const loaded = new LoadedLibrary(host === this ? new Core() : host.loadInto(host).core, contents, stripDebug);
    this.#loaded.set(host, loaded);
    host.#guests.add(this);
    return loaded;
  }

  close(): void {
    for (const guest of this.#guests) guest.#loaded.delete(this);
    for (const [host, loaded] of this.#loaded) {
      loaded.release();
      host.#guests.delete(this);
    }
    this.#guests.clear();
    this.#loaded.clear();
    this.#contents = undefined;
  }
}

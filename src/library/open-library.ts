import { SectionFlag, Table } from '../abi/symbols.js';
import { Core } from '../core/core.js';
import { IndexTables } from '../core/catalog.js';
import { BifpackError } from '../base/diagnostics.js';
import { modulesOf } from '../formats/archive.js';
import { type ByteSource, read, slice } from '../base/byte-source.js';
import { formatOf } from '../formats/bitcode-file.js';
import { readTable } from '../formats/container.js';
import { idOf, readIndex } from '../formats/index-file.js';
import { type Contents, Residence } from './contents.js';

/** Each use leaves a little garbage, and a collection costs as much as all that is loaded. */
const USES_PER_COLLECTION = 16;

export function readContents(file: ByteSource): Contents {
  if (formatOf(file) !== 'a package') {
    const modules = modulesOf(file);
    return { file, kind: 'bitcode', sectionCount: modules.length, section: (id) => modules[id], index: undefined };
  }
  const extents = readTable(file);
  const last = extents[extents.length - 1];
  const index = readIndex(file, last.offset + last.size, extents.length);
  const section = (id: number) => slice(file, extents[id].offset, extents[id].size, `${file.name}(section ${id})`);
  return { file, kind: index ? 'package' : 'package without an index', sectionCount: extents.length, section, index };
}

/** A library opened for questions and links. It has a core of its own, and can be a guest in other libraries' cores. */
export class OpenLibrary {
  readonly name: string;
  #contents: Contents | undefined;
  #home: Residence | undefined;
  #tables: IndexTables | undefined;
  #guests = new Map<OpenLibrary, Residence>();
  #hosts = new Set<OpenLibrary>();
  #uses = 0;

  constructor(
    contents: Contents,
    private readonly stripsDebug = false,
  ) {
    this.name = contents.file.name;
    this.#contents = contents;
  }

  get contents(): Contents {
    if (!this.#contents) throw new BifpackError('closed', `${this.name} has been closed`, { file: this.name });
    return this.#contents;
  }

  get home(): Residence {
    return (this.#home ??= this.#settleIn(new Core()));
  }

  get tables(): IndexTables {
    // Settling is what checks a stored index.
    const { core, catalog } = this.home;
    return (this.#tables ??= this.contents.index?.tables ?? IndexTables.read(core, catalog));
  }

  /** Runs work in this library's core. No handle may outlive it. */
  use<T>(work: (core: Core) => T): T {
    const { core } = this.home;
    if (++this.#uses % USES_PER_COLLECTION === 0) core.collect();
    return core.guard(() => work(core));
  }

  /** Another library, or this one, inside this one's core. */
  host(guest: OpenLibrary): Residence {
    if (guest === this) return this.home;
    const residence = this.#guests.get(guest) ?? guest.#settleIn(this.home.core);
    this.#guests.set(guest, residence);
    guest.#hosts.add(this);
    return residence;
  }

  close(): void {
    for (const host of this.#hosts) {
      const residence = host.#guests.get(this);
      residence?.core.release(residence.library);
      host.#guests.delete(this);
    }
    for (const guest of this.#guests.keys()) guest.#hosts.delete(this);
    this.#hosts.clear();
    this.#guests.clear();
    this.#contents = this.#home = this.#tables = undefined;
  }

  #settleIn(core: Core): Residence {
    const { contents } = this;
    const residence = core.guard(() => new Residence(core, contents, this.stripsDebug));
    const tableOf = (table: Table) => core.ints(core.wasm.catalogTable(residence.catalog, table));
    const givesUnasked = () =>
      tableOf(Table.Roots).length > 0 || tableOf(Table.SectionFlags).some((flags) => flags & SectionFlag.HasAssembly);
    const id = contents.index?.id ?? (givesUnasked() ? idOf([read(contents.file)]) : '');
    core.setBytes(core.wasm.libraryIdentity(residence.library), Buffer.from(id));
    return residence;
  }
}

import { crc32 } from 'node:zlib';
import { View } from '../abi/symbols.js';
import type { Core } from '../core/core.js';
import type { Catalog, Library, Source } from '../core/exports.js';
import { fileError } from '../base/diagnostics.js';
import { type ByteSource, read, sourceOfBytes } from '../base/byte-source.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import { pointerWidthOf } from '../base/target.js';
import type { Facts, Index } from '../formats/index-file.js';
import { factsOf, graphOf, targetOf } from '../core/scanned-library.js';

/** A package, an archive or a lone module, as sections. */
export interface Contents {
  readonly file: ByteSource;
  readonly kind: 'package' | 'package without an index' | 'bitcode';
  readonly sectionCount: number;
  section(id: number): ByteSource;
  readonly index: Index | undefined;
}

export function sectionIds({ sectionCount }: Contents): number[] {
  return Array.from({ length: sectionCount }, (_, id) => id);
}

export function hasSection({ sectionCount }: Contents, id: number): boolean {
  return Number.isInteger(id) && id >= 0 && id < sectionCount;
}

export function readSection({ section, index }: Contents, id: number): Buffer {
  const bytes = read(section(id));
  if (index && crc32(bytes) !== index.checksums[id]) {
    throw fileError('damaged-package', section(id).name, 'the section fails its checksum');
  }
  return bytes;
}

/** IGC's packages do not say which view a section serves, but they end with the 32-bit ones and then the 64-bit ones. */
function guessViews(widths: readonly (number | undefined)[]): View[] {
  const wideStart = widths.lastIndexOf(32) + 1;
  const narrowStart = widths.slice(0, wideStart).findLastIndex((width) => width !== 32) + 1;
  if (narrowStart === 0 || wideStart === widths.length) return widths.map(() => View.Both);
  return widths.map((_, id) => (id < narrowStart ? View.Both : id < wideStart ? View.Narrow : View.Wide));
}

/** A library inside one core. With an index, a section is read only when something needs it. */
export class Residence {
  readonly catalog: Catalog;
  readonly library: Library;
  readonly facts: Facts;
  readonly #loaded = new Set<number>();

  constructor(
    readonly core: Core,
    private readonly contents: Contents,
    private readonly stripsDebug = false,
  ) {
    const { file, sectionCount, index, kind } = contents;
    if (index) {
      this.facts = index.facts;
      this.catalog = index.tables.load(core, file.name, sectionCount);
      this.library = core.keep(core.wasm.newLibrary(this.catalog));
      return;
    }
    const sources = sectionIds(contents).map((id) => this.#scan(contents.section(id)));
    const widths = sources.map((source) => pointerWidthOf(targetOf(core, source)));
    const views = kind === 'bitcode' ? undefined : guessViews(widths);
    const modules = sources.map((source, id) => ({ source, views: views?.[id] ?? View.Both }));
    if (kind !== 'bitcode') for (const source of sources) core.wasm.restoreMarkedOf(source);
    this.facts = factsOf(core, modules);
    this.catalog = core.wasm.catalogOf(graphOf(core, modules));
    this.library = core.keep(core.wasm.newLibrary(this.catalog));
    sources.forEach((source, id) => this.#add(id, source));
  }

  load(id: number): void {
    if (this.#loaded.has(id)) return;
    this.#add(id, this.#scan(sourceOfBytes(this.contents.section(id).name, readSection(this.contents, id))));
  }

  #scan(section: ByteSource): Source {
    return this.core.scan(bitcodeOf(section), { stripsDebug: this.stripsDebug, dropsMarks: true });
  }

  #add(id: number, source: Source): void {
    this.core.wasm.loadSection(this.library, id, source);
    this.#loaded.add(id);
  }
}

import { type ByteSource, read, slice, sourceOfBytes } from '../base/byte-source.js';
import { fileError, usageError } from '../base/diagnostics.js';
import { step } from '../base/steps.js';
import { shown } from '../base/options.js';
import { modulesOf } from './archive.js';
import { formatOf } from './bitcode-file.js';
import { readTable } from './container.js';
import { crc32, inflate } from './deflate.js';
import { readIndex } from './index-file.js';
import type { Index } from './package-index.js';

/** A package, an archive or a lone module, as sections. */
export interface Contents {
  readonly file: ByteSource;
  readonly kind: 'package' | 'package without an index' | 'bitcode';
  readonly sectionCount: number;
  /** As it is stored, which may be deflated. */
  section(id: number): ByteSource;
  readonly index: Index | undefined;
}

export function readContents(file: ByteSource): Contents {
  if (formatOf(file) !== 'a package') {
    const modules = modulesOf(file);
    return { file, kind: 'bitcode', sectionCount: modules.length, section: (id) => modules[id], index: undefined };
  }
  const extents = readTable(file);
  const index = readIndex(file, extents);
  const section = (id: number) => slice(file, extents[id].offset, extents[id].size, `${file.name}(section ${id})`);
  return { file, kind: index ? 'package' : 'package without an index', sectionCount: extents.length, section, index };
}

/** Whether two files hold the same library. */
export function areSame(first: Contents, second: Contents): boolean {
  if (first.index || second.index) return first.index?.id === second.index?.id;
  return first === second || (first.file.size === second.file.size && read(first.file).equals(read(second.file)));
}

export function sectionIds({ sectionCount }: Contents): number[] {
  return Array.from({ length: sectionCount }, (_, id) => id);
}

export function checkSection({ file, sectionCount }: Contents, id: number): void {
  if (typeof id !== 'number') throw usageError(`a section's id is ${shown(id)}; it must be a number`);
  if (Number.isInteger(id) && id >= 0 && id < sectionCount) return;
  throw fileError('unknown-section', file.name, `there is no section ${id}; the last is ${sectionCount - 1}`);
}

/** The size of a section's bitcode. */
export function sectionSize({ section, index }: Contents, id: number): number {
  return index?.compression?.sizes[id] ?? section(id).size;
}

export function readSection({ section, index }: Contents, id: number): Buffer {
  const damaged = (cause: string) => fileError('damaged-package', section(id).name, `the section ${cause}`);
  const stored = step(() => read(section(id)));
  if (index && crc32(stored) !== index.checksums[id]) throw damaged('fails its checksum');
  if (!index?.compression) return stored;
  const bytes = inflate(stored, index.compression.sizes[id], index.compression.preset);
  if (!bytes) throw damaged('cannot be inflated');
  return bytes;
}

export function checkedSection(contents: Contents, id: number): ByteSource {
  return sourceOfBytes(contents.section(id).name, readSection(contents, id));
}

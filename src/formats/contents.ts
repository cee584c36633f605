import { crc32 } from 'node:zlib';
import { type ByteSource, read, slice, sourceOfBytes } from '../base/byte-source.js';
import { fileError, usageError } from '../base/diagnostics.js';
import { shown } from '../base/options.js';
import { modulesOf } from './archive.js';
import { formatOf } from './bitcode-file.js';
import { readTable } from './container.js';
import { type Index, readIndex } from './index-file.js';

/** A package, an archive or a lone module, as sections. */
export interface Contents {
  readonly file: ByteSource;
  readonly kind: 'package' | 'package without an index' | 'bitcode';
  readonly sectionCount: number;
  section(id: number): ByteSource;
  readonly index: Index | undefined;
}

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

export function readSection({ section, index }: Contents, id: number): Buffer {
  const bytes = read(section(id));
  if (index && crc32(bytes) !== index.checksums[id]) {
    throw fileError('damaged-package', section(id).name, 'the section fails its checksum');
  }
  return bytes;
}

export function checkedSection(contents: Contents, id: number): ByteSource {
  return sourceOfBytes(contents.section(id).name, readSection(contents, id));
}

// What an index holds, in any format.
import { IndexFrame } from '../abi/symbols.js';
import type { IndexPart } from '../abi/symbols.js';
import { type BifpackError, fileError } from '../base/diagnostics.js';
import type { Extent } from './container.js';
import type { Facts } from './facts.js';

/** A catalog's tables, in the order of `Table`, and its names. */
export interface StoredCatalog {
  readonly tables: readonly Int32Array[];
  readonly text: Buffer;
}

/** A catalog as the core has cut it into pages. */
export interface CatalogPages {
  /** Of each table, and then of the names. */
  readonly lengths: Int32Array;
  /** By `IndexPart`. */
  readonly parts: readonly (readonly Uint8Array[])[];
}

/** Those pages in a file. */
export interface PagedTables extends Pick<CatalogPages, 'lengths'> {
  page(part: IndexPart, page: number): Uint8Array;
  /** For work that asks for most pages. */
  inOneRead<T>(work: () => T): T;
}

export interface Compression {
  /** The preset dictionary of every deflated section and page. */
  readonly preset: Uint8Array;
  /** Of each section, once inflated. */
  readonly sizes: Uint32Array;
}

export interface Index {
  readonly version: number;
  /** Sixteen hexadecimal digits that change whenever anything in the package does. */
  readonly id: string;
  readonly facts: Facts;
  /** Of each section, as it is stored. */
  readonly checksums: Uint32Array;
  readonly compression?: (Compression & { readonly presetExtent: Extent }) | undefined;
  readonly catalog: StoredCatalog | PagedTables;
  /** Holds what nothing else reads against its checksums. */
  checkOptionalParts(): void;
  /** The id that its bytes should have. Unlike their checksums, it tells when pages have changed places. */
  computeId(): string;
}

export function damagedIndex(file: { readonly name: string }, cause: string): BifpackError {
  return fileError('damaged-package', file.name, `the package's index ${cause}`);
}

export function idOf(parts: readonly Uint8Array[]): string {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, IndexFrame.IdBytes * 2);
}

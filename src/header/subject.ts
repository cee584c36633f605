import type { Core } from '../core/core.js';
import type { Catalog } from '../core/exports.js';
import type { IndexTables } from '../core/catalog.js';
import type { Extent } from '../formats/container.js';

/** The package that a header describes. */
export interface HeaderSubject {
  readonly core: Core;
  readonly catalog: Catalog;
  readonly tables: IndexTables;
  readonly extents: readonly Extent[];
  readonly id: string;
}

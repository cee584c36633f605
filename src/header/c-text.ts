import type { Catalog } from '../core/catalog.js';
import type { Extent } from '../formats/container.js';

/** The package that a header describes. */
export interface HeaderSubject {
  readonly catalog: Catalog;
  readonly extents: readonly Extent[];
  readonly id: string;
  readonly compression?: { readonly sizes: Uint32Array; readonly presetExtent: Extent } | undefined;
}

const NUMBERS_PER_LINE = 32;

export function rows(items: ArrayLike<number | string>, perLine = NUMBERS_PER_LINE): string {
  const all = Array.from(items);
  const lines: string[] = [];
  for (let at = 0; at < all.length; at += perLine) lines.push(all.slice(at, at + perLine).join(','));
  return `{\n${lines.join(',\n')}\n}`;
}

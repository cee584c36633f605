import { usageError } from '../base/diagnostics.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import type { LinkResult } from '../link/result.js';
import type { LinkSettings } from '../link/link.js';
import { checkOptionNames, type KnownOptions, listOf, namesIn } from '../base/options.js';
import { OpenLibrary } from '../core/open-library.js';
import { areSame, readContents } from '../formats/contents.js';
import type { AccuracyTable } from '../passes/accuracy-table.js';
import type { FlagPreset } from '../passes/flag-values.js';
import { linkWithPasses } from '../passes/link-passes.js';
import type { FlagSettings } from './flags.js';
import type { Package } from './package.js';

export interface LinkOptions extends LinkSettings, FlagSettings, ReadOptions {
  /** In order. One that is given twice, under any name, counts once. */
  readonly libraries: readonly (Package | Input)[];
  /** First point calls that state an error budget at the variant that fits, as `resolveAccuracy` does. */
  readonly accuracy?: boolean;
  /** The variants for `accuracy`, or a JSON file of them. Default: IGC's. */
  readonly table?: AccuracyTable | Input;
  /** Afterwards give the flags this preset's values, as `resolveFlags` does. `set` or `values` alone imply `vc`. */
  readonly flags?: FlagPreset;
}

/** @internal */
export const LINK_OPTIONS: KnownOptions<LinkOptions> = {
  libraries: true,
  internalize: 'boolean',
  require: true,
  noUndefined: 'boolean',
  allowUndefined: true,
  allowMismatch: 'boolean',
  accuracy: 'boolean',
  table: true,
  flags: 'string',
  set: true,
  values: true,
  llvmAs: 'string',
};

const openLibraries = new WeakMap<object, OpenLibrary>();

/** @internal */
export function registerPackage(opened: Package, library: OpenLibrary): void {
  openLibraries.set(opened, library);
}

/** @internal */
export function libraryOf(opened: Package): OpenLibrary {
  const library = openLibraries.get(opened);
  if (!library) throw usageError('a package must come from openPackage()');
  return library;
}

/** @internal */
export function linkJob(files: Files, kernel: Input, options: LinkOptions): LinkResult {
  checkOptionNames(options, LINK_OPTIONS);
  const given = [...new Set(listOf(options.libraries ?? []))];
  if (given.length === 0) throw usageError('a link needs at least one library');
  const settings = {
    ...options,
    table: files.settings(options.table, 'table'),
    values: files.settings(options.values, 'values'),
    require: namesIn('a required name', options.require ?? []),
    allowUndefined: namesIn('a pattern of allowed names', options.allowUndefined ?? []),
  };
  const file = files.open(kernel, 'kernel', options);
  const temporary: OpenLibrary[] = [];
  try {
    const libraries = given.map((library, at) => {
      const open = openLibraries.get(library as object);
      if (open) return open;
      temporary.push(new OpenLibrary(readContents(files.open(library as Input, `library ${at + 1}`, options))));
      return temporary[temporary.length - 1];
    });
    const isFirst = (one: OpenLibrary) => libraries.find(({ contents }) => areSame(contents, one.contents)) === one;
    return files.withNotes(linkWithPasses(file, libraries.filter(isFirst), settings));
  } finally {
    for (const library of temporary) library.close();
  }
}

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
  /**
   * Do what clang does with device libraries: internalize, give the imports the attributes that the kernel was compiled
   * with, and define ROCm's `__oclc_*` constants to match.
   */
  readonly asBuiltins?: boolean;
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
  asBuiltins: 'boolean',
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

/** Links any number of kernels, each on its own, with libraries that are opened once. @internal */
export class Linking {
  readonly #settings: Parameters<typeof linkWithPasses>[2];
  readonly #given: readonly (Package | Input)[];
  readonly #opened = new Map<Package | Input, OpenLibrary>();

  constructor(
    private readonly files: Files,
    private readonly options: LinkOptions,
  ) {
    checkOptionNames(options, LINK_OPTIONS);
    this.#given = [...new Set(listOf(options.libraries ?? []))];
    if (this.#given.length === 0) throw usageError('a link needs at least one library');
    this.#settings = {
      ...options,
      table: files.settings(options.table, 'table'),
      values: files.settings(options.values, 'values'),
      require: namesIn('a required name', options.require ?? []),
      allowUndefined: namesIn('a pattern of allowed names', options.allowUndefined ?? []),
    };
  }

  /** Each distinct library. */
  openLibraries(): OpenLibrary[] {
    const libraries = this.#given.map((library, at) => {
      const known = openLibraries.get(library as object) ?? this.#opened.get(library);
      if (known) return known;
      const opened = new OpenLibrary(
        readContents(this.files.open(library as Input, `library ${at + 1}`, this.options)),
      );
      this.#opened.set(library, opened);
      return opened;
    });
    return libraries.filter((one) => libraries.find(({ contents }) => areSame(contents, one.contents)) === one);
  }

  link(kernel: Input): LinkResult {
    const file = this.files.open(kernel, 'kernel', this.options);
    return this.files.withNotes(linkWithPasses(file, this.openLibraries(), this.#settings));
  }

  close(): void {
    for (const library of this.#opened.values()) library.close();
  }
}

/** @internal */
export function linkJob(files: Files, kernel: Input, options: LinkOptions): LinkResult {
  const linking = new Linking(files, options);
  try {
    return linking.link(kernel);
  } finally {
    linking.close();
  }
}

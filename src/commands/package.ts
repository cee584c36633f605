// An open package, whose methods are the commands of the same names.
import { read, sourceOfBytes } from '../base/byte-source.js';
import { checkChoice, checkText, listOf, namesIn } from '../base/options.js';
import type { ViewOptions } from '../base/target.js';
import { OpenLibrary } from '../core/open-library.js';
import { type Files, type Input, type ReadOptions, withFiles } from '../files/files.js';
import { checkSection, readContents, readSection } from '../formats/contents.js';
import type { LinkResult } from '../link/result.js';
import { checkOptions } from '../options/check.js';
import { linkPasses } from '../passes/link-passes.js';
import { chainOf, type Dependencies, dependenciesOf } from '../query/dependencies.js';
import { type Difference, differenceOf } from '../query/diff.js';
import { inspect, type Inspection } from '../query/inspect.js';
import { type Grouping, GROUPINGS, groupSymbols, listSymbols, type SymbolGroup } from '../query/listing.js';
import type { SymbolInfo } from '../query/symbols.js';
import { type Verification, verify } from '../query/verify.js';
import { askerOf, type ForKernel, isForKernel } from './deps.js';
import { extract, type ExtractOptions } from './extract.js';
import { LISTING_OPTIONS, type ListingOptions, type MapOptions, mapWith } from './inspect.js';
import { linkWith, LINK_OPTIONS, type LinkOptionsWith } from './link.js';
import { READ_OPTIONS, VIEW_OPTIONS } from './shared/command.js';
import { libraryOf, OPEN_PACKAGES } from './shared/library.js';
import { VERIFY_OPTIONS } from './verify.js';

export type LinkOptions = LinkOptionsWith<Package>;

/** An open package, archive or module. Wherever it takes a name, that may be mangled, demangled or plain. */
export interface Package {
  readonly name: string;
  readonly sectionCount: number;
  inspect(options?: ViewOptions): Inspection;
  /** The symbols whose names contain the pattern, or match it if it has `*` or `?`. */
  symbols(pattern?: string, options?: ListingOptions): SymbolInfo[];
  /** The definitions among those symbols, summed up. The largest group is first. */
  groups(by: Grouping, pattern?: string, options?: ListingOptions): SymbolGroup[];
  /** One HTML page with a map of the package. */
  map(options?: MapOptions): string;
  /** What builtins need, or a kernel, whose pointer width is then the default view. */
  deps(names: string | readonly string[] | ForKernel, options?: ViewOptions): Dependencies;
  /** A shortest chain of references to a symbol or to a section's id. It is empty if there is none. */
  why(from: string | ForKernel, to: string | number, options?: ViewOptions): SymbolInfo[];
  /** Compares this package with a newer one. */
  diff(newer: Package, options?: ViewOptions): Difference;
  /** Reads every section and holds it against the index, and a header against both. */
  verify(options?: { readonly header?: Input }): Verification;
  /** A section as a bitcode file. */
  section(id: number): Uint8Array;
  /** One module with some builtins and exactly what they reach. */
  extract(options: ExtractOptions): LinkResult;
  /** Links with this package as the first library. */
  link(kernel: Input, options?: Partial<LinkOptions>): LinkResult;
  /** Gives back the package's memory. Every later call throws. */
  close(): void;
  [Symbol.dispose](): void;
  [Symbol.asyncDispose](): Promise<void>;
}

const sizeOf = (options: ViewOptions) => checkOptions(VIEW_OPTIONS, options).pointerSize;

export function openPackageWith(files: Files, input: Input, options: ReadOptions): Package {
  const file = files.open(input, 'package', checkOptions(READ_OPTIONS, options));
  const isPath = typeof input === 'string' || input instanceof URL;
  const library = new OpenLibrary(readContents(isPath ? sourceOfBytes(file.name, read(file)) : file));
  // What every call needs is checked now. A section or a page of the index is checked when it is first read.
  void library.facts;
  const opened: Package = {
    name: library.name,
    sectionCount: library.contents.sectionCount,
    inspect: (options = {}) => inspect(library, sizeOf(options)),
    symbols: (pattern = '', options = {}) =>
      listSymbols(library, checkText('the pattern', pattern), checkOptions(LISTING_OPTIONS, options)),
    groups(by, pattern = '', options = {}) {
      const listing = checkOptions(LISTING_OPTIONS, options);
      return groupSymbols(
        library,
        checkChoice('the grouping', by, GROUPINGS),
        checkText('the pattern', pattern),
        listing,
      );
    },
    map: (options = {}) => withFiles((files) => mapWith(files, library, options).page),
    deps(names, options = {}) {
      if (!isForKernel(names)) return dependenciesOf(library, namesIn('a name', names), sizeOf(options));
      return dependenciesOf(library, ...withFiles((files) => askerOf(files, names, options)));
    },
    why(from, to, options = {}) {
      if (!isForKernel(from)) return chainOf(library, checkText('a name', from), to, sizeOf(options));
      const [kernel, pointerSize] = withFiles((files) => askerOf(files, from, options));
      return chainOf(library, kernel, to, pointerSize);
    },
    diff: (newer, options = {}) => differenceOf(library, libraryOf(newer), sizeOf(options)),
    verify(options = {}) {
      const { header } = checkOptions(VERIFY_OPTIONS, options);
      return verify(library, header === undefined ? undefined : withFiles((files) => files.text(header, 'header')));
    },
    section(id) {
      checkSection(library.contents, id);
      return readSection(library.contents, id);
    },
    extract: (options) => withFiles((files) => extract(files, library, options)),
    link(kernel, options = {}) {
      checkOptions(LINK_OPTIONS, options);
      const libraries = [opened, ...listOf(options.libraries ?? [])];
      return withFiles((files) => linkWith(files, kernel, { ...options, libraries }, linkPasses));
    },
    close: () => library.close(),
    [Symbol.dispose]: () => library.close(),
    [Symbol.asyncDispose]: async () => library.close(),
  };
  OPEN_PACKAGES.set(opened, library);
  return opened;
}

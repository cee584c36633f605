import type { PointerSize } from '../base/target.js';
import { usageError } from '../base/diagnostics.js';
import { type Files, type Input, type ReadOptions, withFiles } from '../files/files.js';
import { read, sourceOfBytes } from '../base/byte-source.js';
import { extractFrom } from '../link/extract.js';
import type { LinkResult } from '../link/result.js';
import { checkChoice, checkOptionNames, checkText, listOf, namesIn } from '../base/options.js';
import { OpenLibrary } from '../core/open-library.js';
import { checkSection, readContents, readSection } from '../formats/contents.js';
import { chainOf, type Dependencies, dependenciesOf } from '../query/dependencies.js';
import { type Difference, differenceOf } from '../query/diff.js';
import { inspect, type Inspection, listSymbols } from '../query/inspect.js';
import type { SymbolInfo } from '../query/symbols.js';
import { type Verification, verify } from '../query/verify.js';
import { regularExpression } from '../base/patterns.js';
import { libraryOf, LINK_OPTIONS, linkJob, type LinkOptions, registerPackage } from './link.js';

// For users whose TypeScript has no `using` in its libraries.
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
    readonly asyncDispose: unique symbol;
  }
}

export interface ViewOptions {
  /** Which programs' view of the library to use. Default: 64. */
  readonly pointerSize?: PointerSize;
}

export interface ExtractOptions extends ViewOptions, ReadOptions {
  /** Builtins by name. A plain name such as `sin` means all its overloads. */
  readonly func?: string | readonly string[];
  /** Builtins whose mangled names match. */
  readonly rfunc?: string | RegExp | readonly (string | RegExp)[];
  /** A program: all that linking it would import. Its pointer width is the default view. */
  readonly for?: Input;
}

/** An open package, archive or module. Wherever it takes a name, that may be mangled, demangled or plain. */
export interface Package {
  readonly name: string;
  readonly sectionCount: number;
  inspect(options?: ViewOptions): Inspection;
  /** The symbols whose names contain the pattern, or match it if it has `*` or `?`. */
  symbols(pattern?: string, options?: ViewOptions): SymbolInfo[];
  deps(names: string | readonly string[], options?: ViewOptions): Dependencies;
  /** A shortest chain of references to a symbol or to a section's id. It is empty if there is none. */
  why(from: string, to: string | number, options?: ViewOptions): SymbolInfo[];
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

function sizeOf(options: ViewOptions): PointerSize {
  checkOptionNames(options, { pointerSize: true });
  return checkChoice('the pointer size', options.pointerSize ?? 64, [32, 64]);
}

function extract(files: Files, library: OpenLibrary, options: ExtractOptions): LinkResult {
  checkOptionNames(options, { func: true, rfunc: true, for: true, pointerSize: true, llvmAs: 'string' });
  const names = namesIn('a name', options.func ?? []);
  const patterns = listOf(options.rfunc ?? []).map(regularExpression);
  const program = options.for === undefined ? undefined : files.open(options.for, 'program', options);
  if (names.length + patterns.length === 0 && !program)
    throw usageError('say what to extract, with --func, --rfunc or --for');
  const pointerSize = options.pointerSize === undefined ? undefined : sizeOf({ pointerSize: options.pointerSize });
  return files.withNotes(extractFrom(library, { names, patterns, program, pointerSize }));
}

/** @internal */
export function packageOf(library: OpenLibrary, run: <T>(job: (files: Files) => T) => T): Package {
  const opened: Package = {
    name: library.name,
    sectionCount: library.contents.sectionCount,
    inspect: (options = {}) => inspect(library, sizeOf(options)),
    symbols: (pattern = '', options = {}) => listSymbols(library, checkText('the pattern', pattern), sizeOf(options)),
    deps: (names, options = {}) => dependenciesOf(library, namesIn('a name', names), sizeOf(options)),
    why: (from, to, options = {}) => chainOf(library, checkText('a name', from), to, sizeOf(options)),
    diff: (newer, options = {}) => differenceOf(library, libraryOf(newer), sizeOf(options)),
    verify(options = {}) {
      checkOptionNames(options, { header: true });
      const { header } = options;
      return verify(library, header === undefined ? undefined : run((files) => files.text(header, 'header')));
    },
    section(id) {
      checkSection(library.contents, id);
      return readSection(library.contents, id);
    },
    extract: (options) => run((files) => extract(files, library, options)),
    link(kernel, options = {}) {
      checkOptionNames(options, LINK_OPTIONS);
      const libraries = [opened, ...listOf(options.libraries ?? [])];
      return run((files) => linkJob(files, kernel, { ...options, libraries }));
    },
    close: () => library.close(),
    [Symbol.dispose]: () => library.close(),
    [Symbol.asyncDispose]: async () => library.close(),
  };
  registerPackage(opened, library);
  return opened;
}

/** For the length of one job. It reads only the parts of the file that it needs, when it needs them. @internal */
export function openPackageFile(files: Files, path: string, options: ReadOptions = {}): Package {
  return packageOf(new OpenLibrary(readContents(files.open(path, path, options))), (job) => job(files));
}

/** @internal */
export function openPackageJob(files: Files, input: Input, options: ReadOptions): Package {
  checkOptionNames(options, { llvmAs: 'string' });
  const file = files.open(input, 'package', options);
  const library = new OpenLibrary(
    readContents(typeof input === 'string' || input instanceof URL ? sourceOfBytes(file.name, read(file)) : file),
  );
  // What every call needs is checked now. A section or a page of the index is checked when it is first read.
  void library.facts;
  return packageOf(library, withFiles);
}

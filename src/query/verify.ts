import { NONE } from '../abi/symbols.js';
import { readingAhead } from '../base/byte-source.js';
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import { readTitle, substanceOf, writeHeader } from '../header/header.js';
import { readTable } from '../formats/container.js';
import { damagedIndex } from '../formats/package-index.js';
import { OpenLibrary } from '../core/open-library.js';
import { readContents, sectionIds } from '../formats/contents.js';
import { printable } from '../base/names.js';

export interface Verification {
  readonly ok: boolean;
  readonly sections: number;
  /** What was checked. Without an index there are no checksums, and no dictionary to hold against the sections. */
  readonly checked: readonly ('table' | 'sections' | 'checksums' | 'dictionary' | 'header')[];
  /** Only for a package without an index, such as one of IGC's own tool: what there was nothing to check against. */
  readonly unchecked?: readonly ('checksums' | 'dictionary' | 'linkage')[];
  readonly problems: readonly Diagnostic[];
}

/** @internal */
export interface HeaderText {
  readonly name: string;
  readonly text: string;
}

function sectionProblems(library: OpenLibrary, id: number): Diagnostic[] {
  const { catalog } = library;
  const file = library.contents.section(id).name;
  try {
    return library.audit(id).map(({ symbol: user, omitted: target }) => {
      const symbol = catalog.name(user);
      const cause =
        target === NONE
          ? 'is not here as the index says'
          : `needs ${printable(catalog.name(target))}, which the index omits`;
      return { code: 'wrong-dictionary', message: `${file}: ${printable(symbol)} ${cause}`, file, symbol };
    });
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    return [{ code: error.code, message: error.message, file }];
  }
}

function headerComplaint(library: OpenLibrary, text: string): string | undefined {
  const { contents, catalog } = library;
  const title = readTitle(text);
  if (!title) return 'bifpack did not write this header, so it cannot be checked';
  if (title.id !== contents.index?.id) return `this is the header of package ${title.id}, not of ${library.name}`;
  const subject = { catalog, extents: readTable(contents.file), id: title.id, compression: contents.index.compression };
  const expected = writeHeader(subject, title);
  return substanceOf(text) === substanceOf(expected)
    ? undefined
    : `the header has been edited or cut: it is not that of ${library.name}`;
}

/** @internal */
export function verify({ contents }: OpenLibrary, header: HeaderText | undefined): Verification {
  // Opened afresh, so that all of the index is read now and does not stay loaded.
  const library = new OpenLibrary(readContents(readingAhead(contents.file)));
  // Without an index, this scans every section and throws at the first that is not sound.
  const sections = library.catalog.sectionCount;
  contents.index?.checkOptionalParts();
  const problems = contents.index ? sectionIds(contents).flatMap((id) => sectionProblems(library, id)) : [];
  if (contents.index && contents.index.computeId() !== contents.index.id) {
    const { code, message } = damagedIndex(library, 'does not have the content that its id stands for');
    problems.push({ code, message, file: library.name });
  }
  const complaint = header && headerComplaint(library, header.text);
  if (complaint) problems.push({ code: 'wrong-header', message: `${header.name}: ${complaint}`, file: header.name });
  const checked = [
    ...(contents.kind === 'bitcode' ? [] : (['table'] as const)),
    'sections' as const,
    ...(contents.index ? (['checksums', 'dictionary'] as const) : []),
    ...(header ? (['header'] as const) : []),
  ];
  const isBare = contents.kind === 'package without an index';
  const unchecked = isBare && { unchecked: ['checksums', 'dictionary', 'linkage'] as const };
  return { ok: problems.length === 0, sections, checked, ...unchecked, problems };
}

import { NONE } from '../abi/symbols.js';
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import { readTitle, writeHeader } from '../header/header.js';
import { readTable } from '../formats/container.js';
import { OpenLibrary } from '../library/open-library.js';
import { sectionIds } from '../library/contents.js';
import { printable } from '../base/names.js';

export interface Verification {
  readonly ok: boolean;
  readonly sections: number;
  /** What was checked. Without an index there are no checksums, and no dictionary to hold against the sections. */
  readonly checked: readonly ('table' | 'sections' | 'checksums' | 'dictionary' | 'header')[];
  readonly problems: readonly Diagnostic[];
}

/** @internal */
export interface HeaderText {
  readonly name: string;
  readonly text: string;
}

function sectionProblems(library: OpenLibrary, id: number): Diagnostic[] {
  const { tables, home } = library;
  const file = library.contents.section(id).name;
  try {
    const faults = library.use((core) => {
      home.load(id);
      return core.ints(core.wasm.audit(home.library, id));
    });
    return Array.from({ length: faults.length / 2 }, (_, at) => {
      const [symbol, target] = [tables.name(faults[2 * at]), faults[2 * at + 1]];
      const cause =
        target === NONE
          ? 'is not here as the index says'
          : `needs ${printable(tables.name(target))}, which the index omits`;
      return { code: 'wrong-dictionary', message: `${file}: ${printable(symbol)} ${cause}`, file, symbol };
    });
  } catch (error) {
    if (!(error instanceof BifpackError)) throw error;
    return [{ code: error.code, message: error.message, file }];
  }
}

function headerComplaint(library: OpenLibrary, text: string): string | undefined {
  const { contents, tables, home } = library;
  const title = readTitle(text);
  if (!title) return 'bifpack did not write this header, so it cannot be checked';
  if (title.id !== contents.index?.id) return `this is the header of package ${title.id}, not of ${library.name}`;
  const subject = { core: home.core, catalog: home.catalog, tables, extents: readTable(contents.file), id: title.id };
  const words = (code: string) => code.trim().split(/\s+/).join(' ');
  const expected = library.use(() => writeHeader(subject, title));
  return words(text) === words(expected)
    ? undefined
    : `the header has been edited or cut: it is not that of ${library.name}`;
}

/** @internal */
export function verify({ contents }: OpenLibrary, header: HeaderText | undefined): Verification {
  // Opened afresh, so that every section is read now and none stays loaded.
  const library = new OpenLibrary(contents);
  // Without an index, this scans every section and throws at the first that is not sound.
  const sections = library.tables.sectionCount;
  const problems = contents.index ? sectionIds(contents).flatMap((id) => sectionProblems(library, id)) : [];
  const complaint = header && headerComplaint(library, header.text);
  if (complaint) problems.push({ code: 'wrong-header', message: `${header.name}: ${complaint}`, file: header.name });
  const checked = [
    ...(contents.kind === 'bitcode' ? [] : (['table'] as const)),
    'sections' as const,
    ...(contents.index ? (['checksums', 'dictionary'] as const) : []),
    ...(header ? (['header'] as const) : []),
  ];
  return { ok: problems.length === 0, sections, checked, problems };
}

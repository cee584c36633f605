import { usageError } from '../../base/diagnostics.js';
import { OpenLibrary } from '../../core/open-library.js';
import type { Files, Input, ReadOptions } from '../../files/files.js';
import { readContents } from '../../formats/contents.js';

/** What is behind each package of `openPackage`. */
export const OPEN_PACKAGES = new WeakMap<object, OpenLibrary>();

export function libraryOf(opened: object): OpenLibrary {
  const library = OPEN_PACKAGES.get(opened);
  if (!library) throw usageError('a package must come from openPackage()');
  return library;
}

/** For as long as `files` is open. It reads only the parts of the file that it needs, when it needs them. */
export function openLibrary(files: Files, input: Input, options: ReadOptions, name = 'library'): OpenLibrary {
  return new OpenLibrary(readContents(files.open(input, name, options)));
}

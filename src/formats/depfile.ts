import { fileError } from '../base/diagnostics.js';

/** As clang escapes paths, which Make, Ninja and CMake all undo. */
function escapePath(path: string): string {
  if (/[\r\n\t]|\\$/.test(path)) {
    throw fileError('cannot-write', path, 'a depfile cannot name a path with a line break, a tab or a last backslash');
  }
  return path
    .replace(/(\\*) /g, '$1$1\\ ')
    .replace(/#|(?<!^[A-Za-z]):/g, '\\$&')
    .replaceAll('$', '$$$$');
}

/** One rule in Make's syntax. Its only target is the package, since Ninja refuses any that the build did not declare. */
export function depfileOf(target: string, prerequisites: readonly string[]): string {
  return `${[`${escapePath(target)}:`, ...new Set(prerequisites.map(escapePath))].join(' \\\n  ')}\n`;
}

import { fileError } from '../base/diagnostics.js';

/**
 * What Make or Ninja reads as syntax, with no escape that both undo: these characters, a home folder's `~`, an archive's
 * `(member)`, and a backslash that would join what follows it.
 */
// eslint-disable-next-line no-control-regex
const UNNAMEABLE = /[\0-\x1f\x7f=;|*?[<>^`"'&%]|^(?:\.\/)*~|[): \\]$|\\[#:$]/;
/** CMake reads a depfile itself, knows only the escapes, and writes the paths again for its build tool. */
// eslint-disable-next-line no-control-regex
const UNNAMEABLE_IN_CMAKE = /[\0-\x1f\x7f]|[: \\]$|\\[#:$]/;

export const DEPFILE_FORMATS = ['make', 'cmake'] as const;
export type DepfileFormat = (typeof DEPFILE_FORMATS)[number];

/** As clang escapes paths, which Make, Ninja and CMake all undo. */
function escapePath(path: string, format: DepfileFormat): string {
  const [obstacle] = (format === 'make' ? UNNAMEABLE : UNNAMEABLE_IN_CMAKE).exec(path) ?? [];
  if (obstacle !== undefined) {
    throw fileError(
      'cannot-write',
      path,
      `a depfile cannot name this path, since ${format === 'make' ? 'Make or Ninja' : 'CMake'} would misread its "${obstacle}"`,
    );
  }
  return path
    .replace(/(\\*) /g, '$1$1\\ ')
    .replace(/#|(?<!^[A-Za-z]):(?=[\\/])|:(?![\\/])/g, '\\$&')
    .replaceAll('$', '$$$$');
}

/**
 * One rule in Make's syntax, whose only target is the package, since Ninja refuses any that the build did not declare.
 * Each input then gets an empty rule, as from `cc -MP`, so that Make goes on when it has been removed.
 */
export function depfileOf(target: string, prerequisites: readonly string[], format: DepfileFormat = 'make'): string {
  const inputs = [...new Set(prerequisites.map((path) => escapePath(path, format)))];
  return `${[`${escapePath(target, format)}:`, ...inputs].join(' \\\n  ')}\n${inputs.map((input) => `${input}:\n`).join('')}`;
}

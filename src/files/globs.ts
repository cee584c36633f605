import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { BifpackError } from '../base/diagnostics.js';
import { globExpression } from '../base/patterns.js';

const MAGIC = /[*?[{]|[+@!]\(/;
const MOST_STARS = 3;

/** An `@` at the start would make it a list. */
const asInput = (path: string) => path.replace(/^@/, './@');
/** On Windows a backslash parts folders, and so cannot escape. */
const withSlashes = (path: string) => path.replaceAll(sep, '/');

/** The library's expression for a name with many stars backtracks for ever on a long one, so such a name is matched here. */
async function filesMatching(pattern: string, cwd: string): Promise<string[]> {
  const { glob } = await import('glob');
  const options = { cwd, nodir: true };
  const [name] = /(?<=^|\/)[^/\\[\]{}()]*$/.exec(pattern) ?? [''];
  if (name.split(/\*+/).length - 1 <= MOST_STARS) return glob(pattern, options);
  const expression = globExpression(name);
  const candidates = await glob(`${pattern.slice(0, -name.length)}${name.startsWith('.') ? '.' : ''}*`, options);
  return candidates.filter((path) => expression.test(basename(path)));
}

/** The name of a file that exists is no glob, whatever is in it. */
const isGlob = (pattern: string, folder: string) => MAGIC.test(pattern) && !existsSync(resolve(folder, pattern));

/** Sorted, so that every machine packs and numbers them alike. Paths are relative to `folder`, as the pattern is. */
async function matchesOf(pattern: string, folder: string): Promise<string[]> {
  const matches = await filesMatching(withSlashes(pattern), folder);
  if (matches.length === 0) throw new BifpackError('no-match', `no file matches ${pattern}`);
  return matches.map(withSlashes).sort().map(asInput);
}

/** A list is no glob. A file that the job has already is not added again. */
export async function expandInputs(inputs: readonly string[], folder: string): Promise<string[]> {
  const expanded: string[] = [];
  for (const input of inputs) {
    if (input.startsWith('@') || !isGlob(input, folder)) expanded.push(input);
    else {
      const taken = new Set([...inputs, ...expanded].map((path) => resolve(folder, path)));
      for (const match of await matchesOf(input, folder)) if (!taken.has(resolve(folder, match))) expanded.push(match);
    }
  }
  return expanded;
}

/** The files that match, each with its path below the folders that come before the first wildcard. */
export async function filesBelow(pattern: string, folder: string): Promise<[file: string, below: string][]> {
  if (existsSync(resolve(folder, pattern))) return [[asInput(pattern), basename(pattern)]];
  const base = resolve(folder, dirname(`${pattern.split(MAGIC)[0]}*`));
  return (await matchesOf(pattern, folder)).map((file) => [file, relative(base, resolve(folder, file))]);
}

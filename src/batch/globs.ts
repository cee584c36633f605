import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { BifpackError } from '../base/diagnostics.js';
import { listOf } from '../base/options.js';
import { globExpression } from '../base/patterns.js';
import type { PackJob } from '../jobs/pack-job.js';
import type { EachJob } from './batch.js';

const MAGIC = /[*?[{]|[+@!]\(/;
const MOST_STARS = 3;

/** An `@` at the start would make it a list. */
const asInput = (path: string) => path.replace(/^@/, './@');

/** The library's expression for a name with many stars backtracks for ever on a long one, so such a name is matched here. */
async function filesMatching(pattern: string, cwd: string): Promise<string[]> {
  const { glob } = await import('glob');
  const options = { cwd, nodir: true, posix: true };
  const [name] = /(?<=^|\/)[^/\\[\]{}()]*$/.exec(pattern) ?? [''];
  if (name.split(/\*+/).length - 1 <= MOST_STARS) return glob(pattern, options);
  const expression = globExpression(name);
  const candidates = await glob(`${pattern.slice(0, -name.length)}${name.startsWith('.') ? '.' : ''}*`, options);
  return candidates.filter((path) => expression.test(basename(path)));
}

/** The name of a file that exists is no glob, whatever is in it. */
function isGlob(pattern: string, folder: string): boolean {
  return MAGIC.test(pattern) && !existsSync(resolve(folder, pattern));
}

/** Sorted, so that every machine packs and numbers them alike. Paths are relative to `folder`, as the pattern is. */
async function matchesOf(pattern: string, folder: string): Promise<string[]> {
  const matches = await filesMatching(pattern, folder);
  if (matches.length === 0) throw new BifpackError('no-match', `no file matches ${pattern}`);
  return matches.sort();
}

/** A list is no glob. A file that the job has already is not added again. */
export async function expandInputs(inputs: readonly string[], folder: string): Promise<string[]> {
  const expanded: string[] = [];
  for (const input of inputs) {
    if (input.startsWith('@') || !isGlob(input, folder)) expanded.push(input);
    else {
      const taken = new Set([...inputs, ...expanded].map((path) => resolve(folder, path)));
      for (const match of await matchesOf(input, folder))
        if (!taken.has(resolve(folder, match))) expanded.push(asInput(match));
    }
  }
  return expanded;
}

/** The folders before the first that has a wildcard. */
function fixedPartOf(pattern: string): string {
  const at = pattern.search(MAGIC);
  return pattern.slice(0, pattern.lastIndexOf('/', at < 0 ? Infinity : at) + 1);
}

export async function expandEach(
  { each, outDir, ...options }: EachJob,
  folder: string,
  keepsFolders: boolean,
): Promise<PackJob[]> {
  const stems = new Map<string, string>();
  for (const pattern of listOf(each)) {
    const isName = MAGIC.test(pattern) && !isGlob(pattern, folder);
    const base = resolve(folder, isName ? dirname(pattern) : fixedPartOf(pattern));
    for (const file of isName ? [pattern] : await matchesOf(pattern, folder)) {
      const { dir, name } = parse(relative(base, resolve(folder, file)));
      if (!stems.has(file)) stems.set(file, join(outDir, keepsFolders ? dir : '', name));
    }
  }
  return [...stems.keys()].sort().map((file) => {
    return { ...options, inputs: [asInput(file)], output: `${stems.get(file)}.bifbc`, header: `${stems.get(file)}.h` };
  });
}

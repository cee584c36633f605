import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** One in a comment or a string counts too. That can only cost a needless pack, and spares us a parser. */
const SPECIFIER = /\b(?:from|import|require)\s*(?:\(\s*)?(['"`])([^'"`\n]+)\1/g;

/** Undefined unless `find` gives a file that exists. */
function fileFrom(find: () => string): string | undefined {
  try {
    return statSync(find()).isFile() ? realpathSync(find()) : undefined;
  } catch {
    return undefined;
  }
}

function filesNamedBy(specifier: string, importer: string): string[] {
  const { createRequire, isBuiltin } = process.getBuiltinModule('node:module');
  if (isBuiltin(specifier)) return [];
  const finder = createRequire(importer).resolve;
  const isPath = /^(\.|\/|file:)/.test(specifier);
  const exact = isPath && fileFrom(() => fileURLToPath(new URL(specifier, pathToFileURL(importer))));
  const found = exact || fileFrom(() => finder(specifier));
  // `import` may find other files in a package than `require` does, but an upgrade changes its manifest.
  const [name] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [''];
  const manifests = isPath ? [] : (finder.paths(specifier) ?? []).map((folder) => join(folder, name, 'package.json'));
  return [found, manifests.map((path) => fileFrom(() => path)).find(Boolean)].filter((path) => path !== undefined);
}

/** The files that a JavaScript module imports or requires by a literal name, directly or not. None of them is run. */
export function importsOf(path: string): string[] {
  const root = fileFrom(() => resolve(path));
  const files = new Set(root === undefined ? [] : [root]);
  for (const file of files) {
    if (!/\.[mc]?[jt]s$/i.test(file)) continue;
    for (const [, , specifier] of sourceOf(file).matchAll(SPECIFIER))
      for (const named of filesNamedBy(specifier, file)) files.add(named);
  }
  return [...files].slice(1);
}

/** Loading the module will say what is wrong with a file that cannot be read. */
function sourceOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

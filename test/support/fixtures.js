import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { join } from 'node:path';

const FOLDER = fileURLToPath(new URL('../fixtures/', import.meta.url));

/** The absolute path of a file under test/fixtures, such as `records/types.14.bc`. */
export function fixturePath(name) {
  return join(FOLDER, name);
}

/** A fixture as a named input. */
export function fixture(name) {
  return { name, bytes: readFileSync(fixturePath(name)) };
}

/** The names of the bitcode files in some of the folders. */
export function fixturesIn(...folders) {
  const namesIn = (folder) => readdirSync(fixturePath(folder)).map((name) => `${folder}/${name}`);
  return folders
    .flatMap(namesIn)
    .filter((name) => name.endsWith('.bc'))
    .sort();
}

/** The LLVM release that wrote a fixture. */
export function releaseOf(name) {
  return /\.([\d.]+)\.bc$/.exec(name)[1];
}

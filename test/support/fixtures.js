import { readFileSync } from 'node:fs';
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

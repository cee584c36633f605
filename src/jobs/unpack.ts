import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../base/diagnostics.js';
import { type Files, withFiles } from '../files/files.js';
import { withFile } from '../files/system-error.js';
import { formatOf } from '../formats/bitcode-file.js';
import { readContents, readSection, sectionIds } from '../formats/contents.js';

/** Writes each section as `ID.bc`, and removes the further sections of a package that was unpacked there before. */
export function unpack(files: Files, input: string, folder: string): { files: string[]; removed: string[] } {
  if (folder === '-') throw usageError('unpack writes a folder, so its output cannot be stdout');
  const contents = readContents(files.open(input, input));
  const pathOf = (id: number) => join(folder, `${id}.bc`);
  const outputs = sectionIds(contents).map((id) => ({ path: pathOf(id), content: readSection(contents, id) }));
  const isSection = (path: string) =>
    existsSync(path) && withFiles((others) => formatOf(others.bytes(path, path))) === 'bitcode';
  const removed: string[] = [];
  const isReused = outputs.every(({ path }) => existsSync(path));
  for (let id = outputs.length; isReused && isSection(pathOf(id)); id++) removed.push(pathOf(id));

  withFile('write', folder, () => mkdirSync(folder, { recursive: true }));
  const written = outputs.map(({ path }) => path);
  for (const path of [...written, ...removed]) files.willWrite(path, 'binary');
  files.write(outputs);
  // From the last, so that what a kill leaves is found again.
  for (const path of removed.toReversed()) withFile('write', path, () => rmSync(path));
  return { files: written, removed };
}

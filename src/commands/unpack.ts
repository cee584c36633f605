import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../base/diagnostics.js';
import { withFiles } from '../files/files.js';
import { withFile } from '../files/system-error.js';
import { formatOf } from '../formats/bitcode-file.js';
import { readContents, readSection, sectionIds } from '../formats/contents.js';
import { defineCommand, JSON_OPTION, output, PACKAGE_ARGUMENT } from './shared/command.js';
import { note, print, printJson } from './shared/terminal.js';

export default defineCommand({
  describe: 'Write each section as a bitcode file',
  options: { ...PACKAGE_ARGUMENT, output: output('The folder for 0.bc, 1.bc and so on'), ...JSON_OPTION },
  examples: [['opencl.bifbc -o sections', 'For llvm-dis']],
  run({ file: input, output: folder, json }, files) {
    if (folder === '-') throw usageError('unpack writes a folder, so its output cannot be stdout');
    const contents = readContents(files.open(input, input));
    const pathOf = (id: number) => join(folder, `${id}.bc`);
    const outputs = sectionIds(contents).map((id) => ({ path: pathOf(id), content: readSection(contents, id) }));
    const isSection = (path: string) =>
      existsSync(path) && withFiles((others) => formatOf(others.bytes(path, path))) === 'bitcode';
    // The further sections of a package that was unpacked there before.
    const removed: string[] = [];
    const isReused = outputs.every(({ path }) => existsSync(path));
    for (let id = outputs.length; isReused && isSection(pathOf(id)); id++) removed.push(pathOf(id));

    withFile('write', folder, () => mkdirSync(folder, { recursive: true }));
    const written = outputs.map(({ path }) => path);
    for (const path of [...written, ...removed]) files.willWrite(path, 'binary');
    files.write(outputs);
    // From the last, so that what a kill leaves is found again.
    for (const path of removed.toReversed()) withFile('write', path, () => rmSync(path));
    if (removed.length > 0)
      note(`note: removed ${removed.length} further sections of an earlier package, from ${removed[0]} on`);
    if (json) printJson({ files: written });
    else print(`${folder}: ${written.length} sections`);
  },
});

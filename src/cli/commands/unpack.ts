import { unpack } from '../../jobs/unpack.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, outputOption, PACKAGE_POSITIONAL } from '../shared-options.js';
import { note, print, printJson } from '../terminal.js';

export default defineCommand({
  describe: 'Write each section as a bitcode file',
  positionals: PACKAGE_POSITIONAL,
  options: { ...outputOption('The folder for 0.bc, 1.bc and so on'), ...JSON_OPTION },
  examples: [['opencl.bifbc -o sections', 'For llvm-dis']],
  run({ file, output, json }, files) {
    const { files: written, removed } = unpack(files, file, output);
    if (removed.length > 0)
      note(`note: removed ${removed.length} further sections of an earlier package, from ${removed[0]} on`);
    if (json) printJson({ files: written });
    else print(`${output}: ${written.length} sections`);
  },
});

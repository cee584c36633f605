import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { openPackageFile } from '../../api/package.js';
import { withFile } from '../../files/system-error.js';
import { checkOutputs, writeOutputs } from '../../files/write.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, outputOption, PACKAGE_POSITIONAL } from '../shared-options.js';
import { print, printJson } from '../terminal.js';

export default defineCommand({
  describe: 'Write each section as a bitcode file',
  positionals: PACKAGE_POSITIONAL,
  options: { ...outputOption('The folder for 0.bc, 1.bc and so on'), ...JSON_OPTION },
  examples: [['opencl.bifbc -o sections', 'For llvm-dis']],
  run({ file, output, json }) {
    const opened = openPackageFile(file);
    const files = Array.from({ length: opened.sectionCount }, (_, id) => join(output, `${id}.bc`));
    const outputs = files.map((path, id) => ({ path, content: opened.section(id) }));
    withFile('write', output, () => mkdirSync(output, { recursive: true }));
    checkOutputs(files, [file]);
    writeOutputs(outputs);
    if (json) printJson({ files });
    else print(`${output}: ${files.length} sections`);
  },
});

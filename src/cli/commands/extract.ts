import { openPackageFile } from '../../api/package.js';
import { checkOutputs } from '../../files/write.js';
import { defineCommand } from '../command.js';
import { finishLink } from '../link-report.js';
import { outputOption, PACKAGE_POSITIONAL, QUESTION_OPTIONS } from '../shared-options.js';

export default defineCommand({
  describe: 'Write one module with some builtins and exactly what they reach',
  positionals: PACKAGE_POSITIONAL,
  options: {
    func: { type: 'string', array: true, describe: 'Builtins by name; a plain name means all its overloads' },
    rfunc: { type: 'string', array: true, describe: 'Builtins whose mangled names match a regular expression' },
    for: { type: 'string', describe: 'A program: take all that linking it would import' },
    ...outputOption('The module to write'),
    ...QUESTION_OPTIONS,
  },
  examples: [
    ['opencl.bifbc --func sin _Z3cosf -o trig.bc', 'Every sin, and the cos of a float'],
    ['opencl.bifbc --for kernel.bc -o builtins.bc', 'A small library for llvm-link'],
  ],
  run({ file, output, json, ...options }) {
    checkOutputs([output], options.for === undefined ? [file] : [file, options.for]);
    finishLink(output, openPackageFile(file, options).extract(options), json);
  },
});

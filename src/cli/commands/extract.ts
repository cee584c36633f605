import { openPackageFile } from '../../jobs/package.js';
import { writeModule } from '../../jobs/write-module.js';
import { defineCommand } from '../command.js';
import { MODULE_OPTIONS, PACKAGE_POSITIONAL, QUESTION_OPTIONS } from '../shared-options.js';
import { printLinked } from '../symbol-text.js';

const LINEAR_FALLBACK = '--enable-experimental-regexp-engine-on-excessive-backtracks';

export default defineCommand({
  describe: 'Write one module with some builtins and exactly what they reach',
  positionals: PACKAGE_POSITIONAL,
  options: {
    func: { type: 'string', array: true, describe: 'Builtins by name; a plain name means all its overloads' },
    rfunc: { type: 'string', array: true, describe: 'Builtins whose mangled names match a regular expression' },
    for: { type: 'string', describe: 'A program: take all that linking it would import' },
    ...MODULE_OPTIONS,
    ...QUESTION_OPTIONS,
  },
  examples: [
    ['opencl.bifbc --func sin _Z3cosf -o trig.bc', 'Every sin, and the cos of a float'],
    ['opencl.bifbc --for kernel.bc -o builtins.bc', 'A small library for llvm-link'],
  ],
  run({ file, output, json, llvmDis, ...options }, files) {
    // V8 then finishes a regular expression that backtracks without end in its linear engine.
    if (options.rfunc) process.getBuiltinModule('node:v8').setFlagsFromString(LINEAR_FALLBACK);
    const extract = () => openPackageFile(files, file, options).extract(options);
    printLinked(output, writeModule(files, { ...options, output, llvmDis }, extract), json);
  },
});

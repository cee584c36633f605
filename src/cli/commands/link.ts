import { linkJob } from '../../jobs/link.js';
import { usageError } from '../../base/diagnostics.js';
import { FLAG_PRESETS } from '../../passes/flag-values.js';
import { writeModule } from '../../jobs/write-module.js';
import { defineCommand } from '../command.js';
import { FLAG_VALUE_OPTIONS, TABLE_OPTION } from '../pass-options.js';
import { JSON_OPTION, LLVM_AS_OPTION, MODULE_OPTIONS } from '../shared-options.js';
import { printLinked } from '../symbol-text.js';

export default defineCommand({
  describe: 'Link the builtins that a kernel needs into it',
  positionals: { kernel: { describe: 'The program, as bitcode or .ll' } },
  options: {
    library: { type: 'string', alias: 'l', array: true, required: true, describe: 'Packages, archives or modules' },
    ...MODULE_OPTIONS,
    internalize: { type: 'boolean', describe: 'Give what is imported internal linkage' },
    require: { type: 'string', array: true, describe: 'Import these names too' },
    'no-undefined': { type: 'boolean', describe: 'Fail if a name stays undefined' },
    'allow-undefined': { type: 'string', array: true, describe: 'Globs of names that --no-undefined lets pass' },
    'allow-mismatch': { type: 'boolean', describe: 'Link calls of the wrong type as LLVM does, with a warning' },
    accuracy: { type: 'boolean', describe: 'First point calls that state an error budget at the variant that fits' },
    ...TABLE_OPTION,
    flags: { type: 'string', choices: FLAG_PRESETS, describe: "Afterwards give the library's flags these values" },
    ...FLAG_VALUE_OPTIONS,
    ...JSON_OPTION,
    ...LLVM_AS_OPTION,
  },
  examples: [
    ['kernel.bc --library opencl.bifbc -o linked.bc --internalize', 'Make a kernel ready to optimise'],
    [
      'kernel.bc --library opencl.bifbc -o linked.bc --accuracy --flags vc',
      'Pick math variants, link, and set the flags',
    ],
    [
      "kernel.bc --library opencl.bc ocml.bc ockl.bc -o linked.bc --no-undefined --allow-undefined '__oclc_*'",
      'Link ROCm',
    ],
  ],
  run({ kernel, library, output, json, llvmDis, ...options }, files) {
    if (options.allowUndefined && !options.noUndefined) throw usageError('--allow-undefined needs --no-undefined');
    const link = () => linkJob(files, kernel, { ...options, libraries: files.expand(library) });
    printLinked(output, writeModule(files, { ...options, output, llvmDis }, link), json);
  },
});

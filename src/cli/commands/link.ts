import { link } from '../../api/link.js';
import { usageError } from '../../base/diagnostics.js';
import { expandLists } from '../../files/read.js';
import { checkOutputs } from '../../files/write.js';
import { FLAG_PRESETS } from '../../passes/flag-values.js';
import { defineCommand } from '../command.js';
import { finishLink } from '../link-report.js';
import { FLAG_VALUE_OPTIONS, filesAmong, TABLE_OPTION } from '../pass-options.js';
import { JSON_OPTION, LLVM_AS_OPTION, outputOption } from '../shared-options.js';

export default defineCommand({
  describe: 'Link the builtins that a kernel needs into it',
  positionals: { kernel: { describe: 'The program, as bitcode or .ll' } },
  options: {
    library: { type: 'string', alias: 'l', array: true, required: true, describe: 'Packages, archives or modules' },
    ...outputOption('The module to write'),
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
  run({ kernel, library, output, json, ...options }) {
    if (options.allowUndefined && !options.noUndefined) throw usageError('--allow-undefined needs --no-undefined');
    const libraries = expandLists(library);
    checkOutputs([output], [kernel, ...libraries, ...filesAmong(options)]);
    finishLink(output, link(kernel, { ...options, libraries }), json);
  },
});

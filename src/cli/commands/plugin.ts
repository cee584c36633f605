import { pluginJob } from '../../jobs/plugin.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, outputOption } from '../shared-options.js';
import { print, printJson } from '../terminal.js';

export default defineCommand({
  describe: 'Build the pass plugin with which clang and opt import builtins from packages',
  positionals: {},
  options: {
    ...outputOption('The shared library to write'),
    'llvm-config': { type: 'string', describe: 'That of the LLVM to build for [default: llvm-config on PATH]' },
    ...JSON_OPTION,
  },
  examples: [
    [
      '--llvm-config llvm-config-22 -o bifpack.so',
      'Then: BIFPACK_LIBRARY=opencl.bifbc clang-22 -fpass-plugin=./bifpack.so',
    ],
  ],
  run({ output, llvmConfig, json }, files) {
    const llvm = pluginJob(files, output, llvmConfig);
    if (json) printJson({ output, llvm });
    else print(`${output}: a pass plugin for LLVM ${llvm}`);
  },
});

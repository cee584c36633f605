import { read } from '../base/byte-source.js';
import { buildNative } from '../measure/build-native.js';
import { findLlvm } from '../measure/toolchain.js';
import { defineCommand, JSON_OPTION, output } from './shared/command.js';
import { print, printJson } from './shared/terminal.js';

export default defineCommand({
  describe: 'Build the pass plugin with which clang and opt import builtins from packages',
  options: {
    output: output('The shared library to write'),
    llvmConfig: { kind: 'program', help: 'That of the LLVM to build for [default: llvm-config on PATH]' },
    ...JSON_OPTION,
  },
  examples: [
    [
      '--llvm-config llvm-config-22 -o bifpack.so',
      'Then: BIFPACK_LIBRARY=opencl.bifbc clang-22 -fpass-plugin=./bifpack.so',
    ],
  ],
  run({ output, llvmConfig, json }, files) {
    files.willWrite(output, 'binary');
    const llvm = findLlvm(llvmConfig);
    files.write([{ path: output, content: read(files.bytes(buildNative('plugin', llvm), 'plugin')) }]);
    if (json) printJson({ output, llvm: llvm.version });
    else print(`${output}: a pass plugin for LLVM ${llvm.version}`);
  },
});

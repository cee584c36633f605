import { read } from '../base/byte-source.js';
import type { Files } from '../files/files.js';
import { buildNative } from '../measure/build-native.js';
import { findLlvm } from '../measure/toolchain.js';

/** Writes the pass plugin for one LLVM, and returns that LLVM's version. */
export function pluginJob(files: Files, output: string, llvmConfig: string | undefined): string {
  files.willWrite(output, 'binary');
  const llvm = findLlvm(llvmConfig);
  files.write([{ path: output, content: read(files.bytes(buildNative('plugin', llvm), 'plugin')) }]);
  return llvm.version;
}

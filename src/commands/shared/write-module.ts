import { basename } from 'node:path';
import type { Files, ReadOptions } from '../../files/files.js';
import { disassemble, isTextualName } from '../../files/llvm-tools.js';

export interface ModuleOutput extends ReadOptions {
  /** A name that ends in `.ll` means textual IR. */
  readonly output: string;
  /** Default: the `llvm-dis` that belongs with `llvmAs`. */
  readonly llvmDis?: string | undefined;
}

function disassemblerBeside(llvmAs: string | undefined): string | undefined {
  const name = basename(llvmAs ?? '');
  if (!llvmAs || !name.includes('llvm-as')) return undefined;
  return llvmAs.slice(0, -name.length) + name.replace('llvm-as', 'llvm-dis');
}

/** Runs work that makes a module, and writes that. Returns the rest of its result. */
export function writeModule<Result extends { readonly bitcode: Uint8Array }>(
  files: Files,
  { output: path, llvmAs, llvmDis = disassemblerBeside(llvmAs) }: ModuleOutput,
  work: () => Result,
): Omit<Result, 'bitcode'> {
  files.willWrite(path, 'binary');
  const { bitcode, ...report } = work();
  files.write([{ path, content: isTextualName(path) ? disassemble(path, bitcode, llvmDis) : bitcode }]);
  return report;
}

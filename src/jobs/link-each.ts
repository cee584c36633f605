import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BifpackError, type Diagnostic, usageError } from '../base/diagnostics.js';
import type { Files } from '../files/files.js';
import { withFile } from '../files/system-error.js';
import type { LinkResult } from '../link/result.js';
import { Linking, type LinkOptions } from './link.js';
import { writeResult } from './write-module.js';

export type KernelOutcome = { readonly kernel: string; readonly output: string } & (
  Omit<LinkResult, 'bitcode'> | { readonly error: Diagnostic }
);

function checkNames(kernels: readonly string[]): void {
  const byName = new Map<string, string>();
  for (const kernel of kernels) {
    if (kernel === '-') throw usageError('"-" is stdin, which has no file name for --out-dir');
    const rival = byName.get(basename(kernel));
    if (rival !== undefined)
      throw usageError(`${rival} and ${kernel} have one file name, and so would have one output`);
    byName.set(basename(kernel), kernel);
  }
}

/** Links and writes one kernel at each step. A fault of the libraries or the options stops them all. */
export function* linkEachJob(
  files: Files,
  kernels: readonly string[],
  { outDir, llvmDis }: { readonly outDir: string; readonly llvmDis: string | undefined },
  options: LinkOptions,
): Generator<KernelOutcome> {
  checkNames(kernels);
  const linking = new Linking(files, options);
  try {
    linking.openLibraries();
    withFile('write', outDir, () => mkdirSync(outDir, { recursive: true }));
    for (const kernel of kernels) {
      const output = join(outDir, basename(kernel));
      try {
        files.willWrite(output, 'binary');
        yield { kernel, output, ...writeResult(files, { ...options, output, llvmDis }, linking.link(kernel)) };
      } catch (error) {
        if (!(error instanceof BifpackError) || error.code === 'usage') throw error;
        const { code, message, file, symbol } = error;
        yield { kernel, output, error: { code, message, file, symbol } };
      }
    }
  } finally {
    linking.close();
  }
}

import { Release, Since } from '../abi/releases.js';
import { usageError } from '../base/diagnostics.js';
import { checkOptionNames, shown } from '../base/options.js';
import { emptyModule, type Module } from './module.js';

export interface ModuleOptions {
  /** The major version of the oldest LLVM that must read it, from 5 to 23. Pointers are opaque from 15 on. */
  readonly llvm: number;
  readonly triple?: string;
  readonly dataLayout?: string;
  readonly sourceFileName?: string;
}

/** A new module has its names in a string table. */
const OLDEST_RELEASE = Since.StringTable;

/** Starts an empty module. */
export function createModule(options: ModuleOptions): Module {
  checkOptionNames(options, { llvm: true, triple: 'string', dataLayout: 'string', sourceFileName: 'string' });
  const { llvm, triple = '', dataLayout = '', sourceFileName = '' } = options;
  if (!Number.isInteger(llvm) || llvm < OLDEST_RELEASE || llvm > Release.Newest) {
    throw usageError(
      `the option "llvm" is ${shown(llvm)}; it must be a release from ${OLDEST_RELEASE} to ${Release.Newest}`,
    );
  }
  return emptyModule(llvm, triple, dataLayout, sourceFileName);
}

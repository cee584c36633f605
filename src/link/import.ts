// The steps that linking and extracting share.
import type { Core } from '../core/core.js';
import type { Selection, Source } from '../core/exports.js';
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import type { ByteSource } from '../base/byte-source.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import type { Residence } from '../library/contents.js';
import { type Conflict, flagConflicts, typeConflicts } from './conflicts.js';

/** A name that is used, and that neither the kernel nor a library defines. LLVM's intrinsics are not counted. */
export interface UndefinedSymbol {
  readonly name: string;
  readonly neededBy: readonly string[];
}

export interface LinkResult {
  readonly bitcode: Uint8Array;
  /** The definitions taken from the libraries, under the names that they have there. */
  readonly imported: readonly string[];
  readonly undefined: readonly UndefinedSymbol[];
  readonly warnings: readonly Diagnostic[];
}

/** Scans a module for the length of one job. @internal */
export function withProgram<T>(core: Core, file: ByteSource, work: (program: Source) => T): T {
  const program = core.scan(bitcodeOf(file));
  try {
    return work(program);
  } finally {
    core.forget(program);
  }
}

/** Throws the conflicts that stop the link, and returns the others. @internal */
export function judge(conflicts: readonly Conflict[], allowsMismatch: boolean): Diagnostic[] {
  const fatal = conflicts.filter(
    ({ severity }) => severity === 'error' || (severity === 'mismatch' && !allowsMismatch),
  );
  if (fatal.length > 0) {
    const hint = fatal.every(({ severity }) => severity === 'mismatch')
      ? ' (--allow-mismatch links as LLVM would)'
      : '';
    throw new BifpackError(fatal[0].code, fatal.map(({ message }) => message).join('; ') + hint, fatal[0]);
  }
  return conflicts.map(({ code, message, file, symbol }) => ({ code, message, file, symbol }));
}

/** Completes a selection and reads its sections. @internal */
export function gather(core: Core, selection: Selection, libraries: readonly Residence[]) {
  const sections = core.ints(core.wasm.finishSelection(selection));
  for (let at = 0; at < sections.length; at += 2) libraries[sections[at]].load(sections[at + 1]);
  const uses = core.texts(core.wasm.undefinedUses(selection));
  const users = new Map<string, Set<string>>();
  for (let at = 0; at < uses.length; at += 2) {
    if (!uses[at].startsWith('llvm.'))
      users.set(uses[at], (users.get(uses[at]) ?? new Set<string>()).add(uses[at + 1]));
  }
  return {
    isEmpty: sections.length === 0,
    imported: core.texts(core.wasm.importedNames(selection)),
    undefined: Array.from(users, ([name, neededBy]): UndefinedSymbol => ({ name, neededBy: [...neededBy] })),
  };
}

/** @internal */
export function copy(core: Core, selection: Selection, internalizes: boolean, allowsMismatch: boolean) {
  const linker = core.wasm.newLinker(selection, internalizes);
  const copier = core.wasm.prepareLink(linker);
  const warnings = judge([...typeConflicts(core, linker, copier), ...flagConflicts(core, copier)], allowsMismatch);
  return { bitcode: core.bytes(core.wasm.writeCopy(copier)), warnings };
}

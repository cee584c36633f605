import { viewOf } from '../core/catalog.js';
import { BifpackError } from '../base/diagnostics.js';
import { type ByteSource, read } from '../base/byte-source.js';
import type { OpenLibrary } from '../library/open-library.js';
import { targetOf } from '../core/scanned-library.js';
import { pointerSizeOf } from '../base/target.js';
import { printable } from '../base/names.js';
import { globExpression } from '../base/patterns.js';
import { targetConflicts } from './conflicts.js';
import { copy, gather, judge, type LinkResult, type UndefinedSymbol, withProgram } from './import.js';

export interface LinkSettings {
  /** Give what is imported internal linkage, but for what `require` names. */
  readonly internalize?: boolean;
  /** Names to import although the kernel does not use them. */
  readonly require?: readonly string[];
  /** Fail if a name stays undefined. */
  readonly noUndefined?: boolean;
  /** Patterns, with `*` and `?`, of names that may stay undefined all the same. */
  readonly allowUndefined?: readonly string[];
  /** Link references of another function type, calling convention or pointer width as LLVM does, with a warning. */
  readonly allowMismatch?: boolean;
}

/** @internal */
export function describeUndefined({ name, neededBy }: UndefinedSymbol): string {
  return `${printable(name)} (needed by ${neededBy.map(printable).join(', ')})`;
}

/** @internal */
export function checkUndefined(file: string, left: readonly UndefinedSymbol[], settings: LinkSettings): void {
  const allowed = (settings.allowUndefined ?? []).map(globExpression);
  const missing = left.filter(({ name }) => settings.noUndefined && !allowed.some((pattern) => pattern.test(name)));
  if (missing.length === 0) return;
  const message = `${file}: nothing defines ${missing.map(describeUndefined).join(', ')}`;
  throw new BifpackError('undefined-symbol', message, { file, symbol: missing[0].name });
}

/** @internal */
export function linkKernel(file: ByteSource, libraries: readonly OpenLibrary[], settings: LinkSettings): LinkResult {
  const [host] = libraries;
  const allowsMismatch = settings.allowMismatch ?? false;
  return host.use((core) =>
    withProgram(core, file, (kernel) => {
      const residences = libraries.map((library) => host.host(library));
      const target = { ...targetOf(core, kernel), file: file.name };
      const size = pointerSizeOf(target);
      const targets = residences.map(({ facts }, at) => ({ ...facts.targets[size], file: libraries[at].name }));
      const warnings = judge(targetConflicts(target, targets, size), allowsMismatch);

      const selection = core.wasm.newSelection(kernel, viewOf(size));
      for (const { library } of residences) core.wasm.addLibrary(selection, library);
      core.wasm.needUndefinedOf(selection, kernel);
      for (const symbol of settings.require ?? []) {
        if (core.wasm.needName(selection, core.newName(symbol))) continue;
        throw new BifpackError('unknown-symbol', `${printable(symbol)} is required, but nothing defines it`, {
          symbol,
        });
      }
      core.wasm.needRoots(selection);
      const { isEmpty, ...found } = gather(core, selection, residences);
      checkUndefined(file.name, found.undefined, settings);
      if (isEmpty) return { bitcode: read(file), ...found, warnings };
      const copied = copy(core, selection, settings.internalize ?? false, allowsMismatch);
      return { bitcode: copied.bitcode, ...found, warnings: [...warnings, ...copied.warnings] };
    }),
  );
}

// What makes a link wrong or doubtful, in words.
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import { printable, someOf } from '../base/names.js';
import { familyOf, type PointerSize, pointerWidthOf, type Target } from '../base/target.js';
import type { FlagText, PreparedLink } from '../core/linker.js';

export interface Conflict extends Diagnostic {
  /** A mismatch is an error unless the user allows it. */
  readonly severity: 'warning' | 'mismatch' | 'error';
}

export interface NamedTarget extends Target {
  readonly file: string;
}

export function targetConflicts(kernel: NamedTarget, libraries: readonly NamedTarget[], size: PointerSize): Conflict[] {
  const width = pointerWidthOf(kernel) ?? size;
  const describe = (target: NamedTarget, bits: number) => `${target.file} has ${bits}-bit pointers (${target.triple})`;
  return libraries.flatMap((library): Conflict[] => {
    const { file } = library;
    const own = pointerWidthOf(library) ?? width;
    // A main module that is given beside its size module, rather than packed with it, serves both widths too.
    const hasSizeModule = libraries.some(
      (other) => familyOf(other) === familyOf(library) && pointerWidthOf(other) === width,
    );
    if (own !== width && !hasSizeModule) {
      const message = `${describe(kernel, width)}, but ${describe(library, own)}`;
      return [{ severity: 'mismatch', code: 'pointer-width-mismatch', message, file }];
    }
    if (kernel.triple === '' || library.triple === '' || familyOf(kernel) === familyOf(library)) return [];
    const message = `${kernel.file} is for ${kernel.triple}, but ${file} is for ${library.triple}`;
    return [{ severity: 'warning', code: 'target-mismatch', message, file }];
  });
}

function signatureConflicts({ signatures }: PreparedLink): Conflict[] {
  const conflicts = new Map<string, Conflict>();
  for (const { name: symbol, user, owner } of signatures) {
    const [used, owned] = [user, owner].map(({ convention, type }) => `${convention} ${type}`);
    const isConvention = user.type === owner.type && user.convention !== owner.convention;
    conflicts.set(`${symbol} ${used}`, {
      // The user cannot mend what two modules of one package disagree on.
      severity: user.library === owner.library ? 'warning' : 'mismatch',
      code: isConvention ? 'calling-convention-mismatch' : 'type-mismatch',
      message: `${printable(symbol)} is "${used}" in ${user.file}, but "${owned}" in ${owner.file}`,
      file: user.file,
      symbol,
    });
  }
  return [...conflicts.values()];
}

function flagConflicts({ flags }: PreparedLink): Conflict[] {
  return flags.map(({ isError, kept, other }) => {
    const side = ({ rule, value, file }: FlagText) =>
      `${value}${kept.rule === other.rule ? '' : ` with behaviour ${rule}`} in ${file}`;
    const message = `module flag ${kept.key} is ${side(kept)}, but ${side(other)}`;
    return { severity: isError ? 'error' : 'warning', code: 'module-flag-conflict', message, file: other.file };
  });
}

export function conflictsOf(link: PreparedLink): Conflict[] {
  return [...signatureConflicts(link), ...flagConflicts(link)];
}

const MOST_SHOWN = 5;

/**
 * Throws the conflicts that stop the link, and returns the others.
 * @param earlier the link's warnings so far, of which another architecture explains all that follows
 */
export function judge(
  conflicts: readonly Conflict[],
  allowsMismatch: boolean,
  earlier: readonly Diagnostic[] = [],
): Diagnostic[] {
  const fatal = conflicts.filter(
    ({ severity }) => severity === 'error' || (severity === 'mismatch' && !allowsMismatch),
  );
  if (fatal.length === 0) return conflicts.map(({ code, message, file, symbol }) => ({ code, message, file, symbol }));
  const hint = fatal.every(({ severity }) => severity === 'mismatch') ? ' (--allow-mismatch links as LLVM would)' : '';
  const messages = fatal.map(({ message }) => message);
  const target = earlier.find(({ code }) => code === 'target-mismatch');
  const cause = target ? `${target.message}, and so ${someOf(messages, '; ', 1)}` : someOf(messages, '; ', MOST_SHOWN);
  throw new BifpackError(fatal[0].code, cause + hint, fatal[0]);
}

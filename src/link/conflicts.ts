// What makes a link wrong or doubtful, in words.
import { Misfit } from '../abi/linking.js';
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import { printable, someOf } from '../base/names.js';
import { familyOf, type PointerSize, pointerWidthOf, type Target } from '../base/target.js';
import type { FlagText, MismatchText, PreparedLink } from '../core/linker.js';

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

// prettier-ignore
function causeOf({ misfit, argument }: MismatchText): string {
  switch (misfit) {
    case Misfit.Variable:      return 'that is a variable';
    case Misfit.Result:        return 'the result differs';
    case Misfit.ArgumentCount: return 'the number of arguments differs';
    case Misfit.ArgumentType:  return `argument ${argument} differs`;
    case Misfit.ArgumentPlace: return `argument ${argument} differs in byval, sret or inreg`;
    case Misfit.Convention:    return 'the calling convention differs';
    default:                   return 'an intrinsic has one signature';
  }
}

function callConflict(mismatch: MismatchText): Conflict {
  const { name: symbol, caller, misfit, user, owner } = mismatch;
  const place = { file: user.file, symbol };
  const subject = caller ? `${printable(caller)} calls ${printable(symbol)}` : `${printable(symbol)} is used`;
  if (misfit === Misfit.Location) {
    const message = `${subject} without a debug location in ${user.file}, which LLVM forbids, since ${owner.file} defines it with debug information`;
    return { severity: 'error', code: 'call-without-location', message, ...place };
  }
  return {
    // The user cannot mend what two modules of one package disagree on.
    severity: user.library === owner.library ? 'warning' : 'mismatch',
    code: misfit === Misfit.Convention ? 'calling-convention-mismatch' : 'type-mismatch',
    message: `${subject} as "${user.text}" in ${user.file}, but it is "${owner.text}" in ${owner.file}: ${causeOf(mismatch)}`,
    ...place,
  };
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
  return [...link.mismatches.map(callConflict), ...flagConflicts(link)];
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

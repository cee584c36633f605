// What makes a link wrong or doubtful, in words.
import type { Core } from '../core/core.js';
import { Editor } from '../core/editing.js';
import type { Copier, Linker, Source } from '../core/exports.js';
import type { PointerSize } from '../core/catalog.js';
import type { Diagnostic } from '../base/diagnostics.js';
import type { Target } from '../formats/index-file.js';
import { familyOf, pointerWidthOf } from '../base/target.js';
import { printable } from '../base/names.js';
import { conventionText, nodeText, operandsOfNode, typeText } from './ir-text.js';

export interface Conflict extends Diagnostic {
  /** A mismatch is an error unless the user allows it. */
  readonly severity: 'warning' | 'mismatch' | 'error';
}

export interface NamedTarget extends Target {
  readonly file: string;
}

const NUMBERS_PER_MISMATCH = 9;
const NUMBERS_PER_FLAG_CONFLICT = 5;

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

export function typeConflicts(core: Core, linker: Linker, copier: Copier): Conflict[] {
  const numbers = core.longs(core.wasm.mismatchesOf(linker, copier));
  const conflicts = new Map<string, Conflict>();
  for (let at = 0; at < numbers.length; at += NUMBERS_PER_MISMATCH) {
    const symbol = core.text(numbers[at]);
    const [user, owner] = [at + 1, at + 5].map((start) => {
      const [handle, library, type, convention] = Array.from(numbers.subarray(start, start + 4), Number);
      const source = handle as Source;
      return { library, convention, file: core.fileOf(source), type: typeText(new Editor(core, source), type) };
    });
    const [used, owned] = [user, owner].map(({ convention, type }) => `${conventionText(convention)} ${type}`);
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

export function flagConflicts(core: Core, copier: Copier): Conflict[] {
  const numbers = core.ints(core.wasm.flagConflictsOf(copier));
  return Array.from({ length: numbers.length / NUMBERS_PER_FLAG_CONFLICT }, (_, conflict) => {
    const at = conflict * NUMBERS_PER_FLAG_CONFLICT;
    const [kept, other] = [at + 1, at + 3].map((start) => {
      const source = numbers[start] as Source;
      const module = new Editor(core, source);
      const [rule, key, value] = operandsOfNode(module, numbers[start + 1]).map((node) => nodeText(module, node));
      return { rule, key, value, file: core.fileOf(source) };
    });
    const side = ({ rule, value, file }: typeof kept) =>
      `${value}${kept.rule === other.rule ? '' : ` with behaviour ${rule}`} in ${file}`;
    const message = `module flag ${kept.key} is ${side(kept)}, but ${side(other)}`;
    return { severity: numbers[at] ? 'error' : 'warning', code: 'module-flag-conflict', message, file: other.file };
  });
}

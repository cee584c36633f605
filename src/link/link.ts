import type { View } from '../abi/symbols.js';
import { type ByteSource, read } from '../base/byte-source.js';
import { BifpackError, rivalWarning } from '../base/diagnostics.js';
import { printable, someOf } from '../base/names.js';
import { globExpression } from '../base/patterns.js';
import { pointerSizeOf, pointerWidthOf, viewOf } from '../base/target.js';
import { Linker, type Selection } from '../core/linker.js';
import type { OpenLibrary } from '../core/open-library.js';
import { hintFor } from '../query/hints.js';
import { conflictsOf, judge, targetConflicts } from './conflicts.js';
import type { LinkPass } from './pass.js';
import { describeUndefined, type LinkResult, namesOf, type UndefinedSymbol } from './result.js';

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

/** A hint takes a search of each library's whole index, which a link otherwise does not read. */
const MOST_HINTS = 20;
/** Right kernels leave these to a back end, and their links must not pay for that search. */
const LEFT_TO_BACK_ENDS = /^(v?printf|malloc|free|__assertfail|__nvvm_reflect|__builtin_IB_.*)$/;

function hintAmong(libraries: readonly OpenLibrary[], name: string, view: View): string | undefined {
  for (const library of libraries) {
    const hint = hintFor(library.catalog, name, view);
    if (hint) return libraries.length > 1 ? `${library.name}: ${hint}` : hint;
  }
  return undefined;
}

/** What a library's own definitions need is one of its externals, and no slip of the kernel's. */
function withHints(
  names: ReturnType<typeof namesOf>,
  libraries: readonly OpenLibrary[],
  view: View,
  allowed: readonly string[] = [],
) {
  const expected = [LEFT_TO_BACK_ENDS, ...allowed.map(globExpression)];
  const imported = new Set(names.undefined.length > 0 ? names.imported : []);
  const own = names.undefined.filter(
    ({ name, neededBy }) => !neededBy.some((user) => imported.has(user)) && !expected.some((it) => it.test(name)),
  );
  const hints = new Map(own.slice(0, MOST_HINTS).map(({ name }) => [name, hintAmong(libraries, name, view)]));
  const hinted = (left: UndefinedSymbol) => (hints.get(left.name) ? { ...left, hint: hints.get(left.name) } : left);
  return { ...names, undefined: names.undefined.map(hinted) };
}

function checkUndefined(file: string, left: readonly UndefinedSymbol[], settings: LinkSettings): void {
  const allowed = (settings.allowUndefined ?? []).map(globExpression);
  const missing = left.filter(({ name }) => settings.noUndefined && !allowed.some((pattern) => pattern.test(name)));
  if (missing.length === 0) return;
  const message = `${file}: nothing defines ${someOf(missing.map(describeUndefined))}`;
  throw new BifpackError('undefined-symbol', message, { file, symbol: missing[0].name });
}

function checkNothingLost(file: string, { lostVariable: symbol }: Selection): void {
  if (!symbol) return;
  const message =
    `${file}: an earlier link imported the variable ${printable(symbol)} with its library's constructors, ` +
    'and it has been optimized away since; link all that is needed before optimizing';
  throw new BifpackError('static-optimized-away', message, { file, symbol });
}

/** @internal */
export function linkKernel(
  file: ByteSource,
  libraries: readonly OpenLibrary[],
  settings: LinkSettings,
  passes: readonly LinkPass[],
): LinkResult {
  const allowsMismatch = settings.allowMismatch ?? false;
  return Linker.run(libraries, file, (linker) => {
    const begun = passes.map((pass) => linker.editProgram((kernel) => pass({ file, kernel, libraries })));
    const target = { ...linker.target, file: file.name };
    // A kernel that states no target takes that of its first library.
    const size = pointerSizeOf(pointerWidthOf(target) === undefined ? linker.facts[0].targets[64] : target);
    const targets = linker.facts.map((facts, at) => ({ ...facts.targets[size], file: libraries[at].name }));
    const warnings = judge(targetConflicts(target, targets, size), allowsMismatch);

    const selection = linker.select('link', settings.require ?? [], viewOf(size));
    const { unknown: symbol } = selection;
    if (symbol !== undefined) {
      const hint = hintAmong(libraries, symbol, viewOf(size));
      const message = `${printable(symbol)} is required, but nothing defines it${hint ? `; ${hint}` : ''}`;
      throw new BifpackError('unknown-symbol', message, { symbol });
    }
    checkNothingLost(file.name, selection);
    const internalizes = settings.internalize || begun.some((pass) => pass.internalizes);
    const link = selection.prepare(internalizes, begun.find((pass) => pass.attributeRule)?.attributeRule);
    const selected = namesOf(selection);
    const outcomes = begun.map((pass) => pass.finish(link, selected.undefined));
    const initialized = new Set(outcomes.flatMap((outcome) => outcome.initialized));
    const left = selected.undefined.filter(({ name }) => !initialized.has(name));
    const names = withHints({ ...selected, undefined: left }, libraries, viewOf(size), settings.allowUndefined);
    checkUndefined(file.name, names.undefined, settings);
    warnings.push(...judge(conflictsOf(link), allowsMismatch, warnings));
    for (const { name, libraries: places, isUndefined } of link.rivalries) {
      const files = Array.from(places, (at) => libraries[at].name);
      if (!initialized.has(name)) warnings.push(rivalWarning(name, files, isUndefined));
    }
    warnings.push(...outcomes.flatMap((outcome) => outcome.warnings));
    const isUnchanged = initialized.size === 0 && !begun.some((pass) => pass.hasEditedKernel) && link.changesNothing;
    return { bitcode: isUnchanged ? read(file) : link.write(), ...names, warnings };
  });
}

// The flags that a kernel's compilation implies, for a link as builtins that no stub has informed.
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import type { LinkedVariable } from '../core/linker.js';
import type { CompilerOption } from '../rules/vendor.js';
import { followsCompilation, VENDORS } from '../rules/vendors.js';
import type { Compilation } from './compilation.js';
import type { FlagValue } from './flag-values.js';
import { type Implied, OPTION_READERS } from './implied-options.js';
import { flagOfGlobal, KNOWN_FLAGS } from './known-flags.js';

const PREFIXES = VENDORS.filter(followsCompilation).map(({ prefix }) => prefix);

const flagFollowing = (option: CompilerOption) =>
  [...KNOWN_FLAGS.values()].find(({ follows }) => follows === option)?.name ?? '';

/** A value for each such flag that the link reads, and that neither the kernel defines nor `given` has. */
export function deriveFlags(
  compilation: Compilation,
  variables: readonly LinkedVariable[],
  given: ReadonlyMap<string, FlagValue>,
): { values: Map<string, FlagValue>; notes: Diagnostic[] } {
  const { file } = compilation.kernel.store;
  const imply = (option: CompilerOption): Implied => OPTION_READERS[option](compilation, valueOf);
  const valueOf = (option: CompilerOption): number | undefined => {
    const value = given.get(flagFollowing(option))?.value ?? imply(option).value;
    return value === undefined ? undefined : Number(value);
  };
  const values = new Map<string, FlagValue>();
  const notes: Diagnostic[] = [];
  for (const { name: symbol, isImported, isUndefined } of variables) {
    const flag = flagOfGlobal(symbol) ?? symbol;
    if (!PREFIXES.some((prefix) => symbol.startsWith(prefix)) || given.has(flag)) continue;
    const option = KNOWN_FLAGS.get(flag)?.follows;
    if (!isUndefined && !(isImported && option)) continue;
    const { value, fallback }: Partial<Implied> = option ? imply(option) : {};
    const lack = `${file}: the kernel does not tell the value of ${printable(symbol)}`;
    if (value === undefined) {
      // The options that can lack a value all follow from the processor.
      const remedy = option ? `compile it with -mcpu, or --set ${flagFollowing('Processor')}` : 'give it with --set';
      throw new BifpackError('flag-missing-value', `${lack}; ${remedy}`, { file, symbol });
    }
    values.set(flag, { value: Number(value), isFloat: false });
    const remedy = 'choose with --set, or let clang choose through `bifpack dropin`';
    const message = `${lack}, so it is ${fallback}, ${Number(value)}; ${remedy}`;
    if (fallback) notes.push({ code: 'flag-default', message, file, symbol });
  }
  return { values, notes };
}

// The flags that a kernel's compilation implies, for a link as builtins.
import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import type { LinkedVariable } from '../core/linker.js';
import type { Compilation } from './compilation.js';
import type { FlagValue } from './flag-values.js';
import { ROCM_FLAGS, ROCM_PREFIX } from './rocm-flags.js';

/** Adds to the `given` values one for each of ROCm's constants that the link reads and the kernel does not define. */
export function deriveFlags(
  compilation: Compilation,
  variables: readonly LinkedVariable[],
  given: ReadonlyMap<string, FlagValue>,
): { values: Map<string, FlagValue>; notes: Diagnostic[] } {
  const { file } = compilation.kernel.store;
  const derive = (flag: string) => ROCM_FLAGS[flag]?.[1](compilation, valueOf);
  const valueOf = (flag: string): number | undefined => {
    const value = given.get(flag)?.value ?? derive(flag).value;
    return value === undefined ? undefined : Number(value);
  };
  const values = new Map(given);
  const notes: Diagnostic[] = [];
  for (const { name: symbol, isImported, isUndefined } of variables) {
    if (!symbol.startsWith(ROCM_PREFIX) || given.has(symbol)) continue;
    if (!isUndefined && !(isImported && symbol in ROCM_FLAGS)) continue;
    const { value, isDefault } = derive(symbol) ?? {};
    const lack = `${file}: the kernel does not tell the value of ${printable(symbol)}`;
    if (value === undefined) {
      // Those of the table that can lack a value all follow from the processor.
      const remedy = symbol in ROCM_FLAGS ? 'compile it with -mcpu, or --set __oclc_ISA_version' : 'give it with --set';
      throw new BifpackError('flag-missing-value', `${lack}; ${remedy}`, { file, symbol });
    }
    values.set(symbol, { value: Number(value), isFloat: false });
    const message = `${lack}, so it is clang's default, ${Number(value)}`;
    if (isDefault) notes.push({ code: 'flag-default', message, file, symbol });
  }
  return { values, notes };
}

import { IGC } from './igc.js';
import { ROCM } from './rocm.js';
import type { FlagRule, Vendor } from './vendor.js';

export const VENDORS: readonly Vendor[] = [IGC, ROCM];

export const FLAG_PRESETS = ['vc', 'none'] as const;

export interface KnownFlag extends FlagRule {
  /** What settings and messages call it. */
  readonly name: string;
  /** The globals that stand for it, the current one first. */
  readonly globals: readonly string[];
}

export function flagsOf({ prefix, oldPrefix, hasBareNames, flags }: Vendor): KnownFlag[] {
  return Object.entries(flags).map(([bare, rule]) => ({
    ...rule,
    name: hasBareNames ? bare : prefix + bare,
    globals: oldPrefix === undefined ? [prefix + bare] : [prefix + bare, oldPrefix + bare],
  }));
}

/** Whether a link as builtins must find a value for each of the vendor's flags. */
export function followsCompilation({ flags }: Vendor): boolean {
  return Object.values(flags).some(({ follows }) => follows);
}

// Turns a preset, a file and settings into one checked value for each flag.
import { closest } from 'fastest-levenshtein';
import { BifpackError, usageError } from '../base/diagnostics.js';
import { checkChoice } from '../base/options.js';
import { IGC_FLAGS } from './igc-flags.js';
import { type Complain, isObject, objectOf } from './json-input.js';
import { flagOfGlobal, type FlagKind, KNOWN_FLAGS } from './known-flags.js';

/** @internal */
export const FLAG_PRESETS = ['vc', 'none'] as const;

/** `vc` has the values of IGC's vector compiler. With `none`, each of IGC's flags must be given a value. */
export type FlagPreset = 'vc' | 'none';

/** By a flag's name, or the name of its global. A value may also be text, as on the command line. */
export type FlagValues = Readonly<Record<string, boolean | number | string>>;

/** @internal As the user gave them, but that a file of values has been opened. */
export type GivenFlags = { readonly values?: unknown; readonly set?: unknown };

/** @internal */
export interface FlagValue {
  readonly value: number;
  readonly isFloat: boolean;
}

/** @internal The flags of the module or libraries at hand that are not among the known ones. */
export type OtherFlags = () => ReadonlyMap<string, FlagKind>;

function entriesOfSet(set: unknown): [string, unknown][] {
  if (isObject(set)) return Object.entries(set);
  return [set].flat().map((setting) => {
    const parts = /^([^=]+)=(.*)$/s.exec(String(setting));
    if (!parts) throw usageError(`a setting is "${String(setting)}"; it must be NAME=VALUE`);
    return [parts[1], parts[2]];
  });
}

function describeUnknown(name: string, flags: string[]): string {
  const bare = flags.map((flag) => flag.toLowerCase().replace(/^__(bif_flag_|oclc_)/, ''));
  const nearest = flags[bare.indexOf(closest(name.toLowerCase().replace(/^__(bif_flag_|oclc_)?/, ''), bare))];
  return `there is no flag "${name}" (the nearest is ${nearest}); the flags are ${flags.join(', ')}`;
}

/** @internal By flag, with IGC's first and in their own order. */
export function flagValuesOf(preset: FlagPreset, settings: GivenFlags, others: OtherFlags): Map<string, FlagValue> {
  const values = new Map<string, FlagValue | undefined>();
  const assign = (entries: [string, unknown][], complain: Complain) => {
    for (const [name, given] of entries) {
      const flag = flagOfGlobal(name.trim()) ?? name.trim();
      const kind = KNOWN_FLAGS.get(flag) ?? others().get(flag);
      if (!kind) throw complain(describeUnknown(name, [...KNOWN_FLAGS.keys(), ...others().keys()]));
      const value = kind.parse(given);
      if (value === undefined && given !== null) {
        throw complain(
          `${name} is ${typeof given === 'bigint' ? given : JSON.stringify(given)}; it must be ${kind.accepts}`,
        );
      }
      values.set(flag, value === undefined ? undefined : { value, isFloat: kind.isFloat });
    }
  };
  const isVc = checkChoice('the preset', preset, FLAG_PRESETS) === 'vc';
  assign(
    Object.entries(IGC_FLAGS).map(([flag, [, vc]]) => [flag, isVc ? vc : null]),
    usageError,
  );
  if (settings.values !== undefined) {
    const [given, complain] = objectOf(settings.values, 'values', 'bad-flag-values');
    assign(Object.entries(given), complain);
  }
  assign(entriesOfSet(settings.set ?? []), usageError);
  const missing = [...values.keys()].filter((flag) => !values.get(flag));
  if (missing.length > 0) throw new BifpackError('flag-missing-value', `no value is given for ${missing.join(', ')}`);
  return values as Map<string, FlagValue>;
}

// Turns a preset, a file and settings into one checked value for each flag.
import { closest } from 'fastest-levenshtein';
import { BifpackError, usageError } from '../base/diagnostics.js';
import { checkChoice } from '../base/options.js';
import { FLAG_PRESETS, VENDORS } from '../rules/vendors.js';
import { type Complain, isObject, objectOf } from './json-input.js';
import { flagOfGlobal, type FlagKind, KNOWN_FLAGS, listedKind } from './known-flags.js';

/** `vc` has the values of IGC's vector compiler. With `none`, each of IGC's flags must be given a value. */
export type FlagPreset = 'vc' | 'none';

/** By a flag's name, or the name of its global. A value may also be text, as on the command line. */
export type FlagValues = Readonly<Record<string, boolean | number | string>>;

/** @internal As the user gave them, but that a file of values has been opened. */
export type GivenFlags = { readonly values?: unknown; readonly set?: unknown };

/** @internal */
export interface FlagValue {
  /** A whole number stands for its 32 bits, and a bigint for itself. Without either, the flag must have a value already. */
  readonly value: number | bigint | undefined;
  readonly isFloat: boolean;
  /** Nobody asked for it, so a flag that has a value keeps that. */
  readonly isFallback?: boolean;
}

/** @internal The flags of the inputs that no table lists, and the constant called `name` if they have one. */
export type OtherFlags = (name: string) => ReadonlyMap<string, FlagKind>;

/** @internal */
export function missingValues(flags: readonly string[]): BifpackError {
  return new BifpackError('flag-missing-value', `no value is given for ${flags.join(', ')}`);
}

function entriesOfSet(set: unknown): [string, unknown][] {
  if (isObject(set)) return Object.entries(set);
  return [set].flat().map((setting) => {
    const parts = /^([^=]+)=(.*)$/s.exec(String(setting));
    if (!parts) throw usageError(`a setting is "${String(setting)}"; it must be NAME=VALUE`);
    return [parts[1], parts[2]];
  });
}

function bareName(name: string): string {
  const prefix = [...VENDORS.map((vendor) => vendor.prefix), '__'].find((each) => name.startsWith(each)) ?? '';
  return name.slice(prefix.length).toLowerCase();
}

function describeUnknown(name: string, flags: string[]): string {
  const bare = flags.map(bareName);
  const nearest = flags[bare.indexOf(closest(bareName(name), bare))];
  return `there is no flag "${name}" (the nearest is ${nearest}); the flags are ${flags.join(', ')}`;
}

function valuesOfPreset(preset: FlagPreset | undefined): Map<string, FlagValue> {
  const isNone = preset !== undefined && checkChoice('the preset', preset, FLAG_PRESETS) === 'none';
  const values = new Map<string, FlagValue>();
  for (const { name, kind, vc, isRecent } of KNOWN_FLAGS.values()) {
    if (vc === undefined) continue;
    const isFallback = isNone ? isRecent : preset === undefined;
    values.set(name, { value: isNone ? undefined : Number(vc), isFloat: kind === 'Float', isFallback });
  }
  return values;
}

/** @internal By flag, with the preset's first and in their own order. Without a preset, `vc` fills what has no value. */
export function flagValuesOf(
  preset: FlagPreset | undefined,
  settings: GivenFlags,
  others: OtherFlags,
): Map<string, FlagValue> {
  const values = valuesOfPreset(preset);
  const assign = (entries: [string, unknown][], complain: Complain) => {
    for (const [name, given] of entries) {
      const flag = flagOfGlobal(name.trim()) ?? name.trim();
      const known = KNOWN_FLAGS.get(flag);
      const kind = known ? listedKind(known.kind) : others(flag).get(flag);
      if (!kind) throw complain(describeUnknown(name, [...KNOWN_FLAGS.keys(), ...others(flag).keys()]));
      const value = kind.parse(given);
      if (value === undefined && given !== null) {
        throw complain(
          `${name} is ${typeof given === 'bigint' ? given : JSON.stringify(given)}; it must be ${kind.accepts}`,
        );
      }
      values.set(flag, { value, isFloat: kind.isFloat });
    }
  };
  if (settings.values !== undefined) {
    const [given, complain] = objectOf(settings.values, 'values', 'bad-flag-values');
    assign(Object.entries(given), complain);
  }
  assign(entriesOfSet(settings.set ?? []), usageError);
  const missing = [...values].flatMap(([flag, { value, isFallback }]) =>
    value !== undefined || isFallback ? [] : flag,
  );
  if (missing.length > 0) throw missingValues(missing);
  return values;
}

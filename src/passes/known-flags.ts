// Which globals are flags, and which values each takes.
import { GENERIC_TARGETS } from '../rules/rocm.js';
import { VALUE_KINDS, type ValueKind } from '../rules/vendor.js';
import { flagsOf, type KnownFlag, VENDORS } from '../rules/vendors.js';

export interface FlagKind {
  readonly isFloat: boolean;
  /** For messages. */
  readonly accepts: string;
  /** Takes a value from JSON, or its text from a command line. Returns undefined if it is not accepted. */
  parse(value: unknown): number | bigint | undefined;
}

export const KNOWN_FLAGS: ReadonlyMap<string, KnownFlag> = new Map(
  VENDORS.flatMap(flagsOf).map((flag) => [flag.name, flag]),
);
const BY_GLOBAL = new Map([...KNOWN_FLAGS.values()].flatMap(({ name, globals }) => globals.map((one) => [one, name])));

/** 1000 x major + 100 x minor + stepping, of a processor or a target id such as gfx90a:xnack-. */
export function processorNumberOf(target: string): number | undefined {
  const [processor] = target.split(':');
  const parts = /^gfx(\d{2,3})([\da-f])$/.exec(GENERIC_TARGETS[processor] ?? processor);
  return parts ? 100 * Number(parts[1]) + parseInt(parts[2], 16) : undefined;
}

function textOf(value: unknown): string {
  return ['string', 'number', 'bigint', 'boolean'].includes(typeof value) ? String(value).trim().toLowerCase() : '';
}

function wholeOf(text: string, takesWords: boolean): bigint | undefined {
  if (takesWords && (text === 'true' || text === 'false')) return BigInt(text === 'true');
  return /^([-+]?\d+|0x[\da-f]+)$/.test(text) ? BigInt(text) : undefined;
}

function floatOf(text: string, round = Math.fround): number | undefined {
  const number = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(text) ? round(Number(text)) : NaN;
  return Number.isFinite(number) ? number : undefined;
}

export function listedKind(kind: keyof typeof VALUE_KINDS): FlagKind {
  const { form, least, most, step, accepts }: ValueKind = VALUE_KINDS[kind];
  const parse = (value: unknown) => {
    const text = textOf(value);
    if (form === 'Float') return floatOf(text);
    const number = (form === 'Processor' && processorNumberOf(text)) || Number(wholeOf(text, form === 'Boolean'));
    return number >= least && number <= most && number % step === 0 ? number : undefined;
  };
  return { isFloat: form === 'Float', accepts, parse };
}

export const DOUBLE_KIND: FlagKind = { ...listedKind('Float'), parse: (value) => floatOf(textOf(value), Number) };

/** For a constant that no table lists: whatever fits its type, signed or not, up to 64 bits. */
export function integerKind(width: number): FlagKind {
  const half = 1n << BigInt(Math.min(width, 64) - 1);
  const parse = (value: unknown) => {
    const number = wholeOf(textOf(value), true);
    return number !== undefined && number >= -half && number < 2n * half ? number : undefined;
  };
  return { isFloat: false, accepts: `a whole number from ${-half} to ${2n * half - 1n}`, parse };
}

/**
 * The flag that a global stands for, if any. Newer libraries have flags that no table lists. A vendor's prefix gives
 * those away, and they go by the global's name.
 */
export function flagOfGlobal(name: string): string | undefined {
  return BY_GLOBAL.get(name) ?? (VENDORS.some(({ prefix }) => name.startsWith(prefix)) ? name : undefined);
}

export function globalsOfFlag(flag: string): readonly string[] {
  return KNOWN_FLAGS.get(flag)?.globals ?? [flag];
}

// Which globals are flags, and which values each takes.
import { IGC_FLAGS } from './igc-flags.js';
import { isaNumberOf, ROCM_FLAGS, ROCM_PREFIX, type RocmFlagKind } from './rocm-flags.js';

export const IGC_PREFIX = '__bif_flag_';
/** Before December 2023. Other globals start like this too, so only the listed names count. */
export const OLD_IGC_PREFIX = '__';

export interface FlagKind {
  readonly isFloat: boolean;
  /** For messages. */
  readonly accepts: string;
  /** Takes a value from JSON, or its text from a command line. Returns undefined if it is not accepted. */
  parse(value: unknown): number | undefined;
}

const TRUTHS: Record<string, number> = { true: 1, false: 0, 1: 1, 0: 0 };

function textOf(value: unknown): string {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim().toLowerCase() : '';
}

export function wholeKind(least: number, most: number): FlagKind {
  return {
    isFloat: false,
    accepts: `a whole number from ${least} to ${most}`,
    parse(value) {
      const number = /^([-+]?\d+|0x[\da-f]+)$/.test(textOf(value)) ? Number(value) : NaN;
      return number >= least && number <= most ? number : undefined;
    },
  };
}

export const KINDS = {
  bool: {
    isFloat: false,
    accepts: 'true, false, 1 or 0',
    parse: (value) => (Object.hasOwn(TRUTHS, textOf(value)) ? TRUTHS[textOf(value)] : undefined),
  },
  int: wholeKind(-(2 ** 31), 2 ** 31 - 1),
  enum: wholeKind(0, 2 ** 32 - 1),
  float: {
    isFloat: true,
    accepts: 'a decimal number that fits a float, such as 83.3',
    parse(value) {
      const number = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(textOf(value)) ? Math.fround(Number(value)) : NaN;
      return Number.isFinite(number) ? number : undefined;
    },
  },
} satisfies Record<string, FlagKind>;

const ISA_NUMBER = wholeKind(6000, 99999);

const ROCM_KINDS: Readonly<Record<RocmFlagKind, FlagKind>> = {
  isa: {
    isFloat: false,
    accepts: 'a processor such as gfx90a, or its number (1000 x major + 100 x minor + stepping) such as 9010',
    parse: (value) => ISA_NUMBER.parse(isaNumberOf(textOf(value)) ?? value),
  },
  abi: {
    isFloat: false,
    accepts: '400, 500 or 600',
    parse: (value) => (/^[456]00$/.test(textOf(value)) ? Number(value) : undefined),
  },
  log2: wholeKind(5, 6),
  bool: KINDS.bool,
};

export const KNOWN_FLAGS: ReadonlyMap<string, FlagKind> = new Map<string, FlagKind>([
  ...Object.entries(IGC_FLAGS).map(([flag, [kind]]) => [flag, KINDS[kind]] as const),
  ...Object.entries(ROCM_FLAGS).map(([flag, [kind]]) => [flag, ROCM_KINDS[kind]] as const),
]);

/**
 * The flag that a global stands for, if any: one of IGC's by its bare name, and any other by the global's name. Newer
 * libraries have flags that are not listed here, and the two unmistakable prefixes give them away.
 */
export function flagOfGlobal(name: string): string | undefined {
  for (const prefix of [IGC_PREFIX, OLD_IGC_PREFIX]) {
    if (name.startsWith(prefix) && Object.hasOwn(IGC_FLAGS, name.slice(prefix.length)))
      return name.slice(prefix.length);
  }
  return name.startsWith(IGC_PREFIX) || name.startsWith(ROCM_PREFIX) ? name : undefined;
}

export function globalsOfFlag(flag: string): string[] {
  return Object.hasOwn(IGC_FLAGS, flag) ? [IGC_PREFIX + flag, OLD_IGC_PREFIX + flag] : [flag];
}

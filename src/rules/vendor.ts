// The shape of a vendor's table. The files of this folder are data that `link` and the C++ loader share:
// `node scripts/rules-header.js` writes them into native/include/bifpack/detail/rules.hpp.

/** How a value is spelled. A boolean is also `true` or `false`, and a processor also a name such as `gfx90a`. */
export type ValueForm = 'Boolean' | 'Whole' | 'Processor' | 'Float';

export interface ValueKind {
  readonly form: ValueForm;
  readonly least: number;
  readonly most: number;
  readonly step: number;
  /** For messages. */
  readonly accepts: string;
}

function whole(least: number, most: number): ValueKind {
  return { form: 'Whole', least, most, step: 1, accepts: `a whole number from ${least} to ${most}` };
}

export const VALUE_KINDS = {
  Boolean: { ...whole(0, 1), form: 'Boolean', accepts: 'true, false, 1 or 0' },
  Signed: whole(-(2 ** 31), 2 ** 31 - 1),
  Unsigned: whole(0, 2 ** 32 - 1),
  Float: { ...whole(0, 0), form: 'Float', accepts: 'a decimal number that fits a float, such as 83.3' },
  Processor: {
    ...whole(6000, 99999),
    form: 'Processor',
    accepts: 'a processor such as gfx90a, or its number (1000 x major + 100 x minor + stepping) such as 9010',
  },
  CodeObjectVersion: { ...whole(400, 600), step: 100, accepts: '400, 500 or 600' },
  WaveSizeLog2: whole(5, 6),
} as const satisfies Record<string, ValueKind>;

/** What a kernel can show of its compilation. implied-options.ts and implied-options.hpp read each one. */
export const COMPILER_OPTIONS = [
  'Processor',
  'CodeObjectVersion',
  'WideWaves',
  'WaveSizeLog2',
  'FiniteMath',
  'UnsafeMath',
  'FlushedDenormals',
  'ExactSqrt',
] as const;

export type CompilerOption = (typeof COMPILER_OPTIONS)[number];

export interface FlagRule {
  readonly kind: keyof typeof VALUE_KINDS;
  /** Its value in the preset `vc`. Without one, it has no part in any preset. */
  readonly vc?: boolean | number;
  /** Files of values are older than it, so the preset `none` asks for it only where a module does. */
  readonly isRecent?: boolean;
  /** A link as builtins gives it this option's value. */
  readonly follows?: CompilerOption;
  /** Older libraries declare this float as an `i32`, and load it through a cast. */
  readonly wasInteger?: boolean;
}

export interface Vendor {
  /** Every global that starts with it is a flag, listed or not. */
  readonly prefix: string;
  /** That of older libraries. Other globals start like this too, so only the listed flags count. */
  readonly oldPrefix?: string;
  /** Whether a flag goes by its name without the prefix. */
  readonly hasBareNames?: boolean;
  /** By the name after the prefix. */
  readonly flags: Readonly<Record<string, FlagRule>>;
  /** How clang's driver finds the vendor's libraries, if it does. */
  readonly driver?: {
    /** The option that names their folder. */
    readonly option: string;
    /** The files by which the folder is known. */
    readonly marks: readonly string[];
    /** The files that the driver links whole, and not as builtins. */
    readonly linkedWhole: readonly string[];
  };
}

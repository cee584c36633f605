// The bit patterns of LLVM's floating-point formats.
import { TypeCode } from '../abi/bitcode.js';

interface Format {
  readonly exponentBits: number;
  readonly fractionBits: number;
  /** x87 stores the bit before the point. */
  readonly storesUnit?: true;
}

const DOUBLE: Format = { exponentBits: 11, fractionBits: 52 };
const FORMATS: Partial<Record<TypeCode, Format>> = {
  [TypeCode.Half]: { exponentBits: 5, fractionBits: 10 },
  [TypeCode.BFloat]: { exponentBits: 8, fractionBits: 7 },
  [TypeCode.Float]: { exponentBits: 8, fractionBits: 23 },
  [TypeCode.X86Fp80]: { exponentBits: 15, fractionBits: 63, storesUnit: true },
  [TypeCode.Fp128]: { exponentBits: 15, fractionBits: 112 },
};

/** Every finite value of every format is a whole multiple of two to the minus this. */
const SCALE = 16494;

/** A magnitude in units of 2^-SCALE; or, as a number, infinity or NaN. */
interface Decoded {
  readonly isNegative: boolean;
  readonly magnitude: bigint | number;
}

function decode({ exponentBits, fractionBits, storesUnit }: Format, bits: bigint): Decoded {
  const stored = fractionBits + (storesUnit ? 1 : 0);
  const exponent = Number(BigInt.asUintN(exponentBits, bits >> BigInt(stored)));
  const fraction = BigInt.asUintN(fractionBits, bits);
  const isNegative = ((bits >> BigInt(stored + exponentBits)) & 1n) === 1n;
  if (exponent === 2 ** exponentBits - 1) return { isNegative, magnitude: fraction === 0n ? Infinity : NaN };
  const significand = exponent === 0 ? fraction : fraction | (1n << BigInt(fractionBits));
  const bias = 2 ** (exponentBits - 1) - 1;
  return { isNegative, magnitude: significand << BigInt(Math.max(exponent, 1) - bias - fractionBits + SCALE) };
}

/** Rounds to nearest, ties to even. */
function encode({ exponentBits, fractionBits, storesUnit }: Format, { isNegative, magnitude }: Decoded): bigint {
  const unit = 1n << BigInt(fractionBits);
  const infinity = BigInt(2 ** exponentBits - 1) * unit;
  let bits = Number.isNaN(magnitude) ? infinity | (unit >> 1n) : infinity;
  if (typeof magnitude === 'bigint') {
    const leastShift = SCALE - (2 ** (exponentBits - 1) - 2) - fractionBits;
    const shift = BigInt(Math.max(magnitude.toString(2).length - 1 - fractionBits, leastShift));
    const kept = magnitude >> shift;
    const twiceRest = (magnitude - (kept << shift)) * 2n + (kept & 1n);
    // The significand's leading bit, and any carry out of it, add to the exponent.
    const finite = (shift - BigInt(leastShift)) * unit + kept + (twiceRest > 1n << shift ? 1n : 0n);
    if (finite < infinity) bits = finite;
  }
  const head = (isNegative ? 1n << BigInt(exponentBits) : 0n) | (bits / unit);
  return (storesUnit ? head * 2n + (bits >= unit ? 1n : 0n) : head) * unit + (bits % unit);
}

/** A `ppc_fp128` is the sum of two doubles, the greater in its low bits. Read as one double, it is rounded. */
function formatOf(code: TypeCode): Format {
  return FORMATS[code] ?? DOUBLE;
}

const scratch = new DataView(new ArrayBuffer(8));

export function bitsOfFloat(code: TypeCode, value: number): bigint {
  scratch.setFloat64(0, value);
  const bits = scratch.getBigUint64(0);
  // A NaN's bits differ between hosts.
  if (Number.isNaN(value)) return encode(formatOf(code), { isNegative: false, magnitude: NaN });
  return code in FORMATS ? encode(formatOf(code), decode(DOUBLE, bits)) : bits;
}

/** The nearest JavaScript number. */
export function floatOfBits(code: TypeCode, bits: bigint): number {
  scratch.setBigUint64(0, code in FORMATS ? encode(DOUBLE, decode(formatOf(code), bits)) : BigInt.asUintN(64, bits));
  return scratch.getFloat64(0);
}

/** Something that `<` and `>` order exactly as the format does, however wide it is. */
export function orderOfBits(code: TypeCode, bits: bigint): bigint | number {
  const { isNegative, magnitude } = decode(formatOf(code), bits);
  const order = isNegative ? -magnitude : magnitude;
  if (code !== TypeCode.PpcFp128 || typeof order === 'number') return order;
  const rest = orderOfBits(TypeCode.Double, bits >> 64n);
  return typeof rest === 'number' ? rest : order + rest;
}

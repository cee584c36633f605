// Reads an error budget as LLVM reads a floating-point number. `Number` and `parseFloat` each accept more than that.

const DECIMAL = /^([-+]?(?:\d+\.?\d*|\.\d+))(?:e([-+]?\d+)|e[-+]?)?$/i;
const HEXADECIMAL = /^([-+]?)0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)p([-+]?\d+)$/i;
const PAYLOAD = '(0[xX][\\da-fA-F]+|0[0-7]*|[1-9]\\d*)';
const NOT_A_NUMBER = new RegExp(`^-?[sS]?(nan|NaN)(${PAYLOAD}|\\(${PAYLOAD}\\))?$`);
/** More than a double holds, so that the lowest can stand for all the bits that are cut off. */
const KEPT_BITS = 64;

function hexadecimalValue(digits: string, exponent: number): number {
  const whole = BigInt(`0x${digits}`);
  if (whole === 0n) return 0;
  const excess = BigInt(whole.toString(2).length - KEPT_BITS);
  const kept = (whole >> excess) | ((whole >> excess) << excess === whole ? 0n : 1n);
  // Scaled to between 1 and 2 first, so that the power overflows only if the result does.
  return (Number(kept) / 2 ** (KEPT_BITS - 1)) * 2 ** (exponent + Number(excess) + KEPT_BITS - 1);
}

/** In units in the last place. Malformed text counts as 0. */
export function parseMaxError(text: string): number {
  const decimal = DECIMAL.exec(text);
  if (decimal) return Number(`${decimal[1]}e${decimal[2] ?? 0}`);
  const hexadecimal = HEXADECIMAL.exec(text);
  if (hexadecimal) {
    const [, sign, before, after, exponent] = hexadecimal;
    return (sign === '-' ? -1 : 1) * hexadecimalValue(before + after, Number(exponent) - 4 * after.length);
  }
  if (['inf', 'INFINITY', '+Inf'].includes(text)) return Infinity;
  if (['-inf', '-INFINITY', '-Inf'].includes(text)) return -Infinity;
  return NOT_A_NUMBER.test(text) ? NaN : 0;
}

// The numbers that instruction records use for operations, predicates and flags.
import { CallFlag } from '../abi/editing.js';
import { checkWhole, lookUp } from './misuse.js';

// prettier-ignore
export const INTEGER_OPERATIONS = {
  add: 0, sub: 1, mul: 2, udiv: 3, sdiv: 4, urem: 5, srem: 6, shl: 7, lshr: 8, ashr: 9, and: 10, or: 11, xor: 12,
} as const;

export const FLOAT_OPERATIONS = { fadd: 0, fsub: 1, fmul: 2, fdiv: 4, frem: 6 } as const;

// prettier-ignore
export const CASTS = {
  trunc: 0, zext: 1, sext: 2, fptoui: 3, fptosi: 4, uitofp: 5, sitofp: 6, fptrunc: 7, fpext: 8, ptrtoint: 9,
  inttoptr: 10, bitcast: 11, addrspacecast: 12, ptrtoaddr: 13,
} as const;

/** Bit 0 holds for equal operands, bit 1 for greater, bit 2 for less, and bit 3 where one is NaN. */
// prettier-ignore
export const FLOAT_PREDICATES = {
  false: 0, oeq: 1, ogt: 2, oge: 3, olt: 4, ole: 5, one: 6, ord: 7,
  uno: 8, ueq: 9, ugt: 10, uge: 11, ult: 12, ule: 13, une: 14, true: 15,
} as const;

// prettier-ignore
export const INTEGER_PREDICATES = {
  eq: 32, ne: 33, ugt: 34, uge: 35, ult: 36, ule: 37, sgt: 38, sge: 39, slt: 40, sle: 41,
} as const;

export const FAST_MATH_FLAGS = { nnan: 2, ninf: 4, nsz: 8, arcp: 16, contract: 32, afn: 64, reassoc: 128 } as const;

export type Cast = Exclude<keyof typeof CASTS, 'ptrtoaddr'>;
export type FloatPredicate = keyof typeof FLOAT_PREDICATES;
export type IntegerPredicate = keyof typeof INTEGER_PREDICATES;
export type FastMathFlag = keyof typeof FAST_MATH_FLAGS;

/** LLVM's numbers for the calling conventions of GPU code. Any other number may be used too. */
export const CallingConvention = Object.freeze({
  c: 0,
  fast: 8,
  ptxKernel: 71,
  spirFunc: 75,
  spirKernel: 76,
  amdgpuKernel: 91,
});

export function checkCallingConvention(convention: number): number {
  return checkWhole('the calling convention', convention, 0, CallFlag.ConventionMask);
}

export function encodeFastMath(flags: readonly FastMathFlag[]): number {
  return flags.reduce((bits, flag) => bits | lookUp('a fast-math flag', FAST_MATH_FLAGS, flag), 0);
}

// The functions and variables whose names have a meaning to LLVM.
import { TypeCode } from '../abi/bitcode.js';
import { Since } from '../abi/releases.js';
import { COMPILER_USED_LIST, CONSTRUCTOR_LIST, DESTRUCTOR_LIST, USED_LIST } from '../abi/reserved-names.js';
import { isReserved } from '../base/names.js';
import type { Constant } from './constant.js';
import type { Type } from './type.js';

export const USED_LISTS = [USED_LIST, COMPILER_USED_LIST];
export const CONSTRUCTOR_LISTS = [CONSTRUCTOR_LIST, DESTRUCTOR_LIST];

/**
 * Of the intrinsics that programs most often declare: the result, then the parameters. `F` is one floating-point type
 * throughout, `I` one integer type, and `P` a pointer. LLVM has thousands more, nearly all for one target each.
 */
const SIGNATURES = Object.entries({
  'F F': `sqrt sin cos tan exp exp2 exp10 log log2 log10 fabs floor ceil trunc rint nearbyint round roundeven
    canonicalize`,
  'F F F': 'pow minnum maxnum minimum maximum copysign',
  'F F F F': 'fma fmuladd',
  'F F I': 'powi ldexp',
  'I I': 'ctpop bswap bitreverse',
  'I I i1': 'ctlz cttz abs',
  'I I I': 'smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat expect',
  'I I I I': 'fshl fshr',
  void: 'trap debugtrap donothing sideeffect',
  'void i1': 'assume',
  'void P P I i1': 'memcpy memmove',
  'void P i8 I i1': 'memset',
});
const KINDS: Record<string, string> = { F: 'float', I: 'integer', P: 'pointer' };
/** What an overload's types add to the name. */
const SUFFIX = /(\.(nxv\d+|v\d+)?(b?f\d+|i\d+|ppcf128|p\d[^.]*))*$/;

export function faultOfSignature(name: string, type: Type): string | undefined {
  const base = name.slice('llvm.'.length).replace(SUFFIX, '');
  const wanted = SIGNATURES.find(([, names]) => names.split(/\s+/).includes(base))?.[0].split(' ');
  if (!wanted || (base.startsWith('mem') && type.store.release < Since.ShorterMemoryIntrinsics)) return undefined;
  const types = [type.result as Type, ...type.parameters];
  const fits = (word: string, at: number) =>
    word in KINDS
      ? types[at].scalar.kind === KINDS[word] && (word === 'P' || types[at] === types[wanted.indexOf(word)])
      : String(types[at]) === word;
  if (!type.isVariadic && types.length === wanted.length && wanted.every(fits)) return undefined;
  return `LLVM's ${base} does not have the type ${type}`;
}

export function faultOfMention({ globals }: Constant): string | undefined {
  for (const global of globals) {
    const { name, valueType } = global;
    const isList = USED_LISTS.includes(name) || CONSTRUCTOR_LISTS.includes(name);
    if (isList || (isReserved(name) && valueType.kind === 'function')) return `${global} has no address`;
  }
  return undefined;
}

export function isOnlyForIntrinsics({ result, parameters }: Type): boolean {
  return [result as Type, ...parameters].some(({ code }) => code === TypeCode.Metadata || code === TypeCode.Token);
}

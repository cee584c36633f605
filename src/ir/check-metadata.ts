// What LLVM's verifier asks of the metadata kinds, named lists and module flags that it knows.
import { MetadataCode } from '../abi/bitcode.js';
import { Constant } from './constant.js';
import type { GlobalValue } from './global.js';
import type { Metadata } from './metadata.js';
import type { Type } from './type.js';

/** What a node must be, and whether it is. */
type Rule<Owner> = readonly [wanted: string, holds: (node: Metadata, owner: Owner) => boolean];

const constantIn = (node: Metadata | null | undefined) => (node?.value instanceof Constant ? node.value : undefined);
const isInteger = (node: Metadata | null | undefined, width?: number) =>
  constantIn(node)?.kind === 'integer' && (width === undefined || constantIn(node)?.type.width === width);
const isTuple = (node: Metadata, length: number) => node.kind === 'tuple' && node.operands.length === length;

/** Pairs of bounds, in ascending order, that neither touch nor are empty. */
function isRange(node: Metadata, type: Type | undefined): boolean {
  const bounds = node.operands.map(constantIn);
  if (bounds.length === 0 || bounds.length % 2 !== 0) return false;
  if (!bounds.every((bound) => bound?.kind === 'integer' && bound.type === (type ?? bounds[0]?.type))) return false;
  const values = bounds.map((bound) => bound?.signed as bigint);
  return values.length === 2
    ? values[0] !== values[1]
    : values.every((value, at) => at === 0 || values[at - 1] < value);
}

const pointsElsewhere: Rule<GlobalValue> = [
  'one other global',
  (node, owner) => {
    const target = constantIn(node.operands[0]);
    return (
      isTuple(node, 1) && target?.type.kind === 'pointer' && target.globals.size === 1 && !target.globals.has(owner)
    );
  },
];

const ON_GLOBALS: Record<string, Rule<GlobalValue>> = {
  associated: pointsElsewhere,
  'implicit.ref': pointsElsewhere,
  absolute_symbol: [
    "a range of integers of the pointer's width",
    (node, { store, type }) => {
      const isAll = isTuple(node, 2) && node.operands.every((bound) => constantIn(bound)?.signed === -1n);
      return isInteger(node.operands[0], store.pointerWidth(type.addressSpace)) && (isAll || isRange(node, undefined));
    },
  ],
  kcfi_type: ['one i32', (node) => isTuple(node, 1) && isInteger(node.operands[0], 32)],
  prof: [
    "a definition's function_entry_count",
    ({ operands: [name, count] }, { isDeclaration }) =>
      !isDeclaration && /^(synthetic_)?function_entry_count$/.test(name?.text ?? '') && isInteger(count),
  ],
};

interface Instruction {
  readonly opcode: string;
  readonly type: Type;
}

const loadsPointer = ({ opcode, type }: Instruction) => opcode === 'load' && type.kind === 'pointer';
const bytesOfLoad: Rule<Instruction> = [
  'one i64, on a load of a pointer',
  (node, owner) => loadsPointer(owner) && isTuple(node, 1) && isInteger(node.operands[0], 64),
];

const ON_INSTRUCTIONS: Record<string, Rule<Instruction>> = {
  fpmath: [
    'one positive float, on a floating-point result',
    (node, { type }) => {
      const error = constantIn(node.operands[0]);
      const isError = error?.type.width === 32 && Number.isFinite(error.float) && Number(error.float) > 0;
      return isTuple(node, 1) && isError && type.scalar.kind === 'float';
    },
  ],
  range: [
    "ranges of the result's type, on a load or a call",
    (node, { opcode, type }) => ['load', 'call', 'invoke'].includes(opcode) && isRange(node, type.scalar),
  ],
  nonnull: ['an empty tuple, on a load of a pointer', (node, owner) => loadsPointer(owner) && isTuple(node, 0)],
  align: bytesOfLoad,
  dereferenceable: bytesOfLoad,
  dereferenceable_or_null: bytesOfLoad,
};

const oneString: Rule<undefined> = ['one string', (node) => isTuple(node, 1) && node.operands[0]?.text !== undefined];

const IN_LISTS: Record<string, Rule<undefined>> = {
  'llvm.ident': oneString,
  'llvm.commandline': oneString,
  'llvm.dbg.cu': ['a compile unit', ({ code }) => code === MetadataCode.CompileUnit],
};

const anInteger: Rule<undefined> = [
  'an integer that is not negative',
  (node) => isInteger(node) && Number(constantIn(node)?.signed) >= 0,
];
const INTEGER_FLAGS = [
  'wchar_size',
  'SemanticInterposition',
  'PIC Level',
  'PIE Level',
  'branch-target-enforcement',
  'sign-return-address',
];

const OF_FLAGS: Record<string, Rule<undefined>> = {
  ...Object.fromEntries(INTEGER_FLAGS.map((key) => [key, anInteger])),
  'CG Profile': [
    'a list of caller, callee and count',
    ({ kind, operands }) => kind === 'tuple' && operands.every((edge) => edge && isTuple(edge, 3)),
  ],
  'Linker Options': ['left to !llvm.linker.options', () => false],
};

function judge<Owner>(rules: Record<string, Rule<Owner>>) {
  return (name: string, node: Metadata, owner: Owner): string | undefined =>
    Object.hasOwn(rules, name) && !rules[name][1](node, owner) ? `!${name} must be ${rules[name][0]}` : undefined;
}

export const faultOnGlobal = judge(ON_GLOBALS);
export const faultOnInstruction = judge(ON_INSTRUCTIONS);
export const faultInList = judge(IN_LISTS);
export const faultOfFlag = judge(OF_FLAGS);

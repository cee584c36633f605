// What LLVM's verifier asks of the attachments of globals, the named lists and the module flags that it knows.
import { MetadataCode } from '../abi/bitcode.js';
import type { GlobalValue } from './global.js';
import { constantIn, isInteger, isRange, isTuple, judge, type Rule } from './node-shapes.js';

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

export const faultOnGlobal = judge(ON_GLOBALS);
export const faultInList = judge(IN_LISTS);
export const faultOfFlag = judge(OF_FLAGS);

// What LLVM's verifier asks of the attachments of instructions.
import { MetadataCode } from '../abi/bitcode.js';
import { Since } from '../abi/releases.js';
import type { Metadata } from './metadata.js';
import { constantIn, isInteger, isRange, isTuple, judge, type Rule } from './node-shapes.js';
import type { Type } from './type.js';

interface Instruction {
  readonly store: { readonly release: number };
  readonly opcode: string;
  readonly type: Type;
  readonly operands: readonly { readonly type: Type }[];
}

type Operand = Metadata | null | undefined;
type Shape = (node: Operand) => boolean;

const CALLS = ['call', 'invoke', 'callbr'];
const ACCESSES = ['load', 'store', 'atomicrmw', 'cmpxchg', ...CALLS];
const LARGEST_ALIGNMENT = 1n << 32n;
const CAPTURES = ['address', 'address_is_null', 'provenance', 'read_provenance'];

const isString: Shape = (node) => node?.kind === 'string';
const isNumber: Shape = (node) => isInteger(node);
const isEmpty: Shape = (node) => !!node && isTuple(node, 0);

/** A tuple that starts with the `first` shapes, and then has any number of the `rest`. */
function tupleOf(first: readonly Shape[], rest: Shape = () => false): Shape {
  return (node) =>
    node?.kind === 'tuple' &&
    node.operands.length >= first.length &&
    node.operands.every((operand, at) => (first[at] ?? rest)(operand));
}

const oneOrMore = (shape: Shape) => tupleOf([shape], shape);
const oneOrList = (shape: Shape) => (node: Operand) => shape(node) || tupleOf([], shape)(node);

/** A scope or a domain starts with itself or a name, and may end in a comment. */
function identified(...parts: Shape[]): Shape {
  return (node) => {
    const shapes = [(first: Operand) => first === node || isString(first), ...parts];
    return tupleOf(shapes)(node) || tupleOf([...shapes, isString])(node);
  };
}

function on(opcodes: readonly string[], wanted: string, shape: Shape): Rule<Instruction> {
  return [`${wanted}, on ${opcodes.join(' or ')}`, (node, { opcode }) => opcodes.includes(opcode) && shape(node)];
}

function onPointer(opcodes: readonly string[], wanted: string, shape: Shape): Rule<Instruction> {
  const [words, holds] = on(opcodes, wanted, shape);
  return [
    `${words} with a pointer as its result`,
    (node, owner) => owner.type.kind === 'pointer' && holds(node, owner),
  ];
}

const isSize = tupleOf([(bytes) => isInteger(bytes, 64)]);

function isAlignment(node: Operand): boolean {
  const bytes = constantIn(node?.operands[0])?.signed ?? 0n;
  return isSize(node) && bytes > 0n && LARGEST_ALIGNMENT % bytes === 0n;
}

function weightCountsOf({ opcode, operands }: Instruction): number[] {
  if (['br', 'switch', 'indirectbr', 'callbr'].includes(opcode))
    return [operands.filter(({ type }) => type.kind === 'label').length];
  return { call: [1], invoke: [1, 2], select: [2] }[opcode] ?? [];
}

function isProfile({ operands: [name, ...values] }: Metadata, owner: Instruction): boolean {
  if (name?.text === 'unknown') return weightCountsOf(owner).length > 0 && values.length === 1 && !!values[0]?.text;
  if (name?.text === 'VP') {
    const isKind = isInteger(values[0]) && [0n, 1n, 2n].includes(constantIn(values[0])?.signed as bigint);
    const isPlaced = CALLS.includes(owner.opcode) || constantIn(values[0])?.signed === 2n;
    return isKind && isPlaced && values.length % 2 === 0 && values.every(isNumber);
  }
  const weights = values.slice(values[0]?.text === 'expected' ? 1 : 0);
  return name?.text === 'branch_weights' && weightCountsOf(owner).includes(weights.length) && weights.every(isNumber);
}

const isNode: Shape = (node) => node?.kind === 'tuple';
const isCallStack = oneOrMore(isNumber);
const scopes: Rule<Instruction> = ['a list of alias scopes', tupleOf([], identified(identified()))];
const dereferenceable = onPointer(['load', 'inttoptr'], 'one i64', isSize);

const RULES: Record<string, Rule<Instruction>> = {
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
  nonnull: onPointer(['load'], 'an empty tuple', isEmpty),
  nofree: onPointer(['inttoptr'], 'an empty tuple', isEmpty),
  align: onPointer(['load'], 'a power of two as an i64', isAlignment),
  dereferenceable,
  dereferenceable_or_null: dereferenceable,
  captures: [
    `some of ${CAPTURES.join(', ')}, on a store of a pointer`,
    (node, { opcode, operands }) =>
      opcode === 'store' &&
      operands[0].type.kind === 'pointer' &&
      oneOrMore((word) => CAPTURES.includes(word?.text ?? ''))(node),
  ],
  'invariant.group': on(['load', 'store'], 'a tuple', isNode),
  'noalias.addrspace': on(
    ['load', 'store', 'atomicrmw', 'cmpxchg', 'call'],
    'ranges of i32',
    (node) => isInteger(node?.operands[0], 32) && isRange(node as Metadata, undefined),
  ),
  'alias.scope': scopes,
  noalias: scopes,
  // A reader that meets one bad tag drops those of the whole module.
  tbaa: on(
    [...ACCESSES, 'va_arg'],
    'an access tag',
    (node) => tupleOf([isNode, isNode, isNumber], isNumber)(node) || tupleOf([isString, isNode], isNumber)(node),
  ),
  'llvm.access.group': [
    'an empty distinct tuple, or a list of them',
    oneOrList((group) => isEmpty(group) && group?.code === MetadataCode.DistinctTuple),
  ],
  mmra: on([...ACCESSES, 'fence'], 'a pair of strings, or a list of them', oneOrList(tupleOf([isString, isString]))),
  DIAssignID: on(['alloca', 'store', 'call'], "another instruction's", (node) => node?.code === MetadataCode.AssignId),
  annotation: [
    'a list of strings',
    (node, { store }) => oneOrMore(store.release >= Since.NestedAnnotations ? oneOrList(isString) : isString)(node),
  ],
  // The verifier does not look, but the reader crashes.
  'llvm.loop': ["a loop's id and then its properties", tupleOf([() => true], (property) => !!property)],
  prof: ['branch_weights with a weight for each outcome, or a value profile', isProfile],
  callsite: on(CALLS, 'integers', isCallStack),
  memprof: on(
    CALLS,
    'a list of call stacks with their types',
    oneOrMore(tupleOf([isCallStack, isString], tupleOf([isNumber, isNumber]))),
  ),
  alloc_token: on(CALLS, 'a string and an integer', tupleOf([isString, isNumber])),
  callee_type: on(
    CALLS,
    'a list of generalized types',
    tupleOf(
      [],
      tupleOf([(offset) => constantIn(offset)?.signed === 0n, (name) => !!name?.text?.endsWith('.generalized')]),
    ),
  ),
};

export const faultOnInstruction = judge(RULES);

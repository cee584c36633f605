// The rules that hold only for a finished function. What one instruction can get wrong is refused when it is made.
import { BifpackError } from '../base/diagnostics.js';
import { isReserved } from '../base/names.js';
import type { BasicBlock } from './block.js';
import type { Body } from './body.js';
import { CallInstruction } from './call.js';
import { faultOfAttributes } from './check-attributes.js';
import { Constant } from './constant.js';
import { isCallable } from './conventions.js';
import { Dominators } from './dominators.js';
import { Instruction, PhiInstruction } from './instruction.js';
import { faultOfMention, isOnlyForIntrinsics } from './intrinsics.js';
import type { Value } from './value.js';

const ONLY_AS_THE_CALLEE = ['speculatable', 'immarg'];

function faultOfShape(block: BasicBlock): string | undefined {
  if (!block.terminator) return `${block} does not end in a terminator`;
  for (const [at, instruction] of block.list.entries()) {
    const before = block.list[at - 1];
    if (before?.isTerminator) return `${instruction} follows the terminator of ${block}`;
    if (instruction instanceof PhiInstruction && before && !(before instanceof PhiInstruction)) {
      return `${instruction} is not at the start of ${block}`;
    }
  }
  return undefined;
}

function faultOfPhi(phi: PhiInstruction, predecessors: readonly BasicBlock[]): string | undefined {
  const edges = new Map<BasicBlock, number>();
  const values = new Map<BasicBlock, Value>();
  for (const block of predecessors) edges.set(block, (edges.get(block) ?? 0) + 1);
  for (const { value, block } of phi.incoming) {
    if ((values.get(block) ?? value) !== value) return `${phi} has two different values for ${block}`;
    values.set(block, value);
    edges.set(block, (edges.get(block) ?? 0) - 1);
  }
  const [block, missing = 0] = [...edges].find(([, count]) => count !== 0) ?? [];
  return block && `${phi} has ${missing > 0 ? 'fewer' : 'more'} values for ${block} than there are edges from it`;
}

function faultOfCall(call: CallInstruction): string | undefined {
  const { callee, callingConvention, savedAttributes, attributes, store } = call;
  const intrinsic = isReserved(callee.name) ? call.target : undefined;
  if (!isCallable(callingConvention, store.release)) return `${callee} is a kernel or a shader, and cannot be called`;
  if (call.isMustTail && callingConvention !== call.function.callingConvention)
    return `the musttail call of ${callee} must have its caller's calling convention`;
  const fault =
    savedAttributes &&
    faultOfAttributes({
      attributes,
      before: savedAttributes,
      result: call.type,
      parameters: call.arguments.map(({ type }) => type),
      isFresh: false,
    });
  if (fault) return `the call of ${callee}: ${fault}`;
  if (call.isRetargeted || savedAttributes) {
    const unmatched = attributes.entries.find(
      ({ place, attribute: { name } }) =>
        ONLY_AS_THE_CALLEE.includes(name) && !call.target?.attributes.get(place, name),
    );
    if (unmatched) return `the call of ${callee} cannot be ${unmatched.attribute.name} unless its callee is`;
  }
  if (!intrinsic) {
    const hasElementType = () => attributes.entries.some(({ attribute }) => attribute.name === 'elementtype');
    const needsIntrinsic = call.isRetargeted && (isOnlyForIntrinsics(call.functionType) || hasElementType());
    return needsIntrinsic ? `only an intrinsic can be called as ${callee} is` : undefined;
  }
  if (intrinsic.valueType !== call.functionType) return `${callee} is called as ${call.functionType}`;
  const isLiteral = (value: Value) => value instanceof Constant && !['global', 'expression'].includes(value.kind);
  const at = call.arguments.findIndex((value, at) => !isLiteral(value) && intrinsic.attributes.get(at, 'immarg'));
  return at < 0 ? undefined : `argument ${at} of ${callee} must be a literal constant`;
}

function faultOfConstants(instruction: Instruction): string | undefined {
  const callee =
    instruction instanceof CallInstruction && instruction.callee === instruction.target
      ? instruction.callee
      : undefined;
  const { fields } = instruction;
  const calleeAt = callee ? fields.indexOf(callee) : -1;
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at];
    const fault = field instanceof Constant && at !== calleeAt && faultOfMention(field);
    if (fault) return fault;
  }
  return undefined;
}

function faultOfUses(block: BasicBlock, dominators: Dominators): string | undefined {
  const done = new Set<Instruction>();
  for (const user of block.list) {
    const { inputs } = user;
    const isPhi = user instanceof PhiInstruction;
    for (let at = 0; at < inputs.length; at++) {
      const value = inputs[at];
      // A phi uses a value at the end of the block that it names next.
      const where = isPhi ? (inputs[at + 1] as BasicBlock) : block;
      if (!(value instanceof Instruction) || !dominators.isReachable(where)) continue;
      const isEarly = !isPhi && value.block === block && !done.has(value);
      if (isEarly || !dominators.dominates(value.block, where))
        return `${user} can be reached before ${value}, which it uses`;
    }
    done.add(user);
  }
  return undefined;
}

export function checkBody({ blocks, function: owner, store }: Body): void {
  const refuse = (fault: string | undefined) => {
    if (fault) throw new BifpackError('invalid-ir', `${owner}: ${fault}`, { file: store.file, symbol: owner.name });
  };
  const predecessors = new Map<BasicBlock, BasicBlock[]>(blocks.map((block) => [block, []]));
  for (const block of blocks) {
    refuse(faultOfShape(block));
    for (const successor of block.successors) predecessors.get(successor)?.push(block);
  }
  if (predecessors.get(blocks[0])?.length) refuse('a branch leads to the first block');
  const dominators = new Dominators(blocks[0], predecessors);
  for (const [block, before] of predecessors) {
    for (const instruction of block.list) {
      if (instruction instanceof PhiInstruction) refuse(faultOfPhi(instruction, before));
      if (instruction instanceof CallInstruction) refuse(faultOfCall(instruction));
      refuse(faultOfConstants(instruction));
    }
    refuse(faultOfUses(block, dominators));
  }
}

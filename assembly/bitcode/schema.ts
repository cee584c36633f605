// The core's side of src/abi/schema.js: each record's effect, and its pattern, with one letter for each operand.
import { Effect, MetadataCode } from '../../src/abi/bitcode';
import { CallFlag } from '../../src/abi/editing';
import { Fault } from '../../src/abi/faults';
import { CallOperand, CompileUnitNode } from '../../src/abi/operands.generated';
import { fail } from '../base/fault';
import { Record } from '../bitstream/record';
import { nodePattern } from './patterns.generated';

export { Effect } from '../../src/abi/bitcode';
export {
  ATTRIBUTE_GROUP_PATTERN,
  ATTRIBUTE_LIST_PATTERN,
  BLOCK_NAME_PATTERN,
  constantEffectOf,
  constantPattern,
  effectOf,
  GLOBAL_ATTACHMENT_PATTERN,
  globalPattern,
  instructionPattern,
  NAMED_LIST_PATTERN,
  nodeEffectOf,
  nodePattern,
  typeEffectOf,
  typePattern,
  VALUE_NAME_PATTERN,
} from './patterns.generated';

export function metadataPattern(record: Record): string {
  const pattern = nodePattern(record);
  if (pattern === null) fail(Fault.MalformedRecord, record.code);
  return changetype<string>(pattern);
}

/** For a record of either kind of attachment, whose code a caller may not have set. */
export function attachmentPattern(record: Record): string {
  return record.length & 1 ? '.*km' : '*km';
}

export function isInstruction(effect: Effect): bool {
  return effect == Effect.Instruction || effect == Effect.Value || effect == Effect.Call;
}

export function isDebugInfo(effect: Effect): bool {
  return effect == Effect.Location || effect == Effect.DebugRecord;
}

/** Where a call record holds its function type. The callee follows. */
export function calleeTypeAt(call: Record): i32 {
  return (call.field(CallOperand.Flags) & CallFlag.HasFastMath ? CallOperand.FastMath : CallOperand.Flags) + 1;
}

/** The operands of a compile unit that are lists. */
export const enum UnitList {
  Enums = CompileUnitNode.Enums,
  RetainedTypes = CompileUnitNode.RetainedTypes,
  Subprograms = CompileUnitNode.Subprograms,
  Variables = CompileUnitNode.Variables,
  Imports = CompileUnitNode.Imports,
  Macros = CompileUnitNode.Macros,
}

// prettier-ignore
export const UNIT_LISTS: StaticArray<UnitList> = [
  UnitList.Enums, UnitList.RetainedTypes, UnitList.Subprograms, UnitList.Variables, UnitList.Imports, UnitList.Macros,
];

export function clearUnitLists(node: Record): void {
  for (let at = 0; node.code == MetadataCode.CompileUnit && at < UNIT_LISTS.length; at++)
    node.setField(UNIT_LISTS[at], 0);
}

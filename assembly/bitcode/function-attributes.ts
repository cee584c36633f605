// Reads the attributes that a list gives a function or call as a whole, and adds lists with others in their place.
import { DENORMAL_ENVIRONMENT } from '../../src/abi/attributes';
import { AttributeForm, Code } from '../../src/abi/bitcode';
import { AttributeGroupRecord } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Record } from '../bitstream/record';
import { Module } from './module';
import { Operands } from './operands';
import { keepRecord } from './streams';
import { walkAttribute } from './walk';

/** Where a group's attributes start, after its id and what it applies to. */
export const FIRST_ATTRIBUTE: i32 = AttributeGroupRecord.Attributes;
const WHOLE_FUNCTION: u64 = 0xffffffff;
const list = new Record();
const other = new Record();

/** Fills `group`, with no attribute if the list is NONE or has none for the function. */
export function readFunctionAttributes(module: Module, id: i32, group: Record): Record {
  if (id != NONE) module.read(module.attributeLists[id], list);
  for (let at = 0; id != NONE && at < list.length; at++) {
    module.readAttributeGroup(list.field(at), group);
    if (group.operands[AttributeGroupRecord.Place] == WHOLE_FUNCTION) return group;
  }
  return group.start(Code.AttributeGroup).add(0).add(WHOLE_FUNCTION);
}

/** Returns whether the group had the attribute. */
export function removeEnumAttribute(module: Module, group: Record, kind: i32): bool {
  const operands = group.operands;
  const visitor = new Operands(module);
  for (let at = FIRST_ATTRIBUTE; at < group.length; at = walkAttribute<Operands>(group, at, visitor)) {
    if (group.field(at) != AttributeForm.Enum || group.field(at + 1) != kind) continue;
    for (let next = at + 2; next < group.length; next++) operands[next - 2] = operands[next];
    operands.length -= 2;
    return true;
  }
  return false;
}

/** Removes the attributes that hold no number or type, and the denormal modes, from the group, and returns their operands. */
export function takePlainAttributes(module: Module, group: Record): Ints {
  const operands = group.operands;
  const visitor = new Operands(module);
  const taken = ints();
  let kept = FIRST_ATTRIBUTE;
  for (let at = FIRST_ATTRIBUTE; at < group.length;) {
    const form = group.field(at);
    const isPlain = form == AttributeForm.Enum || form == AttributeForm.Key || form == AttributeForm.KeyAndValue;
    const isModes = form == AttributeForm.Integer && group.field(at + 1) == DENORMAL_ENVIRONMENT;
    for (const end = walkAttribute<Operands>(group, at, visitor); at < end; at++) {
      if (isPlain || isModes) taken.push(group.field(at));
      else operands[kept++] = operands[at];
    }
  }
  operands.length = kept;
  return taken;
}

/** Adds a list that has `group` for the function, and the rest of list `id`. Returns NONE if that would be empty. */
export function withFunctionAttributes(module: Module, id: i32, group: Record): i32 {
  const made = new Record().start(Code.AttributeList);
  if (group.length > FIRST_ATTRIBUTE) {
    // Groups count from 1.
    const groups = module.attributeGroups.grow(1, 0);
    group.operands[AttributeGroupRecord.Id] = groups.length;
    made.add(groups.length);
    groups.push(keepRecord(module, group));
  }
  if (id != NONE) module.read(module.attributeLists[id], list);
  for (let at = 0; id != NONE && at < list.length; at++) {
    module.readAttributeGroup(list.field(at), other);
    if (other.operands[AttributeGroupRecord.Place] != WHOLE_FUNCTION) made.add(list.operands[at]);
  }
  if (made.length == 0) return NONE;
  module.attributeLists.push(keepRecord(module, made));
  return module.attributeLists.length - 1;
}

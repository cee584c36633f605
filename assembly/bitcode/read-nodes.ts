import { ConstantCode, MetadataCode } from '../../src/abi/bitcode';
import { IntegerConstant, ValueNode } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Span, spells } from '../base/span';
import { decodeSigned, Record } from '../bitstream/record';
import { Module } from './module';

export const FLAGS_LIST = 'llvm.module.flags';
export const UNITS_LIST = 'llvm.dbg.cu';
/** The only one that LLVM keeps debug information for. */
const DEBUG_VERSION = 3;
const record = new Record();

/** Of a node outside any body. Empty unless it is a tuple; a null operand is NONE. */
export function operandsOf(module: Module, node: i32): Ints {
  const operands = ints();
  if (node == NONE || !module.metadata.isTuple(node)) return operands;
  module.read(module.metadata.locators[node], record);
  for (let at = 0; at < record.length; at++) operands.push(record.field(at) - 1);
  return operands;
}

/** 0 unless the node is a string. */
export function textOf(module: Module, node: i32): Span {
  return node != NONE && module.metadata.isString(node) ? module.metadata.locators[node] : 0;
}

/** The module-level value that the node wraps, or NONE. */
export function valueOf(module: Module, node: i32): i32 {
  if (node == NONE || module.metadata.codes[node] != MetadataCode.Value) return NONE;
  module.read(module.metadata.locators[node], record);
  return record.field(ValueNode.Value);
}

/** 0 unless the node is an integer. */
export function integerOf(module: Module, node: i32): i64 {
  const value = valueOf(module, node);
  if (value == NONE || module.valueGlobals[value] != NONE) return 0;
  module.read(module.valueLocators[value], record);
  return record.code == ConstantCode.Integer ? decodeSigned(record.operands[IntegerConstant.Value]) : 0;
}

/** The entries of a named list, if the module has it. */
export function entriesOf(module: Module, name: string): Ints {
  const lists = module.metadata.lists;
  const list = module.findList(name);
  const entries = ints();
  if (list != NONE) entries.append(lists.items, lists.start(list), lists.end(list));
  return entries;
}

/** The value of a module flag, or NONE. */
export function flagOf(module: Module, key: string): i32 {
  const flags = entriesOf(module, FLAGS_LIST);
  for (let at = 0; at < flags.length; at++) {
    const parts = operandsOf(module, flags[at]);
    if (parts.length == 3 && spells(textOf(module, parts[1]), key)) return parts[2];
  }
  return NONE;
}

/** Whether LLVM's reader throws the module's debug information away. Another module's flag must not bring it back. */
export function hasUnversionedDebugInfo(module: Module): bool {
  const hasUnits = module.metadata.codes.includes(u8(MetadataCode.CompileUnit));
  return hasUnits && integerOf(module, flagOf(module, 'Debug Info Version')) != DEBUG_VERSION;
}

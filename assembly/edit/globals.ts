// Describes, changes and adds the globals of a scanned module.
import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { Trait } from '../../src/abi/editing';
import { AliasRecord, FunctionRecord, VariableRecord } from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { sameBytes } from '../base/span';
import { Ints, ints } from '../base/list';
import { Record } from '../bitstream/record';
import {
  DllStorage,
  EXPLICIT_TYPE,
  Field,
  Global,
  layoutOf,
  SHORTEST_FUNCTION_RECORD,
  SHORTEST_VARIABLE_RECORD,
  Visibility,
} from '../bitcode/global';
import { Module } from '../bitcode/module';
import { keepGlobalRecord } from '../bitcode/streams';

/** In the order of their traits. */
const FUNCTION_VALUES: i32[] = [FunctionRecord.Prologue, FunctionRecord.Prefix, FunctionRecord.Personality];
const record = new Record();

export function traitsOf(module: Module, global: Global): Ints {
  const traits = ints(Trait.Count);
  module.readGlobal(global, record);
  traits[Trait.Kind] = global.kind;
  traits[Trait.Type] = global.type;
  traits[Trait.AddressSpace] = global.addressSpace;
  traits[Trait.FirstValue] = global.valueBase;
  traits[Trait.FirstNode] = global.metadataBase;
  traits[Trait.IsThreadLocal] = i32(record.field(layoutOf(global.kind).threadLocal) != 0);
  traits[Trait.IsComdatKey] = i32(global.comdat != NONE && sameBytes(module.comdatNames[global.comdat], global.name));
  traits[Trait.Linkage] = global.linkage;
  traits[Trait.CallingConvention] = global.callingConvention;
  traits[Trait.Attributes] = record.field(layoutOf(global.kind).attributes) - 1;
  traits[Trait.Target] = global.target;
  traits[Trait.IsDefinition] = i32(global.isDefinition);
  traits[Trait.IsConstant] = i32(global.isConstant);
  traits[Trait.Alignment] = record.field(layoutOf(global.kind).alignment);
  traits[Trait.Visibility] = global.visibility;
  traits[Trait.Section] = record.field(layoutOf(global.kind).section) - 1;
  for (let at = 0; at < FUNCTION_VALUES.length; at++) {
    traits[Trait.Prologue + at] = (global.kind == GlobalKind.Function ? record.field(FUNCTION_VALUES[at]) : 0) - 1;
  }
  return traits;
}

function keepGlobal(module: Module, global: Global): void {
  global.describe(record);
  global.locator = keepGlobalRecord(module, record);
}

/** Drops the comdat and the DLL storage class where the other traits no longer allow them, as LLVM's own passes do. */
function dropWhatNoLongerFits(global: Global, traits: Ints): void {
  const layout = layoutOf(global.kind);
  const linkage = traits[Trait.Linkage];
  const isElsewhere = traits[Trait.IsDefinition] == 0 || linkage == Linkage.AvailableExternally;
  if (isElsewhere || linkage == Linkage.Common) record.setField(layout.comdat, 0);
  const visibility = traits[Trait.Visibility];
  const canImport = isElsewhere && linkage != Linkage.ExternWeak && visibility == Visibility.Default;
  const isImported = record.field(layout.dllStorage) == DllStorage.Import;
  if (isImported ? !canImport : visibility == Visibility.Hidden) record.setField(layout.dllStorage, DllStorage.Default);
}

export function setTraits(module: Module, global: Global, traits: Ints): void {
  module.readGlobal(global, record);
  record.setField(Field.Linkage, traits[Trait.Linkage]);
  record.setField(layoutOf(global.kind).alignment, traits[Trait.Alignment]);
  record.setField(layoutOf(global.kind).visibility, traits[Trait.Visibility]);
  record.setField(layoutOf(global.kind).section, traits[Trait.Section] + 1);
  if (global.kind == GlobalKind.Function) {
    for (let at = 0; at < FUNCTION_VALUES.length; at++)
      record.setField(FUNCTION_VALUES[at], traits[Trait.Prologue + at] + 1);
    record.setField(FunctionRecord.CallingConvention, traits[Trait.CallingConvention]);
    record.setField(FunctionRecord.IsDeclaration, 1 - traits[Trait.IsDefinition]);
    record.setField(layoutOf(global.kind).attributes, traits[Trait.Attributes] + 1);
  } else if (global.kind == GlobalKind.Variable) {
    record.setField(VariableRecord.Initializer, traits[Trait.Target] + 1);
    record.setField(VariableRecord.Flags, (record.field(VariableRecord.Flags) & ~1) | traits[Trait.IsConstant]);
  } else record.setField(AliasRecord.Target, traits[Trait.Target]);
  dropWhatNoLongerFits(global, traits);
  keepGlobal(module, global);
}

/** Adds an external declaration that has no name yet. */
export function addDeclaration(module: Module, traits: Ints): Global {
  const kind = traits[Trait.Kind];
  const type = traits[Trait.Type];
  const space = traits[Trait.AddressSpace];
  const global = new Global(kind, module.globals.length, module.valueGlobals.length);
  record.start(layoutOf(kind).code);
  if (kind == GlobalKind.Function) {
    // Left out, the address space would be the data layout's default for functions.
    const hasSpace = module.release >= Since.FunctionAddressSpaces;
    record.operands.grow(hasSpace ? FunctionRecord.AddressSpace + 1 : SHORTEST_FUNCTION_RECORD, 0);
    record.setField(FunctionRecord.IsDeclaration, 1);
    record.setField(FunctionRecord.AddressSpace, space);
  } else {
    record.operands.grow(SHORTEST_VARIABLE_RECORD, 0);
    record.setField(VariableRecord.Flags, (space << 2) | EXPLICIT_TYPE);
  }
  record.setField(Field.Type, type);
  keepGlobal(module, global);
  module.globals.push(global);
  module.valueLocators.push(global.locator);
  module.valueTypes.push(type);
  module.valueGlobals.push(global.index);
  return global;
}

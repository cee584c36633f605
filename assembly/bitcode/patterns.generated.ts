// Written by scripts/schema.js from src/abi/schema.js.
import { Effect, ModuleCode, TypeCode, ConstantCode, MetadataCode, FunctionCode } from '../../src/abi/bitcode';
import { CallFlag } from '../../src/abi/editing';
import { Fault } from '../../src/abi/faults';
import { fail } from '../base/fault';
import { Record } from '../bitstream/record';
export const PRODUCER_PATTERN = '*.';
export const EPOCH_PATTERN = '.';
export const SET_BLOCK_ID_PATTERN = '.';
export const ATTRIBUTE_LIST_PATTERN = '*g';
export const ATTRIBUTE_GROUP_PATTERN = '..G';
export const VALUE_NAME_PATTERN = 'a*.';
export const BLOCK_NAME_PATTERN = 'b*.';
export const FUNCTION_NAME_PATTERN = 'a.*.';
export const BLOCK_USE_ORDER_PATTERN = '*.';
export const BUNDLE_TAG_PATTERN = '*.';
export const SYNC_SCOPE_PATTERN = '*.';
export const STRING_TABLE_PATTERN = '*.';
export const NAME_PATTERN = '*.';
export const KIND_PATTERN = '.*.';
export const NAMED_LIST_PATTERN = '*m';
export const GLOBAL_ATTACHMENT_PATTERN = 'a*km';
export const INDEX_OFFSET_PATTERN = '..';
export const INDEX_PATTERN = '*.';
export function globalPattern(record: Record): string {
  switch (record.code) {
    case ModuleCode.Version:
      return '.';
    case ModuleCode.Triple:
      return '*.';
    case ModuleCode.DataLayout:
      return '*.';
    case ModuleCode.Assembly:
      return '*.';
    case ModuleCode.SectionName:
      return '*.';
    case ModuleCode.Variable:
      return '..t.A...?......p.....';
    case ModuleCode.Function:
      return '..t...p...?..A..AA.....';
    case ModuleCode.CollectorName:
      return '*.';
    case ModuleCode.Comdat:
      return '...';
    case ModuleCode.NamesOffset:
      return '.';
    case ModuleCode.Alias:
      return '..t.a.?.......';
    case ModuleCode.MetadataCount:
      return '.';
    case ModuleCode.SourceFile:
      return '*.';
    case ModuleCode.Hash:
      return '*.';
    case ModuleCode.IFunc:
      return '..t.a.?....';
    case ModuleCode.AssemblyProperty:
      return '*.';
    case ModuleCode.Guids:
      return '*.';
  }
  fail(Fault.UnknownRecord, record.code);
  return '';
}
export function typePattern(record: Record): string {
  switch (record.code) {
    case TypeCode.Count:
      return '.';
    case TypeCode.Void:
      return '';
    case TypeCode.Float:
      return '';
    case TypeCode.Double:
      return '';
    case TypeCode.Label:
      return '';
    case TypeCode.Opaque:
      return '.';
    case TypeCode.Integer:
      return '.';
    case TypeCode.Pointer:
      return 't?.';
    case TypeCode.Half:
      return '';
    case TypeCode.Array:
      return '.t';
    case TypeCode.Vector:
      return '.t?.';
    case TypeCode.X86Fp80:
      return '';
    case TypeCode.Fp128:
      return '';
    case TypeCode.PpcFp128:
      return '';
    case TypeCode.Metadata:
      return '';
    case TypeCode.X86Mmx:
      return '';
    case TypeCode.LiteralStruct:
      return '.*t';
    case TypeCode.Name:
      return '*.';
    case TypeCode.Struct:
      return '.*t';
    case TypeCode.Function:
      return '.t*t';
    case TypeCode.Token:
      return '';
    case TypeCode.BFloat:
      return '';
    case TypeCode.X86Amx:
      return '';
    case TypeCode.OpaquePointer:
      return '.';
    case TypeCode.Target:
      return 'T*.';
    case TypeCode.Byte:
      return '.';
  }
  fail(Fault.UnknownRecord, record.code);
  return '';
}
export function typeEffectOf(code: i32): Effect {
  switch (code) {
    case TypeCode.Count:
      return Effect.Nothing;
    case TypeCode.Void:
      return Effect.Type;
    case TypeCode.Float:
      return Effect.Type;
    case TypeCode.Double:
      return Effect.Type;
    case TypeCode.Label:
      return Effect.Type;
    case TypeCode.Opaque:
      return Effect.NamedType;
    case TypeCode.Integer:
      return Effect.Type;
    case TypeCode.Pointer:
      return Effect.Type;
    case TypeCode.Half:
      return Effect.Type;
    case TypeCode.Array:
      return Effect.Type;
    case TypeCode.Vector:
      return Effect.Type;
    case TypeCode.X86Fp80:
      return Effect.Type;
    case TypeCode.Fp128:
      return Effect.Type;
    case TypeCode.PpcFp128:
      return Effect.Type;
    case TypeCode.Metadata:
      return Effect.Type;
    case TypeCode.X86Mmx:
      return Effect.Type;
    case TypeCode.LiteralStruct:
      return Effect.Type;
    case TypeCode.Name:
      return Effect.Nothing;
    case TypeCode.Struct:
      return Effect.NamedType;
    case TypeCode.Function:
      return Effect.Type;
    case TypeCode.Token:
      return Effect.Type;
    case TypeCode.BFloat:
      return Effect.Type;
    case TypeCode.X86Amx:
      return Effect.Type;
    case TypeCode.OpaquePointer:
      return Effect.Type;
    case TypeCode.Target:
      return Effect.NamedType;
    case TypeCode.Byte:
      return Effect.Type;
  }
  fail(Fault.UnknownRecord, code);
  return Effect.Nothing;
}
export function constantPattern(record: Record): string {
  switch (record.code) {
    case ConstantCode.SetType:
      return 't';
    case ConstantCode.Null:
      return '';
    case ConstantCode.Undef:
      return '';
    case ConstantCode.Integer:
      return '.';
    case ConstantCode.WideInteger:
      return '*.';
    case ConstantCode.Float:
      return '*.';
    case ConstantCode.Aggregate:
      return '*a';
    case ConstantCode.String:
      return '*.';
    case ConstantCode.CString:
      return '*.';
    case ConstantCode.Binary:
      return '.aa?.';
    case ConstantCode.Cast:
      return '.ta';
    case ConstantCode.OldGep:
      return 't*ta';
    case ConstantCode.Select:
      return 'aaa';
    case ConstantCode.ExtractElement:
      return 'tata';
    case ConstantCode.InsertElement:
      return 'aata';
    case ConstantCode.Shuffle:
      return 'aaa';
    case ConstantCode.Compare:
      return 'taa.';
    case ConstantCode.ResizingShuffle:
      return 'taaa';
    case ConstantCode.OldInBoundsGep:
      return 't*ta';
    case ConstantCode.BlockAddress:
      return 'ta.';
    case ConstantCode.Data:
      return '*.';
    case ConstantCode.AssemblyWithDialect:
      return '*.';
    case ConstantCode.OldInRangeGep:
      return 't.*ta';
    case ConstantCode.Unary:
      return '.a';
    case ConstantCode.Poison:
      return '';
    case ConstantCode.DsoLocalEquivalent:
      return 'ta';
    case ConstantCode.AssemblyWithUnwind:
      return '*.';
    case ConstantCode.NoCfi:
      return 'ta';
    case ConstantCode.Assembly:
      return 't*.';
    case ConstantCode.InRangeGep:
      return 't.R*ta';
    case ConstantCode.Gep:
      return 't.*ta';
    case ConstantCode.PointerAuth:
      return 'aaaa';
    case ConstantCode.PointerAuthWithSymbol:
      return 'aaaaa';
    case ConstantCode.Byte:
      return '.';
    case ConstantCode.WideByte:
      return '*.';
  }
  fail(Fault.UnknownRecord, record.code);
  return '';
}
export function constantEffectOf(code: i32): Effect {
  switch (code) {
    case ConstantCode.SetType:
      return Effect.Nothing;
    case ConstantCode.Null:
      return Effect.Value;
    case ConstantCode.Undef:
      return Effect.Value;
    case ConstantCode.Integer:
      return Effect.Value;
    case ConstantCode.WideInteger:
      return Effect.Value;
    case ConstantCode.Float:
      return Effect.Value;
    case ConstantCode.Aggregate:
      return Effect.Value;
    case ConstantCode.String:
      return Effect.Value;
    case ConstantCode.CString:
      return Effect.Value;
    case ConstantCode.Binary:
      return Effect.Value;
    case ConstantCode.Cast:
      return Effect.Value;
    case ConstantCode.OldGep:
      return Effect.Value;
    case ConstantCode.Select:
      return Effect.Value;
    case ConstantCode.ExtractElement:
      return Effect.Value;
    case ConstantCode.InsertElement:
      return Effect.Value;
    case ConstantCode.Shuffle:
      return Effect.Value;
    case ConstantCode.Compare:
      return Effect.Value;
    case ConstantCode.ResizingShuffle:
      return Effect.Value;
    case ConstantCode.OldInBoundsGep:
      return Effect.Value;
    case ConstantCode.BlockAddress:
      return Effect.Value;
    case ConstantCode.Data:
      return Effect.Value;
    case ConstantCode.AssemblyWithDialect:
      return Effect.Value;
    case ConstantCode.OldInRangeGep:
      return Effect.Value;
    case ConstantCode.Unary:
      return Effect.Value;
    case ConstantCode.Poison:
      return Effect.Value;
    case ConstantCode.DsoLocalEquivalent:
      return Effect.Value;
    case ConstantCode.AssemblyWithUnwind:
      return Effect.Value;
    case ConstantCode.NoCfi:
      return Effect.Value;
    case ConstantCode.Assembly:
      return Effect.Value;
    case ConstantCode.InRangeGep:
      return Effect.Value;
    case ConstantCode.Gep:
      return Effect.Value;
    case ConstantCode.PointerAuth:
      return Effect.Value;
    case ConstantCode.PointerAuthWithSymbol:
      return Effect.Value;
    case ConstantCode.Byte:
      return Effect.Value;
    case ConstantCode.WideByte:
      return Effect.Value;
  }
  fail(Fault.UnknownRecord, code);
  return Effect.Nothing;
}
export function nodePattern(record: Record): string | null {
  switch (record.code) {
    case MetadataCode.String:
      return '*.';
    case MetadataCode.Value:
      return 'ta';
    case MetadataCode.Tuple:
      return '*M';
    case MetadataCode.Name:
      return '*.';
    case MetadataCode.DistinctTuple:
      return '*M';
    case MetadataCode.Kind:
      return '.*.';
    case MetadataCode.Location:
      return record.operand(0) <= 1 ? '...mM?...' : null;
    case MetadataCode.NamedList:
      return '*m';
    case MetadataCode.Attachment:
      return record.length % 2 == 1 ? '.*km' : '*km';
    case MetadataCode.GenericDebug:
      return record.operand(0) <= 1 ? '...*M' : null;
    case MetadataCode.Subrange:
      return record.operand(0) <= 1 ? '...' : record.operand(0) <= 3 ? '.M.' : record.operand(0) <= 5 ? '.MMMM' : null;
    case MetadataCode.Enumerator:
      return record.operand(0) <= 7 ? '..M*.' : null;
    case MetadataCode.BasicType:
      return record.operand(0) <= 1 ? '..M...?...M.M' : record.operand(0) <= 3 ? '..MM..?...M.M' : null;
    case MetadataCode.File:
      return record.operand(0) <= 1 ? '.MM?.MM' : null;
    case MetadataCode.DerivedType:
      return record.operand(0) <= 1 ? '..MM.MM....M?.M..' : record.operand(0) <= 3 ? '..MM.MMM.M.M?.M..' : null;
    case MetadataCode.CompositeType:
      return record.operand(0) <= 3
        ? '..MM.MM....M.MMM?MMMMMM.M.M'
        : record.operand(0) <= 7
          ? '..MM.MMM.M.M.MMM?MMMMMM.M.M'
          : null;
    case MetadataCode.SubroutineType:
      return record.operand(0) <= 3 ? '..M?.' : null;
    case MetadataCode.CompileUnit:
      return record.operand(0) <= 1 ? '..MM.M.M.MMMMM?.M....MM..' : null;
    case MetadataCode.Subprogram:
      return record.operand(0) <= 3
        ? '.MMMM.M...M....MMM?M.M'
        : record.operand(0) <= 7
          ? '.MMMM.M.M...MMMM.M?MM.'
          : null;
    case MetadataCode.LexicalBlock:
      return record.operand(0) <= 1 ? '.MM..' : null;
    case MetadataCode.LexicalBlockFile:
      return record.operand(0) <= 1 ? '.MM.' : null;
    case MetadataCode.Namespace:
      return record.operand(0) <= 3 ? '.MM?M.' : null;
    case MetadataCode.TemplateType:
      return record.operand(0) <= 1 ? '.MM?.' : null;
    case MetadataCode.TemplateValue:
      return record.operand(0) <= 1 && record.length == 5 ? '..MMM' : record.operand(0) <= 1 ? '..MM.M' : null;
    case MetadataCode.GlobalVariable:
      return record.operand(0) <= 5 ? '.MMMM.M..MM?.M.' : null;
    case MetadataCode.LocalVariable:
      return record.operand(0) <= 1 ? '.MMM.M..$' : record.operand(0) <= 3 ? '.MMM.M...?M.' : null;
    case MetadataCode.Expression:
      return record.operand(0) <= 7 ? '.*.' : record.operand(0) >> 1 == 16 ? '.E' : null;
    case MetadataCode.ObjCProperty:
      return record.operand(0) <= 1 ? '.MM.MM.M' : null;
    case MetadataCode.ImportedEntity:
      return record.operand(0) <= 1 ? '..MM.M?MM' : null;
    case MetadataCode.Module:
      return record.operand(0) <= 1 ? '.MMMM?MM..' : null;
    case MetadataCode.Macro:
      return record.operand(0) <= 1 ? '...MM' : null;
    case MetadataCode.MacroFile:
      return record.operand(0) <= 1 ? '...MM' : null;
    case MetadataCode.Strings:
      return '..';
    case MetadataCode.GlobalAttachment:
      return 'a*km';
    case MetadataCode.GlobalVariableExpression:
      return record.operand(0) <= 1 ? '.MM' : null;
    case MetadataCode.IndexOffset:
      return '..';
    case MetadataCode.Index:
      return '*.';
    case MetadataCode.Label:
      return record.operand(0) <= 3 ? '.MMM.?..' : null;
    case MetadataCode.StringType:
      return record.operand(0) <= 1 && record.length == 8
        ? '..MMM...'
        : record.operand(0) <= 1
          ? '..MMMM...'
          : record.operand(0) <= 3
            ? '..MMMMM..'
            : null;
    case MetadataCode.CommonBlock:
      return record.operand(0) <= 1 ? '.MMMM.' : null;
    case MetadataCode.GenericSubrange:
      return record.operand(0) <= 1 ? '.MMMM' : null;
    case MetadataCode.ArgumentList:
      return '*m';
    case MetadataCode.AssignId:
      return record.operand(0) == 1 ? '.' : null;
    case MetadataCode.SubrangeType:
      return record.operand(0) <= 1 ? '.MM.M...MMMMM' : record.operand(0) <= 3 ? '.MM.MM..MMMMM' : null;
    case MetadataCode.FixedPointType:
      return record.operand(0) <= 1 ? '..M......WW?M.M' : record.operand(0) <= 3 ? '..MM.....WW?M.M' : null;
  }
  fail(Fault.UnknownRecord, record.code);
  return null;
}
export function nodeEffectOf(code: i32): Effect {
  switch (code) {
    case MetadataCode.String:
      return Effect.Strings;
    case MetadataCode.Value:
      return Effect.Node;
    case MetadataCode.Tuple:
      return Effect.Node;
    case MetadataCode.Name:
      return Effect.Nothing;
    case MetadataCode.DistinctTuple:
      return Effect.Node;
    case MetadataCode.Kind:
      return Effect.Nothing;
    case MetadataCode.Location:
      return Effect.DebugNode;
    case MetadataCode.NamedList:
      return Effect.Nothing;
    case MetadataCode.Attachment:
      return Effect.Nothing;
    case MetadataCode.GenericDebug:
      return Effect.DebugNode;
    case MetadataCode.Subrange:
      return Effect.DebugNode;
    case MetadataCode.Enumerator:
      return Effect.DebugNode;
    case MetadataCode.BasicType:
      return Effect.DebugNode;
    case MetadataCode.File:
      return Effect.DebugNode;
    case MetadataCode.DerivedType:
      return Effect.DebugNode;
    case MetadataCode.CompositeType:
      return Effect.DebugNode;
    case MetadataCode.SubroutineType:
      return Effect.DebugNode;
    case MetadataCode.CompileUnit:
      return Effect.DebugNode;
    case MetadataCode.Subprogram:
      return Effect.DebugNode;
    case MetadataCode.LexicalBlock:
      return Effect.DebugNode;
    case MetadataCode.LexicalBlockFile:
      return Effect.DebugNode;
    case MetadataCode.Namespace:
      return Effect.DebugNode;
    case MetadataCode.TemplateType:
      return Effect.DebugNode;
    case MetadataCode.TemplateValue:
      return Effect.DebugNode;
    case MetadataCode.GlobalVariable:
      return Effect.DebugNode;
    case MetadataCode.LocalVariable:
      return Effect.DebugNode;
    case MetadataCode.Expression:
      return Effect.DebugNode;
    case MetadataCode.ObjCProperty:
      return Effect.DebugNode;
    case MetadataCode.ImportedEntity:
      return Effect.DebugNode;
    case MetadataCode.Module:
      return Effect.DebugNode;
    case MetadataCode.Macro:
      return Effect.DebugNode;
    case MetadataCode.MacroFile:
      return Effect.DebugNode;
    case MetadataCode.Strings:
      return Effect.Strings;
    case MetadataCode.GlobalAttachment:
      return Effect.Nothing;
    case MetadataCode.GlobalVariableExpression:
      return Effect.DebugNode;
    case MetadataCode.IndexOffset:
      return Effect.Nothing;
    case MetadataCode.Index:
      return Effect.Nothing;
    case MetadataCode.Label:
      return Effect.DebugNode;
    case MetadataCode.StringType:
      return Effect.DebugNode;
    case MetadataCode.CommonBlock:
      return Effect.DebugNode;
    case MetadataCode.GenericSubrange:
      return Effect.DebugNode;
    case MetadataCode.ArgumentList:
      return Effect.Node;
    case MetadataCode.AssignId:
      return Effect.DebugNode;
    case MetadataCode.SubrangeType:
      return Effect.DebugNode;
    case MetadataCode.FixedPointType:
      return Effect.DebugNode;
  }
  fail(Fault.UnknownRecord, code);
  return Effect.Nothing;
}
export function instructionPattern(record: Record): string {
  switch (record.code) {
    case FunctionCode.BlockCount:
      return '.';
    case FunctionCode.Binary:
      return 'Vv.?.';
    case FunctionCode.Cast:
      return 'Vt.?.';
    case FunctionCode.ExtractElement:
      return 'VV';
    case FunctionCode.InsertElement:
      return 'VvV';
    case FunctionCode.Shuffle:
      return 'VvV';
    case FunctionCode.Return:
      return '?V';
    case FunctionCode.Branch:
      return 'b?bv';
    case FunctionCode.Switch:
      return 'tvb*ab';
    case FunctionCode.Invoke:
      return 'p.bbC';
    case FunctionCode.Unreachable:
      return '';
    case FunctionCode.Phi:
      return 'tP?.';
    case FunctionCode.Alloca:
      return 'tta.?.';
    case FunctionCode.Load:
      return 'Vt..';
    case FunctionCode.VaArg:
      return 'tvt';
    case FunctionCode.ExtractValue:
      return 'V*.';
    case FunctionCode.InsertValue:
      return 'VV*.';
    case FunctionCode.Compare:
      return 'Vv.?.';
    case FunctionCode.Select:
      return 'VvV?.';
    case FunctionCode.IndirectBranch:
      return 'tv*b';
    case FunctionCode.DebugLocationAgain:
      return '';
    case FunctionCode.Call:
      return (record.operand(1) & CallFlag.HasFastMath) != 0 ? 'p..C' : 'p.C';
    case FunctionCode.DebugLocation:
      return '..MM?...';
    case FunctionCode.Fence:
      return '.y';
    case FunctionCode.OldAtomicRmw:
      return 'Vv...y?.';
    case FunctionCode.Resume:
      return 'V';
    case FunctionCode.AtomicLoad:
      return 'Vt...y';
    case FunctionCode.Gep:
      return '.tV*V';
    case FunctionCode.Store:
      return 'VV..';
    case FunctionCode.AtomicStore:
      return 'VV...y';
    case FunctionCode.CompareExchange:
      return 'VVv..y?...';
    case FunctionCode.LandingPad:
      return 't..*.V';
    case FunctionCode.CleanupReturn:
      return 'v?b';
    case FunctionCode.CatchReturn:
      return 'vb';
    case FunctionCode.CatchPad:
      return 'v.*V';
    case FunctionCode.CleanupPad:
      return 'v.*V';
    case FunctionCode.CatchSwitch:
      return 'vB?b';
    case FunctionCode.OperandBundle:
      return 'o*O';
    case FunctionCode.Unary:
      return 'V.?.';
    case FunctionCode.CallBranch:
      return 'p.bBC';
    case FunctionCode.Freeze:
      return 'V';
    case FunctionCode.AtomicRmw:
      return 'VV...y?.';
    case FunctionCode.BlockAddressUsers:
      return '*a';
    case FunctionCode.DebugValue:
      return 'mmmm';
    case FunctionCode.DebugDeclare:
      return 'mmmm';
    case FunctionCode.DebugAssign:
      return 'mmmmmmm';
    case FunctionCode.DebugSimpleValue:
      return 'mmmV';
    case FunctionCode.DebugLabel:
      return 'mm';
    case FunctionCode.DebugDeclareValue:
      return 'mmmm';
  }
  fail(Fault.UnknownRecord, record.code);
  return '';
}
export function effectOf(code: i32): Effect {
  switch (code) {
    case FunctionCode.BlockCount:
      return Effect.Nothing;
    case FunctionCode.Binary:
      return Effect.Value;
    case FunctionCode.Cast:
      return Effect.Value;
    case FunctionCode.ExtractElement:
      return Effect.Value;
    case FunctionCode.InsertElement:
      return Effect.Value;
    case FunctionCode.Shuffle:
      return Effect.Value;
    case FunctionCode.Return:
      return Effect.Instruction;
    case FunctionCode.Branch:
      return Effect.Instruction;
    case FunctionCode.Switch:
      return Effect.Instruction;
    case FunctionCode.Invoke:
      return Effect.Call;
    case FunctionCode.Unreachable:
      return Effect.Instruction;
    case FunctionCode.Phi:
      return Effect.Value;
    case FunctionCode.Alloca:
      return Effect.Value;
    case FunctionCode.Load:
      return Effect.Value;
    case FunctionCode.VaArg:
      return Effect.Value;
    case FunctionCode.ExtractValue:
      return Effect.Value;
    case FunctionCode.InsertValue:
      return Effect.Value;
    case FunctionCode.Compare:
      return Effect.Value;
    case FunctionCode.Select:
      return Effect.Value;
    case FunctionCode.IndirectBranch:
      return Effect.Instruction;
    case FunctionCode.DebugLocationAgain:
      return Effect.Location;
    case FunctionCode.Call:
      return Effect.Call;
    case FunctionCode.DebugLocation:
      return Effect.Location;
    case FunctionCode.Fence:
      return Effect.Instruction;
    case FunctionCode.OldAtomicRmw:
      return Effect.Value;
    case FunctionCode.Resume:
      return Effect.Instruction;
    case FunctionCode.AtomicLoad:
      return Effect.Value;
    case FunctionCode.Gep:
      return Effect.Value;
    case FunctionCode.Store:
      return Effect.Instruction;
    case FunctionCode.AtomicStore:
      return Effect.Instruction;
    case FunctionCode.CompareExchange:
      return Effect.Value;
    case FunctionCode.LandingPad:
      return Effect.Value;
    case FunctionCode.CleanupReturn:
      return Effect.Instruction;
    case FunctionCode.CatchReturn:
      return Effect.Instruction;
    case FunctionCode.CatchPad:
      return Effect.Value;
    case FunctionCode.CleanupPad:
      return Effect.Value;
    case FunctionCode.CatchSwitch:
      return Effect.Value;
    case FunctionCode.OperandBundle:
      return Effect.Nothing;
    case FunctionCode.Unary:
      return Effect.Value;
    case FunctionCode.CallBranch:
      return Effect.Call;
    case FunctionCode.Freeze:
      return Effect.Value;
    case FunctionCode.AtomicRmw:
      return Effect.Value;
    case FunctionCode.BlockAddressUsers:
      return Effect.Nothing;
    case FunctionCode.DebugValue:
      return Effect.DebugRecord;
    case FunctionCode.DebugDeclare:
      return Effect.DebugRecord;
    case FunctionCode.DebugAssign:
      return Effect.DebugRecord;
    case FunctionCode.DebugSimpleValue:
      return Effect.DebugRecord;
    case FunctionCode.DebugLabel:
      return Effect.DebugRecord;
    case FunctionCode.DebugDeclareValue:
      return Effect.DebugRecord;
  }
  fail(Fault.UnknownRecord, code);
  return Effect.Nothing;
}

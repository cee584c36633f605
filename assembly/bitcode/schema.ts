// What every operand of every record of LLVM 3.8 to 23 refers to. Scanning, renumbering and comparing all follow from
// these patterns, through `walk`. A pattern has one letter for each operand:
//
//   .  a plain number            t  a type                       b  a basic block
//   v  a value, relative         V  the same, then its type if it refers forward
//   a  a value, absolute         A  the same plus one, or 0 for none
//   m  a metadata node           M  the same plus one, or 0      k  a metadata kind
//   g  an attribute group        p  an attribute list plus one   y  a sync scope      o  a bundle tag
//   *  repeats all that follows  ?  what follows may be missing, as in an older release's record
//
// and for runs of operands whose length the record itself gives:
//
//   C  a function type, a callee and its arguments    B  a count and as many basic blocks
//   O  a bundle operand: a value or metadata          G  the attributes of a group
//   R  a bit width and a range of that width          W  a wide integer
//   P  the pairs of a phi, before its optional flags  T  a count and as many types
//
// A record with no pattern, or longer than its pattern, cannot be renumbered safely and is refused.
import { ConstantCode, FunctionCode, MetadataCode, ModuleCode, TypeCode } from '../../src/abi/bitcode';
import { CallFlag } from '../../src/abi/editing';
import { Fault } from '../../src/abi/faults';
import { fail } from '../base/fault';
import { Record } from '../bitstream/record';

export const ATTRIBUTE_GROUP_PATTERN = '..G';
export const ATTRIBUTE_LIST_PATTERN = '*g';
export const VALUE_NAME_PATTERN = 'a*.';
export const BLOCK_NAME_PATTERN = 'b*.';
export const NAMED_LIST_PATTERN = '*m';
export const GLOBAL_ATTACHMENT_PATTERN = 'a*km';

/** With an odd length it starts with the number of what it is attached to; otherwise that is the function itself. */
export function attachmentPattern(record: Record): string {
  return record.length & 1 ? '.*km' : '*km';
}

function unknown(record: Record): string {
  fail(Fault.UnknownRecord, record.code);
  return '';
}

// prettier-ignore
export function typePattern(record: Record): string {
  switch (record.code) {
    case TypeCode.Void: case TypeCode.Label: case TypeCode.Metadata: case TypeCode.Token:
    case TypeCode.Half: case TypeCode.BFloat: case TypeCode.Float: case TypeCode.Double:
    case TypeCode.X86Fp80: case TypeCode.Fp128: case TypeCode.PpcFp128:
    case TypeCode.X86Mmx: case TypeCode.X86Amx: return '';
    case TypeCode.Byte:
    case TypeCode.Integer:       return '.';     // width
    case TypeCode.Opaque:        return '.';
    case TypeCode.OpaquePointer: return '.';     // address space
    case TypeCode.Pointer:       return 't?.';   // pointee, address space
    case TypeCode.Array:         return '.t';    // count, element
    case TypeCode.Vector:        return '.t?.';  // count, element, scalable
    case TypeCode.LiteralStruct:
    case TypeCode.Struct:        return '.*t';   // packed, elements
    case TypeCode.Function:      return '.t*t';  // variadic, result, parameters
    case TypeCode.Target:        return 'T*.';   // type parameters, number parameters
  }
  return unknown(record);
}

/** Each starts with its name's place in the string table, which `Module.readGlobal` adds to older records. */
// prettier-ignore
export function globalPattern(record: Record): string {
  switch (record.code) {
    case ModuleCode.Variable: return '..t.A...?......p.....';
    case ModuleCode.Function: return '..t...p...?..A..AA.....';
    case ModuleCode.Alias:    return '..t.a.?.......';
    case ModuleCode.IFunc:    return '..t.a.?....';
  }
  return unknown(record);
}

// prettier-ignore
export function constantPattern(record: Record): string {
  switch (record.code) {
    case ConstantCode.SetType:            return 't';
    case ConstantCode.Null: case ConstantCode.Undef: case ConstantCode.Poison: return '';
    case ConstantCode.Byte:
    case ConstantCode.Integer:            return '.';
    case ConstantCode.WideByte: case ConstantCode.WideInteger: case ConstantCode.Float: case ConstantCode.Data:
    case ConstantCode.String: case ConstantCode.CString:
    case ConstantCode.AssemblyWithDialect: case ConstantCode.AssemblyWithUnwind: return '*.';
    case ConstantCode.Assembly:           return 't*.';
    case ConstantCode.Aggregate:          return '*a';
    case ConstantCode.Unary:              return '.a';
    case ConstantCode.Binary:             return '.aa?.';
    case ConstantCode.Cast:               return '.ta';
    case ConstantCode.Compare:            return 'taa.';
    case ConstantCode.Select:
    case ConstantCode.Shuffle:            return 'aaa';
    case ConstantCode.ResizingShuffle:    return 'taaa';
    case ConstantCode.ExtractElement:     return 'tata';
    case ConstantCode.InsertElement:      return 'aata';
    case ConstantCode.OldGep:
    case ConstantCode.OldInBoundsGep:     return 't*ta';
    case ConstantCode.OldInRangeGep:
    case ConstantCode.Gep:                return 't.*ta';
    case ConstantCode.InRangeGep:         return 't.R*ta';
    case ConstantCode.BlockAddress:       return 'ta.';
    case ConstantCode.DsoLocalEquivalent:
    case ConstantCode.NoCfi:              return 'ta';
    case ConstantCode.PointerAuth:        return 'aaaa';
    case ConstantCode.PointerAuthWithSymbol: return 'aaaaa';
  }
  return unknown(record);
}

/** The operands of a compile unit that are lists. */
export const enum UnitList {
  Enums = 9,
  RetainedTypes = 10,
  /** Only in LLVM 3.8, where a subprogram does not name its unit. */
  Subprograms = 11,
  Variables = 12,
  Imports = 13,
  Macros = 15,
}

// prettier-ignore
export const UNIT_LISTS: StaticArray<UnitList> = [
  UnitList.Enums, UnitList.RetainedTypes, UnitList.Subprograms, UnitList.Variables, UnitList.Imports, UnitList.Macros,
];

export function clearUnitLists(node: Record): void {
  for (let at = 0; node.code == MetadataCode.CompileUnit && at < UNIT_LISTS.length; at++)
    node.setField(UNIT_LISTS[at], 0);
}

export function isDebugNode(code: i32): bool {
  return code >= MetadataCode.Location && code != MetadataCode.ArgumentList;
}

/** The most that LLVM puts in a debug node's first operand. Forks mark layouts of their own with higher bits. */
// prettier-ignore
export function highestNodeFlags(code: i32): u64 {
  switch (code) {
    case MetadataCode.Expression: case MetadataCode.Enumerator: case MetadataCode.CompositeType:
    case MetadataCode.Subprogram:
      return 7;
    case MetadataCode.Subrange: case MetadataCode.GlobalVariable:
      return 5;
    case MetadataCode.BasicType: case MetadataCode.FixedPointType: case MetadataCode.StringType:
    case MetadataCode.SubrangeType: case MetadataCode.DerivedType: case MetadataCode.SubroutineType:
    case MetadataCode.Namespace: case MetadataCode.LocalVariable: case MetadataCode.Label:
      return 3;
  }
  return 1;
}

/** The first operand of a debug node holds its "distinct" bit and, above that, the version of its layout. */
// prettier-ignore
export function metadataPattern(record: Record): string {
  const flags = record.field(0);
  // From LLVM 21 a type's size and offset may be nodes.
  const hasSizeNodes = (flags & (record.code == MetadataCode.CompositeType ? 4 : 2)) != 0;
  switch (record.code) {
    case MetadataCode.Value:            return 'ta';
    case MetadataCode.Tuple:
    case MetadataCode.DistinctTuple:    return '*M';
    case MetadataCode.ArgumentList:     return '*m';
    case MetadataCode.AssignId:         return '.';
    case MetadataCode.Location:         return '...mM?...';
    case MetadataCode.Expression:       return '.*.';
    case MetadataCode.GenericDebug:     return '...*M';
    case MetadataCode.Subrange:         return flags >> 1 == 0 ? '...' : flags >> 1 == 1 ? '.M.' : '.MMMM';
    case MetadataCode.GenericSubrange:  return '.MMMM';
    case MetadataCode.Enumerator:       return '..M*.';
    case MetadataCode.File:             return '.MM?.MM';
    case MetadataCode.BasicType:        return hasSizeNodes ? '..MM..?...M.M' : '..M...?...';
    case MetadataCode.FixedPointType:   return hasSizeNodes ? '..MM.....WW?M.M' : '..M......WW?M.M';
    case MetadataCode.StringType:       return hasSizeNodes ? '..MMMMM..' : record.length == 8 ? '..MMM...' : '..MMMM...';
    case MetadataCode.SubrangeType:     return hasSizeNodes ? '.MM.MM..MMMMM' : '.MM.M...MMMMM';
    case MetadataCode.DerivedType:      return hasSizeNodes ? '..MM.MMM.M.M?.M.' : '..MM.MM....M?.M.';
    case MetadataCode.CompositeType:    return hasSizeNodes ? '..MM.MMM.M.M.MMM?MMMMMM.M.M' : '..MM.MM....M.MMM?MMMMMM.M.M';
    case MetadataCode.SubroutineType:   return '..M?.';
    case MetadataCode.CompileUnit:      return '..MM.M.M.MMMMM?.M....MM..';
    case MetadataCode.Subprogram:       return flags & 4 ? '.MMMM.M.M...MMMM.M?MM.' : '.MMMM.M...M....MMM?M.M';
    case MetadataCode.LexicalBlock:     return '.MM..';
    case MetadataCode.LexicalBlockFile: return '.MM.';
    case MetadataCode.CommonBlock:      return '.MMMM.';
    case MetadataCode.Namespace:        return '.MM?M.';
    case MetadataCode.Module:           return '.MMMM?MM..';
    case MetadataCode.TemplateType:     return '.MM?.';
    case MetadataCode.TemplateValue:    return record.length == 5 ? '..MMM' : '..MM.M';
    case MetadataCode.GlobalVariable:   return '.MMMM.M..MM?.M';
    case MetadataCode.GlobalVariableExpression: return '.MM';
    // Without the bit that announces an alignment, a ninth operand means LLVM 3.7's layout, which DXIL shares.
    case MetadataCode.LocalVariable:    return flags & 2 ? '.MMM.M...?M' : '.MMM.M..$';
    case MetadataCode.Label:            return '.MMM.?..';
    case MetadataCode.ObjCProperty:     return '.MM.MM.M';
    case MetadataCode.ImportedEntity:   return '..MM.M?MM';
    case MetadataCode.Macro:
    case MetadataCode.MacroFile:        return '...MM';
  }
  return unknown(record);
}

/** Where a call record holds its function type. The callee follows. */
export function calleeTypeAt(call: Record): i32 {
  return call.field(1) & CallFlag.HasFastMath ? 3 : 2;
}

// prettier-ignore
export function instructionPattern(record: Record): string {
  switch (record.code) {
    case FunctionCode.BlockCount:       return '.';
    case FunctionCode.Unary:            return 'V.?.';
    case FunctionCode.Binary:
    case FunctionCode.Compare:          return 'Vv.?.';
    case FunctionCode.Cast:             return 'Vt.?.';
    case FunctionCode.Freeze:           return 'V';
    case FunctionCode.Select:           return 'VvV?.';
    case FunctionCode.Phi:              return 'tP?.';
    case FunctionCode.Gep:              return '.tV*V';
    case FunctionCode.ExtractElement:   return 'VV';
    case FunctionCode.InsertElement:
    case FunctionCode.Shuffle:          return 'VvV';
    case FunctionCode.ExtractValue:     return 'V*.';
    case FunctionCode.InsertValue:      return 'VV*.';
    case FunctionCode.Alloca:           return 'tta.?.';
    case FunctionCode.Load:             return 'Vt..';
    case FunctionCode.AtomicLoad:       return 'Vt...y';
    case FunctionCode.Store:            return 'VV..';
    case FunctionCode.AtomicStore:      return 'VV...y';
    case FunctionCode.Fence:            return '.y';
    case FunctionCode.CompareExchange:  return 'VVv..y?...';
    case FunctionCode.OldAtomicRmw:     return 'Vv...y?.';
    case FunctionCode.AtomicRmw:        return 'VV...y?.';
    case FunctionCode.VaArg:            return 'tvt';
    case FunctionCode.Call:             return calleeTypeAt(record) == 3 ? 'p..C' : 'p.C';
    case FunctionCode.Invoke:           return 'p.bbC';
    case FunctionCode.CallBranch:       return 'p.bBC';
    case FunctionCode.OperandBundle:    return 'o*O';
    case FunctionCode.Return:           return '?V';
    case FunctionCode.Branch:           return 'b?bv';
    case FunctionCode.Switch:           return 'tvb*ab';
    case FunctionCode.IndirectBranch:   return 'tv*b';
    case FunctionCode.Unreachable:      return '';
    case FunctionCode.Resume:           return 'V';
    case FunctionCode.LandingPad:       return 't..*.V';
    case FunctionCode.CatchPad:
    case FunctionCode.CleanupPad:       return 'v.*V';
    case FunctionCode.CatchSwitch:      return 'vB?b';
    case FunctionCode.CatchReturn:      return 'vb';
    case FunctionCode.CleanupReturn:    return 'v?b';
    case FunctionCode.BlockAddressUsers: return '*a';
    case FunctionCode.DebugLocation:    return '..MM?...';
    case FunctionCode.DebugLocationAgain: return '';
    case FunctionCode.DebugValue:
    case FunctionCode.DebugDeclare:
    case FunctionCode.DebugDeclareValue: return 'mmmm';
    case FunctionCode.DebugAssign:      return 'mmmmmmm';
    case FunctionCode.DebugSimpleValue: return 'mmmV';
    case FunctionCode.DebugLabel:       return 'mm';
  }
  return unknown(record);
}

/** What a record of a function block adds to the function. */
export const enum Effect {
  Nothing,
  Debug,
  Instruction,
  Value,
  /** A value unless its function type returns void. */
  Call,
}

export function constantEffectOf(code: i32): Effect {
  return code == ConstantCode.SetType ? Effect.Nothing : Effect.Value;
}

// prettier-ignore
export function effectOf(code: i32): Effect {
  switch (code) {
    case FunctionCode.BlockCount: case FunctionCode.OperandBundle: case FunctionCode.BlockAddressUsers:
      return Effect.Nothing;
    case FunctionCode.DebugLocation: case FunctionCode.DebugLocationAgain: case FunctionCode.DebugValue:
    case FunctionCode.DebugDeclare: case FunctionCode.DebugDeclareValue: case FunctionCode.DebugAssign:
    case FunctionCode.DebugSimpleValue: case FunctionCode.DebugLabel:
      return Effect.Debug;
    case FunctionCode.Store: case FunctionCode.AtomicStore: case FunctionCode.Fence: case FunctionCode.Return:
    case FunctionCode.Branch: case FunctionCode.Switch: case FunctionCode.IndirectBranch:
    case FunctionCode.Unreachable: case FunctionCode.Resume: case FunctionCode.CatchReturn:
    case FunctionCode.CleanupReturn:
      return Effect.Instruction;
    case FunctionCode.Call: case FunctionCode.Invoke: case FunctionCode.CallBranch:
      return Effect.Call;
  }
  return Effect.Value;
}

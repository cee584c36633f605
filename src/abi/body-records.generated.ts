// Written by scripts/schema.js from src/abi/schema.js.
import { Effect, FunctionCode } from './bitcode.js';
export const BODY_RECORDS: Record<FunctionCode, { effect: Effect; opcode: string; endsBlock: boolean }> = {
  [FunctionCode.BlockCount]: { effect: Effect.Nothing, opcode: '', endsBlock: false },
  [FunctionCode.Binary]: { effect: Effect.Value, opcode: '', endsBlock: false },
  [FunctionCode.Cast]: { effect: Effect.Value, opcode: '', endsBlock: false },
  [FunctionCode.ExtractElement]: { effect: Effect.Value, opcode: 'extractelement', endsBlock: false },
  [FunctionCode.InsertElement]: { effect: Effect.Value, opcode: 'insertelement', endsBlock: false },
  [FunctionCode.Shuffle]: { effect: Effect.Value, opcode: 'shufflevector', endsBlock: false },
  [FunctionCode.Return]: { effect: Effect.Instruction, opcode: 'ret', endsBlock: true },
  [FunctionCode.Branch]: { effect: Effect.Instruction, opcode: 'br', endsBlock: true },
  [FunctionCode.Switch]: { effect: Effect.Instruction, opcode: 'switch', endsBlock: true },
  [FunctionCode.Invoke]: { effect: Effect.Call, opcode: 'invoke', endsBlock: true },
  [FunctionCode.Unreachable]: { effect: Effect.Instruction, opcode: 'unreachable', endsBlock: true },
  [FunctionCode.Phi]: { effect: Effect.Value, opcode: 'phi', endsBlock: false },
  [FunctionCode.Alloca]: { effect: Effect.Value, opcode: 'alloca', endsBlock: false },
  [FunctionCode.Load]: { effect: Effect.Value, opcode: 'load', endsBlock: false },
  [FunctionCode.VaArg]: { effect: Effect.Value, opcode: 'va_arg', endsBlock: false },
  [FunctionCode.ExtractValue]: { effect: Effect.Value, opcode: 'extractvalue', endsBlock: false },
  [FunctionCode.InsertValue]: { effect: Effect.Value, opcode: 'insertvalue', endsBlock: false },
  [FunctionCode.Compare]: { effect: Effect.Value, opcode: '', endsBlock: false },
  [FunctionCode.Select]: { effect: Effect.Value, opcode: 'select', endsBlock: false },
  [FunctionCode.IndirectBranch]: { effect: Effect.Instruction, opcode: 'indirectbr', endsBlock: true },
  [FunctionCode.DebugLocationAgain]: { effect: Effect.Location, opcode: '', endsBlock: false },
  [FunctionCode.Call]: { effect: Effect.Call, opcode: 'call', endsBlock: false },
  [FunctionCode.DebugLocation]: { effect: Effect.Location, opcode: '', endsBlock: false },
  [FunctionCode.Fence]: { effect: Effect.Instruction, opcode: 'fence', endsBlock: false },
  [FunctionCode.OldAtomicRmw]: { effect: Effect.Value, opcode: 'atomicrmw', endsBlock: false },
  [FunctionCode.Resume]: { effect: Effect.Instruction, opcode: 'resume', endsBlock: true },
  [FunctionCode.AtomicLoad]: { effect: Effect.Value, opcode: 'load', endsBlock: false },
  [FunctionCode.Gep]: { effect: Effect.Value, opcode: 'getelementptr', endsBlock: false },
  [FunctionCode.Store]: { effect: Effect.Instruction, opcode: 'store', endsBlock: false },
  [FunctionCode.AtomicStore]: { effect: Effect.Instruction, opcode: 'store', endsBlock: false },
  [FunctionCode.CompareExchange]: { effect: Effect.Value, opcode: 'cmpxchg', endsBlock: false },
  [FunctionCode.LandingPad]: { effect: Effect.Value, opcode: 'landingpad', endsBlock: false },
  [FunctionCode.CleanupReturn]: { effect: Effect.Instruction, opcode: 'cleanupret', endsBlock: true },
  [FunctionCode.CatchReturn]: { effect: Effect.Instruction, opcode: 'catchret', endsBlock: true },
  [FunctionCode.CatchPad]: { effect: Effect.Value, opcode: 'catchpad', endsBlock: false },
  [FunctionCode.CleanupPad]: { effect: Effect.Value, opcode: 'cleanuppad', endsBlock: false },
  [FunctionCode.CatchSwitch]: { effect: Effect.Value, opcode: 'catchswitch', endsBlock: true },
  [FunctionCode.OperandBundle]: { effect: Effect.Nothing, opcode: '', endsBlock: false },
  [FunctionCode.Unary]: { effect: Effect.Value, opcode: 'fneg', endsBlock: false },
  [FunctionCode.CallBranch]: { effect: Effect.Call, opcode: 'callbr', endsBlock: true },
  [FunctionCode.Freeze]: { effect: Effect.Value, opcode: 'freeze', endsBlock: false },
  [FunctionCode.AtomicRmw]: { effect: Effect.Value, opcode: 'atomicrmw', endsBlock: false },
  [FunctionCode.BlockAddressUsers]: { effect: Effect.Nothing, opcode: '', endsBlock: false },
  [FunctionCode.DebugValue]: { effect: Effect.DebugRecord, opcode: '', endsBlock: false },
  [FunctionCode.DebugDeclare]: { effect: Effect.DebugRecord, opcode: '', endsBlock: false },
  [FunctionCode.DebugAssign]: { effect: Effect.DebugRecord, opcode: '', endsBlock: false },
  [FunctionCode.DebugSimpleValue]: { effect: Effect.DebugRecord, opcode: '', endsBlock: false },
  [FunctionCode.DebugLabel]: { effect: Effect.DebugRecord, opcode: '', endsBlock: false },
  [FunctionCode.DebugDeclareValue]: { effect: Effect.DebugRecord, opcode: '', endsBlock: false },
};
export type YieldingCode =
  | FunctionCode.Binary
  | FunctionCode.Cast
  | FunctionCode.ExtractElement
  | FunctionCode.InsertElement
  | FunctionCode.Shuffle
  | FunctionCode.Invoke
  | FunctionCode.Phi
  | FunctionCode.Alloca
  | FunctionCode.Load
  | FunctionCode.VaArg
  | FunctionCode.ExtractValue
  | FunctionCode.InsertValue
  | FunctionCode.Compare
  | FunctionCode.Select
  | FunctionCode.Call
  | FunctionCode.OldAtomicRmw
  | FunctionCode.AtomicLoad
  | FunctionCode.Gep
  | FunctionCode.CompareExchange
  | FunctionCode.LandingPad
  | FunctionCode.CatchPad
  | FunctionCode.CleanupPad
  | FunctionCode.CatchSwitch
  | FunctionCode.Unary
  | FunctionCode.CallBranch
  | FunctionCode.Freeze
  | FunctionCode.AtomicRmw;

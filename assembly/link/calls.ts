// Finds a body's direct calls of some globals.
import { Block, ConstantCode, FunctionCode, Space } from '../../src/abi/bitcode';
import { CallFlag } from '../../src/abi/editing';
import { CallOperand, CastConstant, SetTypeConstant } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { firstOf, Ints, ints, secondOf } from '../base/list';
import { Cursor } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { readBody } from '../bitcode/body';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { Effect, effectOf } from '../bitcode/schema';
import { calledType } from '../bitcode/walk';

/** A bitcast of an addrspacecast is as deep as LLVM leaves them, and a damaged file may have a cycle. */
const MAX_CASTS = 4;
const constant = new Record();

export class Call {
  /** The types of its variadic arguments. It takes no inference to know a constant's or a parameter's; the rest are NONE. */
  readonly moreTypes: Ints = ints();
  hasLocation: bool = false;
  /** A `musttail` call, which hands on its caller's variadic arguments without naming them. */
  isForwarding: bool = false;

  constructor(
    readonly callee: Global,
    readonly type: i32,
    readonly convention: i32,
    /** An attribute list, or NONE. */
    readonly attributes: i32,
  ) {}
}

export class CallFinder {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  readsNames: bool = false;
  private body: Global | null = null;
  private calls: Call[] = [];
  /** The call that the last record made. */
  private last: Call | null = null;
  /** The values of the record being walked, from its callee on. */
  private values: Ints = ints();
  private constantType: i32 = NONE;
  // For the body's parameters and constants: the type, and what a cast casts.
  private localTypes: Ints = ints();
  private localCasts: Ints = ints();

  /** @param callees the indexes of the globals whose calls are wanted */
  constructor(
    readonly module: Module,
    private callees: Set<i32>,
  ) {}

  /** The body must be scanned. */
  callsIn(body: Global): Call[] {
    const parts = this.module.types.parts;
    this.body = body;
    this.calls = [];
    this.localTypes.clear();
    this.localCasts.clear();
    if (!this.mayCall(body)) return this.calls;
    this.localTypes.append(parts.items, parts.start(body.type) + 1, parts.end(body.type));
    this.localCasts.grow(this.localTypes.length, NONE);
    readBody<CallFinder>(body, this);
    return this.calls;
  }

  visit(space: Space, id: i32, at: i32): i32 {
    if (space == Space.Callee || (space == Space.Value && this.values.length > 0)) this.values.push(id);
    return id;
  }

  record(block: i32, record: Record, cursor: Cursor): void {
    if (block == Block.Constants) this.noteConstant(record);
    else if (block == Block.Function) {
      const isLocation = record.code == FunctionCode.DebugLocation || record.code == FunctionCode.DebugLocationAgain;
      if (this.last) this.last!.hasLocation = isLocation;
      this.last = effectOf(record.code) == Effect.Call ? this.noteCall(record) : null;
    }
    this.values.clear();
  }

  enter(block: i32): void {}

  leave(block: i32): void {}

  metadata(cursor: Cursor): void {
    cursor.skip();
  }

  /** A cast among the body's own constants makes a callee a plain use. */
  private mayCall(body: Global): bool {
    const uses = this.module.uses;
    for (let at = body.usesStart; at < body.usesEnd; at++) {
      const space = firstOf(uses[at]);
      if ((space == Space.Callee || space == Space.Value) && this.wantedBehind(secondOf(uses[at]))) return true;
    }
    return false;
  }

  private wantedBehind(value: i32): Global | null {
    const module = this.module;
    for (let casts = 0; casts <= MAX_CASTS && value != NONE; casts++) {
      const local = value - this.body!.valueBase;
      if (local >= 0) value = local < this.localCasts.length ? this.localCasts[local] : NONE;
      else if (module.valueGlobals[value] == NONE) {
        module.read(module.valueLocators[value], constant);
        value = operandOfCast(constant);
      } else return this.callees.has(module.valueGlobals[value]) ? module.globalOf(value) : null;
    }
    return null;
  }

  private noteConstant(record: Record): void {
    if (record.code == ConstantCode.SetType) this.constantType = record.field(SetTypeConstant.Type);
    else {
      this.localTypes.push(this.constantType);
      this.localCasts.push(operandOfCast(record));
    }
  }

  private noteCall(record: Record): Call | null {
    const values = this.values;
    const callee = this.wantedBehind(values[0]);
    if (callee == null) return null;
    const shift = record.code == FunctionCode.Invoke ? 0 : CallFlag.ConventionShift;
    const convention = (record.field(CallOperand.Flags) >> shift) & CallFlag.ConventionMask;
    const call = new Call(callee, calledType, convention, record.field(CallOperand.Attributes) - 1);
    for (let at = this.module.types.parts.size(calledType); at < values.length; at++) {
      call.moreTypes.push(this.typeOf(values[at]));
    }
    call.isForwarding = record.code == FunctionCode.Call && (record.field(CallOperand.Flags) & CallFlag.MustTail) != 0;
    this.calls.push(call);
    return call;
  }

  private typeOf(value: i32): i32 {
    const local = value - this.body!.valueBase;
    if (local >= 0) return local < this.localTypes.length ? this.localTypes[local] : NONE;
    return this.module.valueGlobals[value] == NONE ? this.module.valueTypes[value] : NONE;
  }
}

function operandOfCast(record: Record): i32 {
  return record.code == ConstantCode.Cast ? record.field(CastConstant.Value) : NONE;
}

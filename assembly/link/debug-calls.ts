// Turns one body's calls of the debug intrinsics into debug records. A record names its location as a node, where a call
// is followed by its own; and it is written after the instruction that it stands before.
import { ConstantCode, FunctionCode, MetadataCode, TypeCode } from '../../src/abi/bitcode';
import { DebugLocationOperand, DebugValueOperand, LocationNode } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { Ints, ints } from '../base/list';
import { spells } from '../base/span';
import { Record } from '../bitstream/record';
import { Writer } from '../bitstream/writer';
import { returnsValue } from '../bitcode/body';
import { BODY_METADATA } from '../bitcode/copy/formats';
import { RecordList } from '../bitcode/copy/record-list';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { calleeTypeAt } from '../bitcode/schema';
import { DEREF } from './releases';

const FRAGMENT: u64 = 0x1000;
const scratch = new Record();

export class DebugCalls {
  /** The nodes to add to the body's own. */
  private nodes: RecordList = new RecordList();
  private nodeKeys: Interner = new Interner();
  /** The body's constants that are zero, ascending. */
  private zeros: Ints = ints();
  /** The record for the call just taken, still without its location. Its code is 0 if the call is dropped. */
  private taken: Record = new Record();
  private isAfterCall: bool = false;
  /** The records that wait for the next instruction, and whether they have met it. */
  private waiting: RecordList = new RecordList();
  private isDue: bool = false;
  private location: Record = new Record();
  /** Whether the last location that was spelled out went with its call. */
  private isLocationGone: bool = false;

  constructor(
    private module: Module,
    private body: Global,
  ) {}

  /** The nodes keep their ids. */
  restart(): void {
    this.zeros.clear();
    this.waiting.clear();
    this.location.start(0);
    this.isAfterCall = this.isDue = this.isLocationGone = false;
  }

  noteConstant(constant: Record, value: i32): void {
    if (constant.code == ConstantCode.Null) this.zeros.push(value);
  }

  /** Returns false for a call that has no form as a record. */
  take(callee: Global, call: Record, nextValue: i32): bool {
    const ids = ints();
    for (let at = calleeTypeAt(call) + 2; at < call.length; at++) ids.push(nextValue - call.field(at));
    const name = callee.name;
    const taken = this.taken;
    if (!this.takesNodes(call)) return false;
    if (spells(name, 'llvm.dbg.label') && ids.length == 1) taken.start(FunctionCode.DebugLabel).add(0).add(ids[0]);
    else if (spells(name, 'llvm.dbg.declare') && ids.length == 3)
      this.describe(FunctionCode.DebugDeclare, ids[0], ids[1], ids[2]);
    else if (spells(name, 'llvm.dbg.value') && ids.length == 3)
      this.describe(FunctionCode.DebugValue, ids[0], ids[1], ids[2]);
    else if (spells(name, 'llvm.dbg.addr') && ids.length == 3)
      this.describe(FunctionCode.DebugValue, ids[0], ids[1], this.dereferenced(ids[2]));
    else if (spells(name, 'llvm.dbg.assign') && ids.length == 6) {
      this.describe(FunctionCode.DebugAssign, ids[0], ids[1], ids[2]).add(ids[3]).add(ids[5]).add(ids[4]);
    } else if (spells(name, 'llvm.dbg.value') && ids.length == 4) {
      // Before LLVM 6 it had an offset. LLVM drops the call unless that is zero.
      this.describe(this.isZero(ids[1]) ? FunctionCode.DebugValue : 0, ids[0], ids[2], ids[3]);
    } else return false;
    this.isAfterCall = true;
    return true;
  }

  meetInstruction(): void {
    this.isAfterCall = false;
    this.isDue = true;
  }

  /** Takes the record of an instruction's location, and returns whether it stays. */
  locate(record: Record): bool {
    const location = this.location;
    if (record.code == FunctionCode.DebugLocation) {
      location.start(record.code).operands.append(record.operands);
      this.isLocationGone = this.isAfterCall;
    }
    if (this.isAfterCall) {
      if (this.taken.code != 0 && location.field(DebugLocationOperand.Scope) != 0) this.wait();
      return false;
    }
    if (this.isLocationGone) record.start(location.code).operands.append(location.operands);
    this.isLocationGone = false;
    return true;
  }

  /** Writes the records that have met their instruction. */
  flush(writer: Writer | null): void {
    if (!this.isDue) return;
    for (let at = 0; writer && at < this.waiting.count; at++) writer.write(this.waiting.read(at, scratch));
    this.waiting.clear();
    this.isDue = false;
  }

  writeNodes(writer: Writer): void {
    if (this.nodes.count == 0) return;
    writer.enter(BODY_METADATA);
    for (let at = 0; at < this.nodes.count; at++) writer.write(this.nodes.read(at, scratch));
    writer.leave();
  }

  /** Whether all the arguments are nodes, but for the offset of an old `llvm.dbg.value`. */
  private takesNodes(call: Record): bool {
    const types = this.module.types;
    const type = call.field(calleeTypeAt(call));
    const count = types.parts.size(type) - 1;
    let isSound = count == call.length - calleeTypeAt(call) - 2 && !returnsValue(this.module, type);
    for (let at = 0; at < count; at++) {
      if ((types.codes[types.parts.item(type, at + 1)] == TypeCode.Metadata) == (count == 4 && at == 1))
        isSound = false;
    }
    return isSound;
  }

  private describe(code: i32, value: i32, variable: i32, expression: i32): Record {
    return this.taken.start(code).add(0).add(variable).add(expression).add(value);
  }

  private wait(): void {
    scratch.start(MetadataCode.Location).add(0).operands.append(this.location.operands);
    // A location node must have a scope, and so counts it from 0.
    scratch.operands[LocationNode.Scope] -= 1;
    this.taken.operands[DebugValueOperand.Location] = this.addNode(scratch);
    this.waiting.add(this.taken);
  }

  private isZero(value: i32): bool {
    if (value >= this.body.valueBase) return this.zeros.includes(value);
    if (this.module.valueGlobals[value] != NONE) return false;
    this.module.read(this.module.valueLocators[value], scratch);
    return scratch.code == ConstantCode.Null;
  }

  /** The expression with a `DW_OP_deref` at its end, though before any fragment. */
  private dereferenced(expression: i32): i32 {
    const table = this.module.metadata;
    const node = this.body.nodeOf(expression);
    if (table.codes[node] != MetadataCode.Expression) return expression;
    const given = new Record();
    this.module.read(table.locators[node], given);
    const end = given.length > 3 && given.operands[given.length - 3] == FRAGMENT ? given.length - 3 : given.length;
    scratch.start(MetadataCode.Expression).operands.append(given.operands, 0, end);
    scratch.add(DEREF).operands.append(given.operands, end);
    return this.addNode(scratch);
  }

  private addNode(node: Record): i32 {
    const body = this.body;
    const id = this.nodeKeys.addCopy(node.add(node.code).operands.bytes);
    node.operands.pop();
    if (id == this.nodes.count) this.nodes.add(node);
    return body.metadataBase + body.metadataEnd - body.metadataStart + id;
  }
}

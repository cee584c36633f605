import { Block, FunctionCode, MetadataCode, Space } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Cursor } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { BlockFormat, Writer } from '../bitstream/writer';
import { readBody, renumberInstruction } from '../bitcode/body';
import { METADATA } from '../bitcode/copy/formats';
import { debugCallee } from '../bitcode/filter';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { scanBody } from '../bitcode/scan-body';
import { effectOf, isInstruction } from '../bitcode/schema';
import { keepStream, startStream } from '../bitcode/streams';
import { Changes, withoutNoCallback } from './changes';
import { DebugCalls } from './debug-calls';

const node = new Record();

/**
 * Writes a body again, in its source's ids, with a link's changes. It reads the body twice: first to learn whether
 * anything changes, and which nodes the debug records need, since those must stand before the instructions.
 */
export class BodyUpgrade {
  readonly module: Module;
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  /** In the second reading. */
  readsNames: bool = false;
  private writer: Writer | null = null;
  private isChanged: bool = false;
  private calls: DebugCalls;
  private instructions: i32 = 0;
  /** The numbers of the instructions that became records, ascending. */
  private removed: Ints = ints();
  private hasWrittenNodes: bool = false;

  constructor(
    private body: Global,
    private changes: Changes,
  ) {
    this.module = changes.source.module;
    this.calls = new DebugCalls(changes.source.module, body);
  }

  /** Returns a stand-in, or the function itself if nothing changes. */
  run(): Global {
    const module = this.module;
    readBody<BodyUpgrade>(this.body, this);
    if (!this.isChanged) return this.body;
    const writer = startStream();
    this.writer = writer;
    this.readsNames = true;
    this.instructions = 0;
    this.removed.clear();
    this.calls.restart();
    writer.enter(new BlockFormat(Block.Function));
    readBody<BodyUpgrade>(this.body, this);
    this.calls.flush(writer);
    writer.leave();
    const cursor = keepStream(module);
    const standIn = this.body.copy(-2 - module.standIns.length);
    standIn.bodyStart = cursor.position;
    standIn.bodyEnd = cursor.position + cursor.bitsLeft;
    standIn.usesStart = standIn.usesEnd = NONE;
    module.standIns.push(standIn);
    scanBody(module, standIn);
    return standIn;
  }

  visit(space: Space, id: i32, at: i32): i32 {
    if (space != Space.AttributeList) return id;
    const list = withoutNoCallback(this.changes, id);
    if (list != id) this.isChanged = true;
    return list;
  }

  enter(block: i32): void {
    const writer = this.writer;
    this.calls.flush(writer);
    if (writer) writer.enter(new BlockFormat(block));
  }

  leave(block: i32): void {
    if (this.writer) this.writer!.leave();
  }

  metadata(cursor: Cursor): void {
    const writer = this.writer;
    if (writer == null) return cursor.skip();
    cursor.enter();
    writer.enter(METADATA);
    while (cursor.nextRecord(node)) {
      if (node.code != MetadataCode.Index && node.code != MetadataCode.IndexOffset) writer.write(node);
    }
    writer.leave();
  }

  record(block: i32, record: Record, cursor: Cursor): void {
    if (block == Block.Constants) this.calls.noteConstant(record, this.nextValue);
    const isKept =
      block == Block.Function
        ? this.upgrade(record)
        : block != Block.Attachments || renumberInstruction(record, this.removed);
    if (isKept && this.writer) this.writer!.write(record);
  }

  /** Returns whether the record stays. */
  private upgrade(record: Record): bool {
    const calls = this.calls;
    const writer = this.writer;
    if (record.code == FunctionCode.DebugLocation || record.code == FunctionCode.DebugLocationAgain)
      return calls.locate(record);
    if (record.code == FunctionCode.BlockCount) return true;
    if (writer && !this.hasWrittenNodes) calls.writeNodes(writer);
    this.hasWrittenNodes = writer != null;
    calls.flush(writer);
    const callee = this.changes.makesDebugRecords ? debugCallee(this.module, this.body, record, this.nextValue) : null;
    if (callee && calls.take(callee, record, this.nextValue)) {
      this.removed.push(this.instructions++);
      this.isChanged = true;
      return false;
    }
    if (isInstruction(effectOf(record.code))) {
      this.instructions++;
      calls.meetInstruction();
    }
    const defaults = this.changes.defaults;
    if (defaults && defaults.spellOut(record)) this.isChanged = true;
    return true;
  }
}

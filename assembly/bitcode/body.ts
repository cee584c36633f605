// Reads one function's block for a visitor, leaving out what the module hides. Beyond what `walk` needs, the visitor has
//   readsNames: bool
//   enter(block), leave(block)     around the records of each inner block
//   metadata(cursor)               meets the body's metadata block, and must enter or skip it
//   useLists(cursor)               optional: the same for its block of use-list orders
//   record(block, record, cursor)  takes each record, after `walk`
//   recipes(block)                 optional: a book for `followRecipes`, whose records do not come to `record`
import { Block, Code, MetadataCode, TypeCode } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { AttachmentRecord } from '../../src/abi/operands.generated';
import { fail, FaultSite } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Cursor, Step } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { debugCallee, filterAttachments } from './filter';
import { followRecipes } from './follow-recipes';
import { Global } from './global';
import { Module } from './module';
import {
  attachmentPattern,
  BLOCK_NAME_PATTERN,
  constantEffectOf,
  constantPattern,
  Effect,
  effectOf,
  instructionPattern,
  isDebugInfo,
  isInstruction,
  VALUE_NAME_PATTERN,
} from './schema';
import { calledType, walk } from './walk';

/** A visitor that takes the block of names whole, since that is half of some libraries and needs no decoding. */
export abstract class NameCopier {
  abstract copyNames(cursor: Cursor): void;
}

const cursor = new Cursor();
const record = new Record();
/** The source's numbers of the instructions left out of this body, ascending. */
const hiddenInstructions = ints();

/** Takes a record of attachments, and returns false if it belongs to one of the instructions that are left out. */
export function renumberInstruction(attachments: Record, leftOut: Ints): bool {
  if ((attachments.length & 1) == 0 || leftOut.length == 0) return true;
  const before = leftOut.lowerBound(attachments.field(AttachmentRecord.Instruction));
  if (before < leftOut.length && leftOut[before] == attachments.field(AttachmentRecord.Instruction)) return false;
  attachments.operands[AttachmentRecord.Instruction] -= before;
  return true;
}

function readInnerBlock<V>(body: Global, block: i32, visitor: V): void {
  if (block == Block.Metadata) return visitor.metadata(cursor);
  if (isDefined(visitor.useLists)) {
    if (block == Block.UseLists) return visitor.useLists(cursor);
  }
  if (block == Block.UseLists || (block == Block.Names && !visitor.readsNames)) return cursor.skip();
  if (visitor instanceof NameCopier && block == Block.Names) return visitor.copyNames(cursor);
  if (block != Block.Constants && block != Block.Names && block != Block.Attachments) fail(Fault.UnknownBlock, block);
  cursor.enter();
  visitor.enter(block);
  while (true) {
    if (isDefined(visitor.recipes)) {
      if (block == Block.Constants) followRecipes<V>(visitor.recipes(block), cursor, visitor);
    }
    if (!cursor.nextRecord(record)) break;
    let pattern: string;
    if (block == Block.Names) {
      if (record.code != Code.ValueName && record.code != Code.BlockName) fail(Fault.UnknownRecord, record.code);
      pattern = record.code == Code.ValueName ? VALUE_NAME_PATTERN : BLOCK_NAME_PATTERN;
    } else if (block == Block.Constants) pattern = constantPattern(record);
    else {
      if (record.code != MetadataCode.Attachment) fail(Fault.UnknownRecord, record.code);
      if (!renumberInstruction(record, hiddenInstructions) || !filterAttachments(visitor.module, body, record, true))
        continue;
      pattern = attachmentPattern(record);
    }
    walk<V>(pattern, record, visitor);
    visitor.record(block, record, cursor);
    if (block == Block.Constants && constantEffectOf(record.code) == Effect.Value) visitor.nextValue++;
  }
  visitor.leave(block);
}

export function returnsValue(module: Module, type: i32): bool {
  return module.types.codes[module.types.parts.item(type, 0)] != TypeCode.Void;
}

/** Returns the number of instructions. */
export function readBody<V>(body: Global, visitor: V): i32 {
  const module = visitor.module;
  FaultSite.set(module.id, Block.Function, body.name, module.producer);
  cursor.open(module.abbreviations, body.bodyStart, body.bodyEnd).enter(Block.Function);
  hiddenInstructions.clear();
  visitor.nextValue = body.valueBase + module.types.parts.size(body.type) - 1;
  let instructions = 0;
  while (true) {
    if (isDefined(visitor.recipes)) instructions += followRecipes<V>(visitor.recipes(Block.Function), cursor, visitor);
    const step = cursor.next(record);
    if (step == Step.End) break;
    if (step == Step.Block) {
      readInnerBlock<V>(body, cursor.block, visitor);
      continue;
    }
    const effect = effectOf(record.code);
    if (module.stripDebug) {
      if (isDebugInfo(effect)) continue;
      if (debugCallee(module, body, record, visitor.nextValue)) {
        hiddenInstructions.push(instructions++);
        continue;
      }
    }
    walk<V>(instructionPattern(record), record, visitor);
    visitor.record(Block.Function, record, cursor);
    if (isInstruction(effect)) instructions++;
    if (effect == Effect.Value || (effect == Effect.Call && returnsValue(module, calledType))) visitor.nextValue++;
  }
  return instructions - hiddenInstructions.length;
}

// What a module that was opened without its debug information or its marks hides from every reader.
import { FunctionCode, GlobalKind, MetadataCode } from '../../src/abi/bitcode';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { Span, spells, startsWith } from '../base/span';
import { Record } from '../bitstream/record';
import { Global } from './global';
import { MARK_KIND, Module } from './module';
import { calleeTypeAt } from './schema';

/** Loop attributes nest only through "followup" lists. */
const MAX_LOOP_NESTING = 4;
const tuples: Record[] = [];
for (let depth = 0; depth <= MAX_LOOP_NESTING + 1; depth++) tuples.push(new Record());

export function hidesList(module: Module, name: Span): bool {
  return module.stripDebug && (startsWith(name, 'llvm.dbg.') || spells(name, 'llvm.gcov'));
}

/** The debug intrinsic that the record calls, if any. */
export function debugCallee(module: Module, body: Global, call: Record, nextValue: i32): Global | null {
  if (call.code != FunctionCode.Call) return null;
  const value = nextValue - call.field(calleeTypeAt(call) + 1);
  const callee = u32(value) < u32(body.valueBase) ? module.globalOf(value) : null;
  return callee && callee.kind == GlobalKind.Function && startsWith(callee.name, 'llvm.dbg.') ? callee : null;
}

/** The table entry of a tuple's operand, or NONE for a null one. */
function operandOf(module: Module, tuple: i32, operand: u64): i32 {
  const owner = module.ownerOf(tuple);
  return operand == 0 || owner == null ? i32(operand) - 1 : owner.nodeOf(i32(operand) - 1);
}

/** Whether `opt --strip-debug` takes this operand out of a loop's list. Older releases take whole inner lists. */
function isLocation(module: Module, node: i32, depth: i32): bool {
  if (node == NONE) return false;
  if (module.metadata.codes[node] == MetadataCode.Location) return true;
  if (module.metadata.codes[node] != MetadataCode.Tuple && module.release >= Since.NestedLoopStripping) return false;
  if (!module.metadata.isTuple(node) || depth > MAX_LOOP_NESTING) return false;
  // Two bits for each depth. Without them, a few wide tuples that list one another would take hours.
  const verdicts = module.metadata.verdicts.grow(module.metadata.count, 0);
  const isKnown = 1 << (2 * depth);
  if ((verdicts[node] & isKnown) == 0) {
    const verdict = holdsLocations(module, node, depth) ? isKnown * 3 : isKnown;
    verdicts[node] |= u16(verdict);
  }
  return (verdicts[node] & (isKnown << 1)) != 0;
}

function holdsLocations(module: Module, node: i32, depth: i32): bool {
  const tuple = tuples[depth];
  module.read(module.metadata.locators[node], tuple);
  let locations = 0;
  for (let at = 0; at < tuple.length; at++) {
    const operand = operandOf(module, node, tuple.operands[at]);
    locations += i32(operand != node && isLocation(module, operand, depth + 1));
  }
  return locations > 0 && (module.release < Since.NestedLoopStripping || locations == tuple.length);
}

function isLoop(module: Module, node: i32, record: Record): bool {
  return record.code == MetadataCode.DistinctTuple && record.length > 0
    ? operandOf(module, node, record.operands[0]) == node
    : false;
}

export function readNode(module: Module, node: i32, record: Record): void {
  module.read(module.metadata.locators[node], record);
  if (!module.stripDebug || !module.metadata.isTuple(node)) return;
  const operands = record.operands;
  const depth = isLoop(module, node, record) ? 1 : MAX_LOOP_NESTING + 1;
  let kept = 0;
  for (let at = 0; at < operands.length; at++) {
    const operand = operandOf(module, node, operands[at]);
    if (operand == node || !isLocation(module, operand, depth)) operands[kept++] = operands[at];
  }
  operands.length = kept;
}

function isLoopOfLocations(module: Module, node: i32): bool {
  if (u32(node) >= u32(module.metadata.count) || !module.metadata.isTuple(node)) return false;
  const loop = tuples[0];
  module.read(module.metadata.locators[node], loop);
  const before = loop.length;
  readNode(module, node, loop);
  return before > 1 && loop.length == 1;
}

function hidesAttachment(module: Module, kind: i32, node: i32): bool {
  if (module.dropsMarks && module.isKind(kind, MARK_KIND)) return true;
  if (!module.stripDebug) return false;
  if (module.isKind(kind, 'llvm.loop')) return isLoopOfLocations(module, node);
  return module.isKind(kind, 'dbg') || module.isKind(kind, 'heapallocsite') || module.isKind(kind, 'DIAssignID');
}

/** Takes the hidden pairs out of a record of attachments, and returns whether any is left. */
export function filterAttachments(module: Module, owner: Global, record: Record, isInBody: bool): bool {
  const operands = record.operands;
  const first = operands.length & 1;
  let kept = first;
  for (let at = first; at < operands.length; at += 2) {
    const kind = record.field(at);
    if (first == i32(!isInBody) && module.isKind(kind, MARK_KIND)) owner.isMarked = true;
    const node = record.field(at + 1);
    if (hidesAttachment(module, kind, isInBody ? owner.nodeOf(node) : node)) continue;
    operands[kept++] = operands[at];
    operands[kept++] = operands[at + 1];
  }
  operands.length = kept;
  return kept > first;
}

/** Reads a global's value id and the pairs attached to it outside any body. Returns false if there are none. */
export function readAttachments(module: Module, global: Global, record: Record): bool {
  if (global.attachments == 0) return false;
  module.read(global.attachments, record);
  return filterAttachments(module, global, record, false);
}

import { MetadataCode, Space } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { GlobalAttachmentRecord, KindRecord, LocationNode, StringsRecord } from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { fail, NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { lengthOf, Span, spanOf, startOf } from '../base/span';
import { Cursor, Locator } from '../bitstream/cursor';
import { Bits } from '../bitstream/decode';
import { Record } from '../bitstream/record';
import { hidesList } from './filter';
import { Identity, Module } from './module';
import {
  Effect,
  GLOBAL_ATTACHMENT_PATTERN,
  metadataPattern,
  NAMED_LIST_PATTERN,
  nodeEffectOf,
  nodePattern,
} from './schema';
import { keepRecord } from './streams';
import { walk } from './walk';

/** Far above the few dozen that LLVM knows. */
const MAX_KINDS = 1 << 16;

/** A visitor that notes the highest id of each space, since a record may refer to what comes later. */
export class Bounds {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  private highest: Ints = ints(Space.BasicBlock + 1, NONE);

  constructor(readonly module: Module) {}

  @inline visit(space: Space, id: i32, at: i32): i32 {
    this.highest[space] = max(this.highest[space], id);
    return id;
  }

  /** Returns the highest node that this one refers to. */
  walkNode(node: Record): i32 {
    const before = this.highest[Space.Metadata];
    this.highest[Space.Metadata] = NONE;
    walk<Bounds>(metadataPattern(node), node, this);
    const highest = this.highest[Space.Metadata];
    this.highest[Space.Metadata] = max(before, highest);
    return highest;
  }

  check(space: Space, count: i32 = this.module.countOf(space)): void {
    if (this.highest[space] >= count) fail(Fault.BadReference, space, this.highest[space]);
  }
}

export function addKind(module: Module, record: Record): void {
  if (record.code != MetadataCode.Kind) fail(Fault.UnknownRecord, record.code);
  const id = record.field(KindRecord.Id);
  if (record.length <= KindRecord.Text || record.operand(KindRecord.Id) >= u64(MAX_KINDS))
    fail(Fault.MalformedRecord, record.code);
  module.kindNames.grow(id + 1, 0)[id] = module.arena.keep(record.text(KindRecord.Text));
}

/** The blob holds the lengths as a bit stream, then the characters. */
function addStrings(module: Module, record: Record, owner: i32): void {
  const blob = record.blob;
  if (record.length != StringsRecord.Offset + 1 || record.operands[StringsRecord.Offset] > u64(lengthOf(blob)))
    fail(Fault.MalformedRecord, record.code);
  let position = u64(startOf(blob)) << 3;
  let next = startOf(blob) + record.field(StringsRecord.Offset);
  const lengthsEnd = u64(next) << 3;
  for (let left = record.operands[StringsRecord.Count]; left > 0; left--) {
    const length = Bits.vbr(position, lengthsEnd, 6);
    position = Bits.after;
    if (length > u64(startOf(blob) + lengthOf(blob) - next)) fail(Fault.MalformedRecord, record.code);
    module.metadata.add(MetadataCode.String, spanOf(next, i32(length)), owner);
    next += usize(length);
  }
}

function addList(module: Module, name: Span, record: Record): void {
  if (hidesList(module, name)) return;
  const table = module.metadata;
  table.listNames.push(name);
  for (let at = 0; at < record.length; at++) table.lists.add(record.field(at));
  table.lists.endRow();
}

function addAttachments(module: Module, cursor: Cursor, record: Record): void {
  const value = record.field(GlobalAttachmentRecord.Global);
  const global = value < module.countOf(Space.Value) ? module.globalOf(value) : null;
  if (global == null) fail(Fault.MalformedRecord, record.code);
  else global.attachments = cursor.locator;
}

/** Finds out whether a record has operands beyond its pattern. */
class Fitting {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  fits: bool = true;

  constructor(readonly module: Module) {}

  visit(space: Space, id: i32, at: i32): i32 {
    return id;
  }

  meetsSurplus(): void {
    this.fits = false;
  }
}

/** AMD's fork gave these codes to nodes of its own, before LLVM used them. */
function isForksCode(module: Module, code: i32): bool {
  const isTaken = code == MetadataCode.SubrangeType || code == MetadataCode.FixedPointType;
  return isTaken && module.release != NONE && module.release < Since.RangeAndFixedPointTypes;
}

function isKnownLayout(module: Module, node: Record): bool {
  const pattern = nodePattern(node);
  if (pattern === null || isForksCode(module, node.code)) return false;
  const fitting = new Fitting(module);
  walk<Fitting>(changetype<string>(pattern), node, fitting);
  return fitting.fits;
}

function addNode(bounds: Bounds, node: Record, locator: Locator, owner: i32, isDebug: bool): void {
  const module = bounds.module;
  // Debug information that is being stripped need not be understood.
  if (isDebug && module.stripDebug && !isKnownLayout(module, node)) {
    return module.metadata.add(MetadataCode.Tuple, keepRecord(module, node.start(MetadataCode.Tuple)), owner);
  }
  if (isForksCode(module, node.code)) fail(Fault.MalformedRecord, node.code);
  const highest = bounds.walkNode(node);
  const isDistinct = isDebug ? (node.field(LocationNode.Flags) & 1) != 0 : node.code == MetadataCode.DistinctTuple;
  const uniqued = owner == NONE && highest >= module.metadata.count ? Identity.Cycle : Identity.Content;
  module.metadata.add(node.code, locator, owner, isDistinct ? Identity.Distinct : uniqued);
}

/** Adds an entered block's nodes to the module's table. `owner` is the global whose body holds the block, or NONE. */
export function scanMetadata(bounds: Bounds, cursor: Cursor, record: Record, owner: i32): void {
  const module = bounds.module;
  let listName: Span = 0;
  while (cursor.nextRecord(record)) {
    const code = record.code;
    const effect = nodeEffectOf(code);
    if (effect == Effect.Node || effect == Effect.DebugNode)
      addNode(bounds, record, cursor.locator, owner, effect == Effect.DebugNode);
    else if (code == MetadataCode.Strings) addStrings(module, record, owner);
    else if (code == MetadataCode.String) module.metadata.add(code, module.arena.keep(record.text()), owner);
    else if (code == MetadataCode.Kind) addKind(module, record);
    else if (code == MetadataCode.Name) listName = module.arena.keep(record.text());
    else if (code == MetadataCode.NamedList && owner == NONE) {
      walk<Bounds>(NAMED_LIST_PATTERN, record, bounds);
      addList(module, listName, record);
    } else if (code == MetadataCode.GlobalAttachment && owner == NONE) {
      walk<Bounds>(GLOBAL_ATTACHMENT_PATTERN, record, bounds);
      addAttachments(module, cursor, record);
    } else if (code != MetadataCode.Index && code != MetadataCode.IndexOffset) fail(Fault.UnknownRecord, code);
  }
}

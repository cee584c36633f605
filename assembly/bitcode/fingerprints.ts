// Hashes that depend on what a thing is and not on how its module numbers it, so that modules can be compared.
import { Block, ConstantCode, Space, TypeCode } from '../../src/abi/bitcode';
import { AttributeGroupRecord, SetTypeConstant } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { hashOf, lengthOf, mix, Span } from '../base/span';
import { Cursor, Locator } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { readBody } from './body';
import { readNode } from './filter';
import { Global } from './global';
import { Module } from './module';
import { scanBody } from './scan-body';
import {
  ATTRIBUTE_GROUP_PATTERN,
  ATTRIBUTE_LIST_PATTERN,
  clearUnitLists,
  constantPattern,
  metadataPattern,
  typePattern,
} from './schema';
import { walk } from './walk';

/** Nothing real nests this deep, and the stack must last. */
export const MAX_DEPTH = 400;
/** Stands for an entry that is met again on the way down from itself. */
const CYCLE: u64 = 1;
/** Beyond the real spaces: a type behind a pointer, where a struct counts by its name alone. */
export const POINTEE = Space.BasicBlock + 1;

export class Fingerprints {
  nextValue: i32 = 0;
  readsNames: bool = false;
  /** Names to use instead of the module's own, by global. */
  names: List<Span> | null = null;
  protected hash: u64 = 0;
  protected depth: i32 = 0;
  private isBehindPointer: bool = false;
  private records: Record[] = [];
  private known: List<u64>[] = [];
  private body: Global | null = null;
  private isInConstants: bool = false;
  private bodyHash: u64 = 0;
  private constantType: i32 = 0;
  private localLocators: List<Locator> = new List<Locator>();
  private localTypes: Ints = ints();
  private localHashes: List<u64> = new List<u64>();

  constructor(readonly module: Module) {
    for (let space = 0; space <= POINTEE; space++) this.known.push(new List<u64>());
  }

  /** For an entry of the module's tables. */
  of(space: Space, id: i32): u64 {
    const known = this.known[space].grow(id + 1, 0);
    if (known[id] == 0) {
      known[id] = CYCLE;
      const hash = this.compute(space, id);
      known[id] = hash;
    }
    return known[id];
  }

  protected ofBody(body: Global): u64 {
    scanBody(this.module, body);
    this.body = body;
    this.bodyHash = this.hash = 0;
    this.constantType = 0;
    this.localLocators.clear();
    this.localTypes.clear();
    this.localHashes.clear();
    readBody<Fingerprints>(body, this);
    this.body = null;
    return this.bodyHash;
  }

  protected compute(space: Space, id: i32): u64 {
    const module = this.module;
    if (space == Space.MetadataKind) return hashOf(module.kindNames[id]);
    if (space == Space.BundleTag) return hashOf(module.bundleTags[id]);
    if (space == Space.SyncScope) return id < 2 ? mix(0, id) : hashOf(module.syncScopes[id]);
    if (space == Space.Metadata && module.metadata.isString(id)) return hashOf(module.metadata.locators[id]);
    if (space == Space.Value && module.valueGlobals[id] != NONE) {
      const names = this.names;
      return hashOf(names ? names[module.valueGlobals[id]] : module.global(module.valueGlobals[id]).name);
    }
    if (space == Space.Value) return this.ofConstant(module.valueLocators[id], module.valueTypes[id], null);
    if (space == POINTEE && lengthOf(module.types.names[id]) > 0) return this.ofTypeName(id);
    if (this.depth >= MAX_DEPTH) return CYCLE;
    const record = this.scratch();
    if (space == Space.Metadata) {
      readNode(module, id, record);
      // A package's split decides what a unit lists.
      clearUnitLists(record);
      return this.ofRecord(metadataPattern(record), record, 0, module.ownerOf(id));
    }
    if (space == Space.AttributeGroup) {
      module.readAttributeGroup(id, record);
      record.operands[AttributeGroupRecord.Id] = 0;
      return this.ofRecord(ATTRIBUTE_GROUP_PATTERN, record, 0);
    }
    module.read(space == Space.AttributeList ? module.attributeLists[id] : module.types.locators[id], record);
    if (space == Space.AttributeList) return this.ofRecord(ATTRIBUTE_LIST_PATTERN, record, 0);
    const isBehindPointer = space == POINTEE || record.code == TypeCode.Pointer;
    return this.ofRecord(typePattern(record), record, this.ofTypeName(id), null, isBehindPointer);
  }

  protected ofTypeName(type: i32): u64 {
    return hashOf(this.module.types.names[type]);
  }

  protected scratch(): Record {
    while (this.records.length <= this.depth) this.records.push(new Record());
    return this.records[this.depth];
  }

  protected ofConstant(locator: Locator, type: i32, body: Global | null): u64 {
    if (this.depth >= MAX_DEPTH) return CYCLE;
    const typeHash = this.of(Space.Type, type);
    const record = this.scratch();
    this.module.read(locator, record);
    return this.ofRecord(constantPattern(record), record, typeHash, body);
  }

  protected ofRecord(
    pattern: string,
    record: Record,
    seed: u64,
    body: Global | null = null,
    isBehind: bool = false,
  ): u64 {
    const outerHash = this.hash;
    const outerBody = this.body;
    const wasBehindPointer = this.isBehindPointer;
    this.hash = seed;
    this.body = body;
    this.isBehindPointer = isBehind;
    this.depth++;
    walk<Fingerprints>(pattern, record, this);
    const hash = this.finish(record);
    this.depth--;
    this.hash = outerHash;
    this.body = outerBody;
    this.isBehindPointer = wasBehindPointer;
    return hash;
  }

  private finish(record: Record): u64 {
    return mix(mix(this.hash, record.code), hashOf(record.operands.bytes));
  }

  /** Where a constant lies, or 0 for any other value. */
  protected locatorOf(id: i32, body: Global | null): Locator {
    if (!body || id < body.valueBase) return this.module.valueGlobals[id] == NONE ? this.module.valueLocators[id] : 0;
    const place = id - body.valueBase - (this.module.types.parts.size(body.type) - 1);
    return u32(place) < u32(this.localLocators.length) ? this.localLocators[place] : 0;
  }

  /** Arguments and instructions count by their place, and constants by their content wherever they are stored. */
  protected ofLocalValue(body: Global, id: i32): u64 {
    const place = id - body.valueBase - (this.module.types.parts.size(body.type) - 1);
    if (place < 0) return mix(2, place);
    if (place >= this.localHashes.length) return mix(3, place - this.localHashes.length);
    if (this.localHashes[place] == 0) {
      this.localHashes[place] = CYCLE;
      const hash = this.ofConstant(this.localLocators[place], this.localTypes[place], body);
      this.localHashes[place] = hash;
    }
    return this.localHashes[place];
  }

  /** With `visit`'s result, this leaves 0 in every relative operand. */
  get valueShift(): i32 {
    return -this.nextValue;
  }

  /** Takes the operand into the hash, and leaves a number in its place that no numbering affects. */
  visit(space: Space, id: i32, at: i32): i32 {
    if (this.isInConstants) return id;
    const body = this.body;
    let hash = u64(id);
    if (space == Space.Value || space == Space.Callee) {
      hash = body && id >= body.valueBase ? this.ofLocalValue(body, id) : this.of(Space.Value, id);
    } else if (space == Space.Metadata) hash = this.of(space, body ? body.nodeOf(id) : id);
    else if (space == Space.Type) hash = this.of(this.isBehindPointer ? POINTEE : space, id);
    else if (space != Space.BasicBlock) hash = this.of(space, id);
    this.hash = mix(this.hash, hash);
    return 0;
  }

  record(block: i32, record: Record, cursor: Cursor): void {
    if (block != Block.Constants) {
      this.bodyHash = mix(this.bodyHash, this.finish(record));
      this.hash = 0;
    } else if (record.code == ConstantCode.SetType) this.constantType = record.field(SetTypeConstant.Type);
    else {
      this.localLocators.push(cursor.locator);
      this.localTypes.push(this.constantType);
      this.localHashes.push(0);
    }
  }

  enter(block: i32): void {
    this.isInConstants = block == Block.Constants;
  }

  leave(block: i32): void {
    this.isInConstants = false;
  }

  metadata(cursor: Cursor): void {
    cursor.skip();
  }
}

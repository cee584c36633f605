// Hashes a definition's type, attributes and content apart, for `diff`. Struct suffixes and the order of attributes and
// attachments never count. Across releases, what LLVM's reader rewrites hashes as its result does, or raises a doubt.
import { AttributeForm, Block, ConstantCode, FunctionCode, GlobalKind, Space, TypeCode } from '../../src/abi/bitcode';
import {
  AttributeGroupRecord,
  CastConstant,
  FunctionRecord,
  GepConstant,
  GepOperand,
} from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { List } from '../base/list';
import { hashOf, mix, Span, spanOf, startsWith } from '../base/span';
import { Cursor, Locator } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { withoutSuffix } from './copy/structs';
import { readAttachments } from './filter';
import { Fingerprints, MAX_DEPTH, POINTEE } from './fingerprints';
import { FIRST_ATTRIBUTE } from './function-attributes';
import { Field, Global, layoutOf } from './global';
import { Module } from './module';
import { constantPattern } from './schema';
import { walkAttribute } from './walk';

const enum Kind {
  ByValue = 3,
  NoCapture = 11,
  ReadNone = 20,
  ReadOnly = 21,
  StructReturn = 29,
  UnwindTable = 33,
  ArgumentMemory = 45,
  InaccessibleMemory = 49,
  InaccessibleOrArgumentMemory = 50,
  WriteOnly = 52,
  Memory = 86,
  Captures = 102,
  /** LLVM 23 gives this one a size, and makes some of those after it from strings. */
  DeadOnReturn = 103,
}

/** Two bits, read and write, for each of: what arguments point to, inaccessible memory, and the rest. */
const ANY_MEMORY: u64 = 0x3f;
const WHOLE_FUNCTION: u64 = 0xffffffff;
const ASYNCHRONOUS_TABLE = 2;
const BITCAST = 11;
/** The flags of an address: "in bounds" implies "no signed wrap", which LLVM 19 began to write. */
const IN_BOUNDS = 1;
const NO_SIGNED_WRAP = 2;
/** In a constant address, each index follows the base as a type and a value. */
const ADDRESS_BASE = 3;
/** How the keys start that some release's reader replaces. */
const UPGRADED_KEYS: StaticArray<string> = [
  'no-frame-pointer-elim',
  'null-pointer-is-valid',
  'implicit-section-name',
  'amdgpu-unsafe-fp-atomics',
  'denormal-fp-math',
  'uniform-work-group-size',
  'nooutline',
  'nvvm.',
];

const subscript = new Record();
const globalRecord = new Record();

/** What an attribute of a function leaves of `ANY_MEMORY`. */
// prettier-ignore
function memoryAllowedBy(kind: i32, value: u64): u64 {
  switch (kind) {
    case Kind.ReadNone:                     return 0;
    case Kind.ReadOnly:                     return 0x15;
    case Kind.WriteOnly:                    return 0x2a;
    case Kind.ArgumentMemory:               return 0x03;
    case Kind.InaccessibleMemory:           return 0x0c;
    case Kind.InaccessibleOrArgumentMemory: return 0x0f;
    // From LLVM 21 the top byte is a version, and `errno` stands before the rest, of which it was a part.
    case Kind.Memory: return value >> 56 == 0 ? value : (value & 0x3f) | ((value >> 2) & 0x30);
  }
  return ANY_MEMORY;
}

/** Every release reads these as they were written. The others are expressions, which it may fold or expand. */
function isPlainConstant(code: i32): bool {
  const isByte = code == ConstantCode.Byte || code == ConstantCode.WideByte;
  return isByte || code <= ConstantCode.CString || code == ConstantCode.Data || code == ConstantCode.Poison;
}

/** Gives a constant address the record that LLVM 19 writes for it. */
function restateAddress(constant: Record): void {
  if (constant.code != ConstantCode.OldGep && constant.code != ConstantCode.OldInBoundsGep) return;
  const operands = constant.add(0).operands;
  for (let at = operands.length - 1; at > 1; at--) operands[at] = operands[at - 1];
  operands[GepConstant.Flags] = constant.code == ConstantCode.OldGep ? 0 : IN_BOUNDS | NO_SIGNED_WRAP;
  constant.code = ConstantCode.Gep;
}

/** Later releases write more fields, with 0 for what an earlier one could not say. */
function hashOfFields(record: Record): u64 {
  while (record.length > 0 && record.operands.last == 0) record.operands.length--;
  return hashOf(record.operands.bytes);
}

export class PartHashes extends Fingerprints {
  private isInDoubt: bool = false;
  /** By space and id: whether hashing that entry raised a doubt. */
  private doubts: List<bool>[] = [];
  private isInAttachments: bool = false;
  private attachedKind: u64 = 0;
  /** Those of the last body's function itself. */
  private ownAttachments: u64 = 0;

  constructor(
    module: Module,
    names: List<Span>,
    private spansReleases: bool,
  ) {
    super(module);
    this.names = names;
    for (let space = 0; space <= POINTEE; space++) this.doubts.push(new List<bool>());
  }

  /** Whether a doubt was raised since the last call. */
  takeDoubt(): bool {
    const wasInDoubt = this.isInDoubt;
    this.isInDoubt = false;
    return wasInDoubt;
  }

  ofType(global: Global): u64 {
    const hash = mix(this.of(Space.Type, global.type), global.kind);
    return mix(mix(hash, global.addressSpace), global.callingConvention);
  }

  /** A body, an initializer, or what an alias points to. */
  ofContent(global: Global): u64 {
    this.ownAttachments = 0;
    if (!global.hasBody) return this.of(Space.Value, global.target);
    const record = globalRecord;
    this.module.readGlobal(global, record);
    let hash = this.ofBody(global);
    const fields = [FunctionRecord.Prologue, FunctionRecord.Prefix, FunctionRecord.Personality];
    for (let at = 0; at < fields.length; at++) {
      hash = mix(hash, record.field(fields[at]) == 0 ? 0 : this.of(Space.Value, record.field(fields[at]) - 1));
    }
    return hash;
  }

  /** All the rest, but for the name, linkage and comdat. A body holds its function's attachments: hash it first. */
  ofAttributes(global: Global): u64 {
    const module = this.module;
    const layout = layoutOf(global.kind);
    const record = globalRecord;
    let hash = this.ownAttachments;
    for (let at = readAttachments(module, global, record) ? 1 : record.length; at < record.length; at += 2) {
      hash += mix(this.of(Space.MetadataKind, record.field(at)), this.of(Space.Metadata, record.field(at + 1)));
    }
    module.readGlobal(global, record);
    const list = record.field(layout.attributes);
    const section = record.field(layout.section);
    hash = mix(hash, list == 0 ? 0 : this.of(Space.AttributeList, list - 1));
    hash = mix(hash, section == 0 ? 0 : hashOf(module.sectionNames[section - 1]));
    if (global.hasBody) {
      const collector = record.field(FunctionRecord.Collector);
      hash = mix(hash, collector == 0 ? 0 : hashOf(module.collectorNames[collector - 1]));
      const hashed = [
        FunctionRecord.Collector,
        FunctionRecord.Prologue,
        FunctionRecord.Prefix,
        FunctionRecord.Personality,
        FunctionRecord.AddressSpace,
      ];
      for (let at = 0; at < hashed.length; at++) record.setField(hashed[at], 0);
    }
    for (let field = 0; field <= Field.Linkage; field++) record.setField(field, 0);
    const hashed = [layout.attributes, layout.section, layout.comdat, layout.partition];
    for (let at = 0; at < hashed.length; at++) record.setField(hashed[at], 0);
    // A reader sets it for whatever cannot be preempted.
    if (this.spansReleases && (global.isLocal || global.visibility != 0)) record.setField(layout.dsoLocal, 0);
    return mix(mix(hash, hashOfFields(record)), u64(global.kind == GlobalKind.Variable && global.isConstant));
  }

  of(space: Space, id: i32): u64 {
    const wasInDoubt = this.isInDoubt;
    this.isInDoubt = this.doubts[space].grow(id + 1, false)[id];
    const hash = super.of(space, id);
    this.doubts[space][id] = this.isInDoubt;
    this.isInDoubt = this.isInDoubt || wasInDoubt;
    return hash;
  }

  protected compute(space: Space, id: i32): u64 {
    if (space == Space.AttributeList) return this.ofAttributeList(id);
    const isPointer = space == Space.Type && this.module.types.isPointer(id);
    if (isPointer && this.spansReleases) return mix(TypeCode.OpaquePointer, this.module.addressSpaceOf(id));
    return super.compute(space, id);
  }

  protected ofTypeName(type: i32): u64 {
    let name = this.module.types.names[type];
    while (withoutSuffix(name) != name) name = withoutSuffix(name);
    return hashOf(name);
  }

  private ofAttributeList(id: i32): u64 {
    const list = new Record();
    const group = new Record();
    const outerHash = this.hash;
    let sum: u64 = 0;
    let allowed = ANY_MEMORY;
    this.module.read(this.module.attributeLists[id], list);
    this.depth++;
    for (let member = 0; member < list.length; member++) {
      this.module.readAttributeGroup(list.field(member), group);
      const place = group.operands[AttributeGroupRecord.Place];
      for (let at = FIRST_ATTRIBUTE, end = at; at < group.length; at = end) {
        this.hash = place;
        end = walkAttribute<PartHashes>(group, at, this);
        const form = group.field(at);
        const isKeyed = form == AttributeForm.Key || form == AttributeForm.KeyAndValue;
        const value = form == AttributeForm.Integer ? group.operands[at + 2] : 0;
        const kind = isKeyed || !this.spansReleases ? 0 : group.field(at + 1);
        if (isKeyed && this.spansReleases) this.doubtKey(group.text(at + 1));
        if (kind == Kind.ByValue || kind == Kind.StructReturn || kind >= Kind.DeadOnReturn) this.isInDoubt = true;
        if (place == WHOLE_FUNCTION && memoryAllowedBy(kind, value) != ANY_MEMORY) {
          allowed &= memoryAllowedBy(kind, value);
        } else if (kind == Kind.NoCapture || kind == Kind.Captures) sum += mix(mix(place, Kind.Captures), value);
        else if (kind == Kind.UnwindTable) sum += mix(kind, form == AttributeForm.Enum ? ASYNCHRONOUS_TABLE : value);
        else sum += mix(this.hash, hashOf(spanOf(group.operands.data + (at << 3), (end - at) << 3)));
      }
    }
    this.depth--;
    this.hash = outerHash;
    return mix(sum, allowed);
  }

  private doubtKey(key: Span): void {
    for (let at = 0; at < UPGRADED_KEYS.length; at++) if (startsWith(key, UPGRADED_KEYS[at])) this.isInDoubt = true;
  }

  protected ofConstant(locator: Locator, type: i32, body: Global | null): u64 {
    if (!this.spansReleases || this.depth >= MAX_DEPTH) return super.ofConstant(locator, type, body);
    const types = this.module.types;
    const typeHash = this.of(Space.Type, type);
    const constant = this.scratch();
    this.module.read(locator, constant);
    if (!isPlainConstant(constant.code)) this.isInDoubt = true;
    restateAddress(constant);
    // The reader turns the unused lanes of a shuffle's mask from one into the other.
    const lane = types.codes[type] == TypeCode.Vector ? types.parts.item(type, 0) : type;
    if (constant.code == ConstantCode.Undef && types.codes[lane] == TypeCode.Integer)
      constant.code = ConstantCode.Poison;
    const base = types.isPointer(type) ? this.baseOf(constant, body) : NONE;
    if (base == NONE) return this.ofRecord(constantPattern(constant), constant, typeHash, body);
    this.depth++;
    const hash = body && base >= body.valueBase ? this.ofLocalValue(body, base) : this.of(Space.Value, base);
    this.depth--;
    return hash;
  }

  /** The pointer that an expression is folded into once pointers have no types, or NONE. */
  private baseOf(constant: Record, body: Global | null): i32 {
    if (constant.code == ConstantCode.Cast)
      return constant.field(CastConstant.Operation) == BITCAST ? constant.field(CastConstant.Value) : NONE;
    if (constant.code != ConstantCode.Gep || constant.length <= ADDRESS_BASE) return NONE;
    for (let at = ADDRESS_BASE + 2; at < constant.length; at += 2) {
      const locator = this.locatorOf(constant.field(at), body);
      if (locator == 0) return NONE;
      this.module.read(locator, subscript);
      if (subscript.code != ConstantCode.Null) return NONE;
    }
    return constant.field(ADDRESS_BASE);
  }

  /** The pairs of a record of attachments are summed, since their order follows the module's numbers for the kinds. */
  visit(space: Space, id: i32, at: i32): i32 {
    if (!this.isInAttachments || this.depth > 0) return super.visit(space, id, at);
    const sum = this.hash;
    this.hash = space == Space.MetadataKind ? 0 : this.attachedKind;
    super.visit(space, id, at);
    this.attachedKind = this.hash;
    this.hash = space == Space.MetadataKind ? sum : sum + this.hash;
    return 0;
  }

  record(block: i32, record: Record, cursor: Cursor): void {
    if (block == Block.Attachments && (record.length & 1) == 0) {
      this.ownAttachments = this.hash;
      this.hash = 0;
      return;
    }
    if (block == Block.Function && this.spansReleases) this.restateInstruction(record);
    super.record(block, record, cursor);
  }

  private restateInstruction(record: Record): void {
    const code = record.code;
    if (code == FunctionCode.Gep && record.field(GepOperand.Flags) & IN_BOUNDS)
      record.operands[GepOperand.Flags] |= NO_SIGNED_WRAP;
    if (code == FunctionCode.OldAtomicRmw) record.code = FunctionCode.AtomicRmw;
    // A reader fills in the alignments that older releases leave out.
    const isAtomic = record.code == FunctionCode.AtomicRmw || code == FunctionCode.CompareExchange;
    const isAccess = code == FunctionCode.Load || code == FunctionCode.Store || code == FunctionCode.Alloca;
    if (isAtomic || (isAccess && this.module.release < Since.ExplicitAlignments)) this.isInDoubt = true;
  }

  enter(block: i32): void {
    this.isInAttachments = block == Block.Attachments;
    super.enter(block);
  }

  leave(block: i32): void {
    this.isInAttachments = false;
    super.leave(block);
  }
}

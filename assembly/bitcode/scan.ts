// Finds where a module's tables and bodies lie. Bodies are skipped here, and scanned when something asks for them.
import { Block, Code, ConstantCode, GlobalKind, Linkage, ModuleCode, Space, TypeCode } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { Limit } from '../../src/abi/limits';
import {
  AttributeGroupRecord,
  ComdatRecord,
  EpochRecord,
  FunctionNameRecord,
  FunctionRecord,
  SetTypeConstant,
  ValueNameRecord,
  VariableRecord,
  VersionRecord,
} from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { checkLimit, fail, NONE, FaultSite } from '../base/fault';
import { List } from '../base/list';
import { lengthOf, Span, spanOf, startOf } from '../base/span';
import { Cursor, Step } from '../bitstream/cursor';
import { Bits, PADDING } from '../bitstream/decode';
import { Record } from '../bitstream/record';
import { inferRelease, namedRelease } from './find-release';
import { EXPLICIT_TYPE, Field, Global, layoutOf } from './global';
import { Module, STRING_TABLE_VERSION } from './module';
import { addKind, Bounds, scanMetadata } from './scan-metadata';
import { scanTypes } from './scan-types';
import { ATTRIBUTE_GROUP_PATTERN, ATTRIBUTE_LIST_PATTERN, constantPattern, globalPattern } from './schema';
import { walk } from './walk';

const MAGIC_BYTES = 4;
const SMALLEST_BLOCK_BITS: u64 = 96;
/** Past this many, the rest are counted first: too many are then refused before they have taken the memory. */
const GLOBALS_ON_TRUST = 500000;
const cursor = new Cursor();
const record = new Record();

/** A range of the string table that a record names by its offset at `at` and its length after that. */
export function stringAt(module: Module, record: Record, at: i32): Span {
  const offset = i64(record.field(at));
  const length = i64(record.field(at + 1));
  if (length == 0) return 0;
  if (module.stringTable == 0) fail(Fault.Truncated);
  if (offset < 0 || length < 0 || offset + length > lengthOf(module.stringTable))
    fail(Fault.MalformedRecord, record.code);
  return spanOf(startOf(module.stringTable) + usize(offset), i32(length));
}

function countGlobalsAhead(): i32 {
  const ahead = cursor.fork();
  const found = new Record();
  let count = 0;
  for (let step = ahead.next(found); step != Step.End && count < Limit.Symbols; step = ahead.next(found)) {
    const code = found.code;
    if (step == Step.Block) ahead.skip();
    else if (code == ModuleCode.Function || code == ModuleCode.Variable) count++;
    else if (code == ModuleCode.Alias || code == ModuleCode.IFunc) count++;
  }
  FaultSite.block = Block.Module;
  return count;
}

class ModuleScanner {
  private bounds: Bounds;
  /** The function definitions, whose bodies come in the same order. */
  private definitions: Global[] = [];
  private bodyCount: i32 = 0;

  constructor(private module: Module) {
    this.bounds = new Bounds(module);
  }

  scan(): void {
    const module = this.module;
    cursor.enter(Block.Module);
    for (let step = cursor.next(record); step != Step.End; step = cursor.next(record)) {
      if (step == Step.Block) this.scanBlock(cursor.block);
      else this.scanRecord();
    }
    FaultSite.block = Block.Module;
    if (module.version < 1) fail(Fault.UnsupportedVersion, module.version);
    if (this.bodyCount != this.definitions.length) fail(Fault.BodyCount, this.definitions.length, this.bodyCount);
    for (let space = 0; space < Space.BasicBlock; space++) this.bounds.check(space);
    for (let at = 0; at < this.definitions.length; at++) {
      this.definitions[at].valueBase = module.countOf(Space.Value);
      this.definitions[at].metadataBase = module.metadata.count;
    }
  }

  private scanBlock(block: i32): void {
    const module = this.module;
    if (block == Block.Info) return cursor.readInfo(record);
    if (block == Block.Function) return this.skipBody();
    // These go stale in any copy. From LLVM 5 on, the module's symbol table holds only offsets.
    const isStale = block == Block.UseLists || block == Block.Summary || block == Block.FullLtoSummary;
    if (isStale || (block == Block.Names && module.version >= STRING_TABLE_VERSION)) return cursor.skip();
    // A body's ids count on from the module's, so those must be complete before the first body.
    if (this.bodyCount > 0 && (block == Block.Constants || block == Block.Metadata)) fail(Fault.UnknownBlock, block);
    cursor.enter();
    if (block == Block.Types) scanTypes(module, cursor, record);
    else if (block == Block.Metadata) scanMetadata(this.bounds, cursor, record, NONE);
    else if (block == Block.Constants) this.scanConstants();
    else if (block == Block.Names) this.scanNames();
    else if (block == Block.AttributeGroups) this.scanAttributeGroups();
    else if (block == Block.Attributes) this.scanAttributeLists();
    else if (block == Block.SyncScopes) this.scanStrings(Code.SyncScope, module.syncScopes);
    else if (block == Block.BundleTags) this.scanStrings(Code.BundleTag, module.bundleTags);
    else if (block == Block.MetadataKinds) while (cursor.nextRecord(record)) addKind(module, record);
    else {
      FaultSite.block = Block.Module;
      fail(Fault.UnknownBlock, block);
    }
  }

  // prettier-ignore
  private scanRecord(): void {
    const module = this.module;
    switch (record.code) {
      case ModuleCode.Function:      return this.addGlobal(GlobalKind.Function);
      case ModuleCode.Variable:      return this.addGlobal(GlobalKind.Variable);
      case ModuleCode.Alias:         return this.addGlobal(GlobalKind.Alias);
      case ModuleCode.IFunc:         return this.addGlobal(GlobalKind.IFunc);
      case ModuleCode.Comdat:        return this.addComdat();
      case ModuleCode.SectionName:   return module.sectionNames.push(this.keepText());
      case ModuleCode.CollectorName: return module.collectorNames.push(this.keepText());
      case ModuleCode.Triple:        module.triple = this.keepText(); return;
      case ModuleCode.DataLayout:    module.dataLayout = this.keepText(); return;
      case ModuleCode.Assembly:
      case ModuleCode.AssemblyProperty: return this.addAssembly();
      case ModuleCode.SourceFile:    module.sourceFile = this.keepText(); return;
      case ModuleCode.NamesOffset: case ModuleCode.MetadataCount: case ModuleCode.Hash: case ModuleCode.Guids: return;
      case ModuleCode.Version:
        if (module.version != 0) fail(Fault.MalformedRecord, record.code);
        module.version = record.field(VersionRecord.Version);
        if (module.version < 1 || module.version > STRING_TABLE_VERSION) fail(Fault.UnsupportedVersion, module.version);
        return;
    }
    fail(Fault.UnknownRecord, record.code);
  }

  private keepText(from: i32 = 0): Span {
    return this.module.arena.keep(record.text(from));
  }

  private expect(code: i32): void {
    if (record.code != code) fail(Fault.UnknownRecord, record.code);
  }

  private checkIndex(indexPlusOne: i32, count: i32): void {
    if (u32(indexPlusOne) > u32(count)) fail(Fault.MalformedRecord, record.code);
  }

  private addAssembly(): void {
    const module = this.module;
    if (module.release != NONE && module.release < Since.AssemblyPieces) module.assembly.clear();
    module.assembly.push(cursor.locator);
  }

  private addComdat(): void {
    const module = this.module;
    // The old record is its kind, the length of its name, and the name.
    const hasTable = module.version >= STRING_TABLE_VERSION;
    module.comdatNames.push(hasTable ? stringAt(module, record, ComdatRecord.NameOffset) : this.keepText(2));
    module.comdatKinds.push(record.field(hasTable ? ComdatRecord.Kind : 0));
  }

  private addGlobal(kind: GlobalKind): void {
    const module = this.module;
    if (module.version < 1) fail(Fault.UnsupportedVersion, module.version);
    if (module.globals.length == GLOBALS_ON_TRUST)
      checkLimit(GLOBALS_ON_TRUST + 1 + countGlobalsAhead(), Limit.Symbols);
    module.normalizeGlobal(record);
    walk<Bounds>(globalPattern(record), record, this.bounds);
    this.bounds.check(Space.Type);
    const global = new Global(kind, module.globals.length, module.valueGlobals.length);
    global.describe(record);
    global.name = stringAt(module, record, Field.NameOffset);
    global.locator = cursor.locator;
    this.checkIndex(global.comdat + 1, module.comdatNames.length);
    this.checkIndex(record.field(layoutOf(kind).section), module.sectionNames.length);
    if (kind == GlobalKind.Function)
      this.checkIndex(record.field(FunctionRecord.Collector), module.collectorNames.length);
    const isMistyped =
      kind == GlobalKind.Function
        ? module.types.codes[global.type] != TypeCode.Function
        : kind == GlobalKind.Variable && (record.field(VariableRecord.Flags) & EXPLICIT_TYPE) == 0;
    const isMislinked = global.linkage == Linkage.Appending && kind != GlobalKind.Variable;
    if (isMistyped || isMislinked || this.bodyCount > 0) fail(Fault.MalformedRecord, record.code);
    if (global.hasBody) this.definitions.push(global);
    module.globals.push(global);
    this.addValue(global.type, global.index);
  }

  private addValue(type: i32, global: i32): void {
    this.module.valueLocators.push(cursor.locator);
    this.module.valueTypes.push(type);
    this.module.valueGlobals.push(global);
  }

  private skipBody(): void {
    if (this.bodyCount == this.definitions.length) fail(Fault.BodyCount, this.bodyCount, this.bodyCount + 1);
    const global = this.definitions[this.bodyCount++];
    global.bodyStart = cursor.position;
    cursor.skip();
    global.bodyEnd = cursor.position;
  }

  private scanConstants(): void {
    let type = NONE;
    while (cursor.nextRecord(record)) {
      walk<Bounds>(constantPattern(record), record, this.bounds);
      if (record.code == ConstantCode.SetType) type = record.field(SetTypeConstant.Type);
      else if (type == NONE) fail(Fault.MalformedRecord, record.code);
      else this.addValue(type, NONE);
    }
  }

  private scanNames(): void {
    const module = this.module;
    while (cursor.nextRecord(record)) {
      if (record.code != Code.FunctionName) this.expect(Code.ValueName);
      const value = record.field(ValueNameRecord.Value);
      const global = u32(value) < u32(module.countOf(Space.Value)) ? module.globalOf(value) : null;
      if (global == null) fail(Fault.MalformedRecord, record.code);
      else
        global.name = this.keepText(record.code == Code.FunctionName ? FunctionNameRecord.Text : ValueNameRecord.Text);
    }
  }

  private scanAttributeGroups(): void {
    const groups = this.module.attributeGroups;
    // Writers count groups from 1, and each takes more than a byte.
    const mostGroups = u64(groups.length) + (cursor.bitsLeft >> 3);
    while (cursor.nextRecord(record)) {
      this.expect(Code.AttributeGroup);
      walk<Bounds>(ATTRIBUTE_GROUP_PATTERN, record, this.bounds);
      if (record.operands[AttributeGroupRecord.Id] > mostGroups) fail(Fault.MalformedRecord, record.code);
      const id = record.field(AttributeGroupRecord.Id);
      groups.grow(id + 1, 0)[id] = cursor.locator;
    }
  }

  private scanAttributeLists(): void {
    while (cursor.nextRecord(record)) {
      this.expect(Code.AttributeList);
      walk<Bounds>(ATTRIBUTE_LIST_PATTERN, record, this.bounds);
      this.module.attributeLists.push(cursor.locator);
    }
  }

  private scanStrings(code: i32, strings: List<Span>): void {
    while (cursor.nextRecord(record)) {
      this.expect(code);
      strings.push(this.keepText());
    }
  }
}

function scanIdentification(module: Module): void {
  cursor.enter();
  while (cursor.nextRecord(record)) {
    if (record.code == Code.Producer) module.producer = module.arena.keep(record.text());
    else if (record.code != Code.Epoch) fail(Fault.UnknownRecord, record.code);
    else if (record.field(EpochRecord.Epoch) != 0) fail(Fault.UnsupportedEpoch, record.field(EpochRecord.Epoch));
  }
  FaultSite.producer = module.producer;
}

function scanStringTable(module: Module): void {
  cursor.enter();
  while (cursor.nextRecord(record)) if (record.code == Code.StringTable) module.stringTable = record.blob;
}

/** `file` is a bare bit stream, whose magic number the caller has checked. The module keeps it. */
export function scanModule(module: Module, file: List<u8>): void {
  FaultSite.set(module.id);
  if (file.length < MAGIC_BYTES) fail(Fault.Truncated);
  file.reserve(file.length + PADDING);
  module.buffers.push(file);
  cursor.openBytes(module.abbreviations, spanOf(file.data + MAGIC_BYTES, file.length - MAGIC_BYTES));
  // The string table comes after the module that needs it.
  let start: u64 = 0;
  let end: u64 = 0;
  // Archivers pad a file's end, with zeros or a few line feeds.
  while (cursor.bitsLeft >= SMALLEST_BLOCK_BITS && Bits.fixed(cursor.position, 32) != 0) {
    if (cursor.next(record) != Step.Block) fail(Fault.UnknownRecord, record.code);
    if (cursor.block == Block.Identification) scanIdentification(module);
    else if (cursor.block == Block.StringTable) scanStringTable(module);
    else if (cursor.block != Block.Module) cursor.skip();
    else {
      if (start != 0) fail(Fault.SeveralModules);
      start = cursor.position;
      cursor.skip();
      end = cursor.position;
    }
  }
  if (start == 0) fail(Fault.NoModule);
  cursor.open(module.abbreviations, start, end);
  module.release = namedRelease(module.producer);
  new ModuleScanner(module).scan();
  if (module.release == NONE) module.release = inferRelease(module);
}

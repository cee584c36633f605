import { Code, GlobalKind, ModuleCode } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { FunctionRecord, VariableRecord } from '../../../src/abi/operands.generated';
import { Since } from '../../../src/abi/releases';
import { fail, NONE, FaultSite } from '../../base/fault';
import { Interner } from '../../base/interner';
import { lengthOf, Span } from '../../base/span';
import { Text } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import {
  ABSENT,
  DllStorage,
  EXPLICIT_TYPE,
  Field,
  Global,
  isLocal,
  Layout,
  layoutOf,
  SHORTEST_FUNCTION_RECORD,
  SHORTEST_VARIABLE_RECORD,
  Visibility,
} from '../global';
import { Module, STRING_TABLE_VERSION } from '../module';
import { References } from '../references';
import { stringAt } from '../scan';
import { globalPattern } from '../schema';
import { NAMES, STRING_TABLE } from './formats';
import { Output } from './output';
import { Remap } from './remap';
import { INTERNERS } from './scratch';
import { Comdat, Slot } from './slot';

/** A reader takes a variable's record that goes on past its section to have all of these. */
const LONGER_VARIABLE_RECORD = VariableRecord.Comdat + 1;
const MAX_ALIAS_CHAIN = 1000;
const record = new Record();
const other = new Record();
const stringTable = new Text();

/** The function or variable at the end of a chain of aliases. */
export function objectBehind(module: Module, global: Global): Global {
  for (let steps = 0; global.kind == GlobalKind.Alias; steps++) {
    if (steps == MAX_ALIAS_CHAIN) fail(Fault.BadAliasee);
    const direct = module.globalOf(global.target);
    global = direct ? direct : new References(module).baseOf(global.target);
  }
  return global;
}

/** Writes the records of an output's globals, with the section names, collectors and comdats that they need. */
export class Globals {
  private names: Interner = INTERNERS.take();
  private sections: Interner = INTERNERS.take();
  private collectors: Interner = INTERNERS.take();
  private comdats: Interner = INTERNERS.take();
  private hasStringTable: bool;

  constructor(
    private output: Output,
    private writer: Writer,
  ) {
    stringTable.clear();
    this.hasStringTable = output.newest.version >= STRING_TABLE_VERSION;
  }

  write(): void {
    const slots = this.output.slots;
    let remap = new Remap(this.output.sources[0]);
    for (let at = 0; at < slots.length; at++) {
      if (slots[at].source != remap.source) remap = new Remap(slots[at].source);
      this.writeSlot(slots[at], remap);
    }
  }

  /** Before LLVM 5, names stand in a block of the module. */
  writeNames(): void {
    const slots = this.output.slots;
    if (this.hasStringTable || slots.length == 0) return;
    this.writer.enter(NAMES);
    for (let at = 0; at < slots.length; at++) {
      if (lengthOf(slots[at].name) > 0) this.writer.write(record.start(Code.ValueName).add(at).addText(slots[at].name));
    }
    this.writer.leave();
  }

  writeStringTable(): void {
    if (!this.hasStringTable) return;
    // A reader takes an empty table for a missing one.
    if (stringTable.length == 0) stringTable.list.push(0);
    this.writer.enter(STRING_TABLE);
    record.start(Code.StringTable).blob = stringTable.bytes;
    this.writer.write(record);
    this.writer.leave();
  }

  private writeSlot(slot: Slot, remap: Remap): void {
    const module = slot.source.module;
    FaultSite.set(module.id, NONE, slot.name);
    // A reader would rename the second without a word.
    if (lengthOf(slot.name) > 0 && this.names.count > this.names.add(slot.name)) fail(Fault.DuplicateName);
    module.readGlobal(slot.records, record);
    const kind = slot.isStub ? this.makeStub(slot) : slot.global.kind;
    const layout = layoutOf(kind);
    if (slot.target != NONE)
      record.setField(VariableRecord.Initializer, kind == GlobalKind.Variable ? 0 : slot.global.target);
    if (slot.type == NONE) remap.apply(globalPattern(record), record);
    else {
      record.setField(Field.Type, slot.type);
      record.setField(layout.attributes, 0);
    }
    if (slot.target != NONE)
      record.setField(VariableRecord.Initializer, slot.target + i32(kind == GlobalKind.Variable));
    this.setProperties(slot, layout);
    this.setStrings(slot, kind, layout);
    if (kind == GlobalKind.Variable && record.length > SHORTEST_VARIABLE_RECORD) {
      record.operands.grow(LONGER_VARIABLE_RECORD, 0);
    }
    if (this.hasStringTable) return this.writeRecord(record);
    other.start(record.code).operands.append(record.operands, Field.Type);
    this.writeRecord(other);
  }

  private writeRecord(record: Record): void {
    this.writer.write(this.output.isSection ? record.packBlob() : record);
  }

  private setProperties(slot: Slot, layout: Layout): void {
    const local = isLocal(slot.linkage);
    record.setField(Field.Linkage, slot.linkage);
    record.setField(layout.visibility, local ? 0 : slot.visibility);
    if (layout.unnamedAddress != ABSENT) record.setField(layout.unnamedAddress, slot.unnamedAddress);
    if (slot.isConstant != slot.global.isConstant) record.operands[VariableRecord.Flags] ^= 1;
    // A declaration may have hidden it, and nothing hidden can be exported.
    const isNewlyHidden = slot.visibility == Visibility.Hidden && slot.global.visibility != Visibility.Hidden;
    if (local || slot.isStub || isNewlyHidden) record.setField(layout.dllStorage, DllStorage.Default);
  }

  private setStrings(slot: Slot, kind: GlobalKind, layout: Layout): void {
    const module = slot.source.module;
    const section = record.field(layout.section) - 1;
    const collector = kind == GlobalKind.Function ? record.field(FunctionRecord.Collector) - 1 : NONE;
    if (section != NONE) {
      record.setField(
        layout.section,
        this.numberText(ModuleCode.SectionName, this.sections, module.sectionNames[section]),
      );
    }
    if (collector != NONE) {
      const name = module.collectorNames[collector];
      record.setField(FunctionRecord.Collector, this.numberText(ModuleCode.CollectorName, this.collectors, name));
    }
    record.setField(layout.comdat, slot.comdat ? this.numberComdat(slot.comdat!) : 0);
    this.setString(record, layout.partition, stringAt(module, record, layout.partition));
    this.setString(record, Field.NameOffset, slot.name);
  }

  private setString(record: Record, at: i32, text: Span): void {
    record.setField(at, lengthOf(text) > 0 ? stringTable.length : 0);
    record.setField(at + 1, lengthOf(text));
    stringTable.add(text);
  }

  /** Writes the text's record at its first use, and returns its number from 1. */
  private numberText(code: i32, known: Interner, text: Span): i32 {
    if (known.find(text) == NONE) this.writeRecord(other.start(code).addText(text));
    return known.add(text) + 1;
  }

  private numberComdat(comdat: Comdat): i32 {
    const name = comdat.name;
    if (this.comdats.find(name) == NONE) {
      other.start(ModuleCode.Comdat);
      if (this.hasStringTable) this.setString(other.add(0).add(0).add(comdat.kind), 0, name);
      else other.add(comdat.kind).add(lengthOf(name)).addText(name);
      this.writer.write(other);
    }
    return this.comdats.add(name) + 1;
  }

  /**
   * Turns a definition's record into a declaration's, and returns its kind. It gets no attributes: the definition's
   * replace them in any link, and parsing them is much of what a small section costs.
   */
  private makeStub(slot: Slot): GlobalKind {
    const module = slot.source.module;
    const global = slot.global;
    const original = layoutOf(global.kind);
    const threadLocal = record.field(original.threadLocal);
    const dsoLocal = record.field(original.dsoLocal);
    const kind = module.isCallable(global) ? GlobalKind.Function : GlobalKind.Variable;
    const layout = layoutOf(kind);
    if (global.kind == GlobalKind.Variable) {
      const dropped = [VariableRecord.Initializer, layout.section, layout.attributes, layout.partition + 1];
      for (let at = 0; at < dropped.length; at++) record.setField(dropped[at], 0);
      return kind;
    }
    record
      .start(layout.code)
      .operands.grow(kind == GlobalKind.Function ? SHORTEST_FUNCTION_RECORD : SHORTEST_VARIABLE_RECORD, 0);
    record.setField(Field.Type, global.type);
    record.setField(layout.dsoLocal, dsoLocal);
    if (kind == GlobalKind.Variable) {
      record.setField(VariableRecord.Flags, (global.addressSpace << 2) | EXPLICIT_TYPE);
      record.setField(layout.threadLocal, threadLocal);
      return kind;
    }
    record.setField(FunctionRecord.IsDeclaration, 1);
    record.setField(FunctionRecord.CallingConvention, objectBehind(module, global).callingConvention);
    // Left out, the address space would be the data layout's default for functions.
    if (this.output.newest.release >= Since.FunctionAddressSpaces)
      record.operands.grow(FunctionRecord.AddressSpace + 1, 0);
    record.setField(FunctionRecord.AddressSpace, global.addressSpace);
    return kind;
  }
}

import { Linkage, Space, TypeCode } from '../../../src/abi/bitcode';
import { PointerType } from '../../../src/abi/operands.generated';
import { NONE } from '../../base/fault';
import { Interner } from '../../base/interner';
import { Ints, List, pair } from '../../base/list';
import { Span } from '../../base/span';
import { Text } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { Module, PointerStyle } from '../module';
import { typePattern } from '../schema';
import { walk } from '../walk';
import { TYPES } from './formats';
import { Output } from './output';
import { RecordList } from './record-list';
import { INTERNERS, INTS, RECORDS, SPANS } from './scratch';
import { Source, UNNUMBERED } from './source';
import { Struct, Structs, TypeRef } from './structs';

const record = new Record();
const plain = new Record();
const key = new Text();
const keyHead = new List<u64>().grow(1, 0);

/**
 * The output's type table. A struct can be named before its record is reached, so a type first gets an entry, and its
 * id only when its record is added.
 */
export class Types {
  readonly structs: Structs;
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  private idOfEntry: Ints = INTS.take();
  // By id. The records' operands are entries.
  private records: RecordList = RECORDS.take();
  private names: List<Span> = SPANS.take();
  private entryOfId: Ints = INTS.take();
  private shapes: Interner = INTERNERS.take();
  private entryOfShape: Ints = INTS.take();
  private structNames: Interner = INTERNERS.take();
  /** Where pointees are erased, by entry: a number for what is left of a type that is known by its parts, or NONE. */
  private plainShapes: Ints = INTS.take();
  private hasPointer: bool = false;
  /** The source being numbered, or null once entries are being turned into ids. */
  private source: Source | null = null;

  constructor(private output: Output) {
    this.structs = new Structs(output.erasesPointees);
  }

  get module(): Module {
    return this.output.sources[0].module;
  }

  /** Gives every used type of every source its id. */
  number(): void {
    const sources = this.output.sources;
    for (let at = 0; at < sources.length; at++) {
      const used = sources[at].map(Space.Type).used;
      used.sort();
      for (let next = 0; next < used.length; next++) {
        if (sources[at].module.types.isIdentified(used[next])) this.structs.of(sources[at], used[next]);
      }
    }
    this.unify();
    // LLVM 15 decides by the first pointer type that it reads.
    if (this.output.erasesPointees) this.pointerTo(NONE, 0, false);
    for (let at = 0; at < sources.length; at++) this.addTypesOf(sources[at]);
    this.source = null;
    for (let at = 0; at < sources.length; at++) {
      const map = sources[at].map(Space.Type);
      for (let next = 0; next < map.used.length; next++) {
        map.ids[map.used[next]] = this.idOfEntry[map.ids[map.used[next]]];
      }
    }
  }

  /** Whether a reader takes the two for one type. */
  areSame(a: i32, b: i32): bool {
    return a == b || (this.output.erasesPointees && this.plainOf(this.entryOfId[a]) == this.plainOf(this.entryOfId[b]));
  }

  pointerTo(type: i32, addressSpace: i32, isTyped: bool): i32 {
    if (isTyped) record.start(TypeCode.Pointer).add(this.entryOfId[type]);
    else record.start(TypeCode.OpaquePointer);
    record.add(u32(addressSpace));
    const entry = this.addShape(0);
    return this.idOfEntry[entry];
  }

  arrayOf(element: i32, count: i32): i32 {
    record.start(TypeCode.Array).add(count).add(this.entryOfId[element]);
    const entry = this.addShape(0);
    return this.idOfEntry[entry];
  }

  /** A reader learns a module's pointer style from its types alone, so one pointer type must be among them. */
  showPointerStyle(type: i32, addressSpace: i32): void {
    const style = this.output.pointerStyle;
    if (!this.hasPointer && style != PointerStyle.Unknown)
      this.pointerTo(type, addressSpace, style == PointerStyle.Typed);
  }

  write(writer: Writer): void {
    if (this.records.count == 0) return;
    writer.enter(TYPES);
    writer.write(record.start(TypeCode.Count).add(this.records.count));
    for (let id = 0; id < this.records.count; id++) {
      if (this.names[id] != 0) writer.write(record.start(TypeCode.Name).addText(this.names[id]));
      this.records.read(id, record);
      walk<Types>(typePattern(record), record, this);
      writer.write(record);
    }
    writer.leave();
  }

  visit(space: Space, id: i32, at: i32): i32 {
    const source = this.source;
    if (source == null) return this.idOfEntry[id];
    const entry = source.map(Space.Type).ids[id];
    return entry == UNNUMBERED ? this.entryOf(this.structs.of(source, id).root) : entry;
  }

  private unify(): void {
    const bindings = this.output.bindings;
    for (let at = 0; at < bindings.length; at++) {
      const slot = bindings[at].slot;
      if (slot.linkage == Linkage.Appending) continue;
      const own = new TypeRef(slot.source, slot.global.type);
      const other = new TypeRef(bindings[at].source, bindings[at].global.type);
      if (own.source.origin <= other.source.origin) this.structs.unify(own, other);
      else this.structs.unify(other, own);
    }
    if (this.output.joinsOrigins) this.structs.unifyByName();
  }

  private addTypesOf(source: Source): void {
    const types = source.module.types;
    const map = source.map(Space.Type);
    this.source = source;
    for (let at = 0; at < map.used.length; at++) {
      const type = map.used[at];
      const struct = types.isIdentified(type) ? this.structs.of(source, type).root : null;
      if (struct && (struct.body.source != source || struct.body.type != type)) {
        map.ids[type] = this.entryOf(struct);
        continue;
      }
      source.module.read(types.locators[type], record);
      if (record.code == TypeCode.Pointer) record.operands.grow(2, 0);
      walk<Types>(typePattern(record), record, this);
      map.ids[type] = struct ? this.addStruct(struct) : this.addShape(types.names[type]);
    }
  }

  private entryOf(struct: Struct): i32 {
    if (struct.entry == NONE) struct.entry = this.newEntry();
    return struct.entry;
  }

  private newEntry(): i32 {
    this.idOfEntry.push(NONE);
    return this.idOfEntry.length - 1;
  }

  private plainOf(entry: i32): i32 {
    // Negative, to be no entry's number.
    return entry < this.plainShapes.length && this.plainShapes[entry] != NONE ? ~this.plainShapes[entry] : entry;
  }

  /** `record` with its parts as a reader of opaque pointers sees them. */
  private erasePointees(): Record {
    if (record.code == TypeCode.Pointer)
      return plain.start(TypeCode.OpaquePointer).add(record.operand(PointerType.AddressSpace));
    plain.start(record.code).operands.append(record.operands);
    const first = record.code == TypeCode.Target ? record.length : 1;
    const end = record.code == TypeCode.Array || record.code == TypeCode.Vector ? 2 : record.length;
    for (let at = first; at < end; at++) plain.operands[at] = u32(this.plainOf(record.field(at)));
    return plain;
  }

  private findShape(name: Span, shaped: Record = record): i32 {
    keyHead[0] = pair(shaped.code, shaped.length);
    key.clear().add(keyHead.bytes).add(shaped.operands.bytes).add(name);
    const shape = this.shapes.addCopy(key.bytes);
    this.entryOfShape.grow(shape + 1, NONE);
    return shape;
  }

  private addShape(name: Span): i32 {
    const shape = this.findShape(name);
    if (this.entryOfShape[shape] != NONE) return this.entryOfShape[shape];
    const entry = this.addRecord(this.newEntry(), name);
    this.entryOfShape[shape] = entry;
    if (this.output.erasesPointees) {
      const plainShape = this.findShape(name, this.erasePointees());
      this.plainShapes.grow(entry + 1, NONE)[entry] = plainShape;
    }
    return entry;
  }

  private addStruct(struct: Struct): i32 {
    // LLVM's linker makes one type of structs with the same elements, whatever their names.
    if (this.output.mergesEqualStructs && record.code == TypeCode.Struct) {
      const shape = this.findShape(0, this.output.erasesPointees ? this.erasePointees() : record);
      if (this.entryOfShape[shape] == NONE) this.entryOfShape[shape] = this.entryOf(struct);
      else if (struct.entry == NONE) return (struct.entry = this.entryOfShape[shape]);
    }
    const name = struct.first.name;
    return this.addRecord(this.entryOf(struct), name == 0 ? 0 : this.structNames.addUnique(name));
  }

  private addRecord(entry: i32, name: Span): i32 {
    this.idOfEntry[entry] = this.records.add(record);
    this.entryOfId.push(entry);
    this.names.push(name);
    if (record.code == TypeCode.Pointer || record.code == TypeCode.OpaquePointer) this.hasPointer = true;
    return entry;
  }
}

// How one module's functions pass values, as hashes that can be compared with another module's.
import { AttributeForm, Space, TypeCode } from '../../src/abi/bitcode';
import { AttributeGroupRecord, FunctionType } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { List } from '../base/list';
import { hashOf, mix } from '../base/span';
import { Record } from '../bitstream/record';
import { DataLayout, TypeSizes } from '../bitcode/data-layout';
import { FIRST_ATTRIBUTE } from '../bitcode/function-attributes';
import { Global, layoutOf } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { Operands } from '../bitcode/operands';
import { typePattern } from '../bitcode/schema';
import { walk, walkAttribute } from '../bitcode/walk';

/** The attributes that move an argument to another place. */
const enum Attribute {
  ByValue = 3,
  InRegister = 5,
  StructResult = 29,
}

const record = new Record();
const list = new Record();
const group = new Record();

export class Passing {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  private shapes: List<u64> = new List<u64>();
  private partsHash: u64 = 0;
  private sizes: TypeSizes | null = null;
  private skipper: Operands;

  constructor(readonly module: Module) {
    this.skipper = new Operands(module);
  }

  isVariadic(type: i32): bool {
    this.module.read(this.module.types.locators[type], record);
    return record.field(FunctionType.IsVariadic) != 0;
  }

  attributesOf(global: Global): i32 {
    this.module.readGlobal(global, record);
    return record.field(layoutOf(global.kind).attributes) - 1;
  }

  /** A type without what its pointers point to, and without the names of its structs. */
  shapeOf(type: i32): u64 {
    const types = this.module.types;
    // A type's record follows those of all that it holds.
    for (let next = this.shapes.length; next <= type; next++) {
      if (types.isPointer(next)) {
        this.shapes.push(mix(TypeCode.Pointer, this.module.addressSpaceOf(next)));
        continue;
      }
      this.module.read(types.locators[next], record);
      this.partsHash = record.code == TypeCode.Target ? hashOf(types.names[next]) : 0;
      walk<Passing>(typePattern(record), record, this);
      const code = record.code == TypeCode.Struct ? TypeCode.LiteralStruct : record.code;
      this.shapes.push(mix(mix(this.partsHash, code), hashOf(record.operands.bytes)));
    }
    return this.shapes[type];
  }

  visit(space: Space, id: i32, at: i32): i32 {
    if (id < this.shapes.length) this.partsHash = mix(this.partsHash, this.shapes[id]);
    return 0;
  }

  /**
   * Where an attribute list puts an argument, or 0 for the usual place.
   * @param argument counts from 1
   */
  placeOf(attributes: i32, argument: i32, type: i32): u64 {
    const module = this.module;
    let place: u64 = 0;
    if (attributes != NONE) module.read(module.attributeLists[attributes], list);
    for (let next = 0; attributes != NONE && next < list.length; next++) {
      module.readAttributeGroup(list.field(next), group);
      if (group.field(AttributeGroupRecord.Place) != argument) continue;
      for (let at = FIRST_ATTRIBUTE; at < group.length; at = walkAttribute<Operands>(group, at, this.skipper)) {
        const form = group.field(at);
        const kind = form == AttributeForm.Key || form == AttributeForm.KeyAndValue ? NONE : group.field(at + 1);
        if (kind == Attribute.InRegister || kind == Attribute.StructResult) place += mix(kind, 0);
        if (kind != Attribute.ByValue) continue;
        place += mix(kind, this.bytesOf(form == AttributeForm.Type ? group.field(at + 2) : this.pointeeOf(type)));
      }
    }
    return place;
  }

  private pointeeOf(type: i32): i32 {
    const types = this.module.types;
    return type != NONE && types.codes[type] == TypeCode.Pointer ? types.parts.item(type, 0) : NONE;
  }

  private bytesOf(type: i32): u64 {
    if (u32(type) >= u32(this.module.types.count)) return 0;
    if (this.sizes == null) this.sizes = new TypeSizes(this.module, new DataLayout(this.module.dataLayout));
    return this.sizes!.bytesOf(type);
  }
}

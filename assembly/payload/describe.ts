// Turns a module's types and constants into the words that the rules read.
import { ConstantCode, TypeCode } from '../../src/abi/bitcode';
import { IntegerConstant, IntegerType, OpaquePointerType, PointerType } from '../../src/abi/operands.generated';
import { TypeWord, ValueClass } from '../../src/abi/payload';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Module } from '../bitcode/module';
import { decodeSigned, Record } from '../bitstream/record';
import { integerWord } from './arguments';

const ADDRESS_SPACE_MASK = (1 << 24) - 1;
const entry = new Record();

/** The place of a floating-point type's sign among the bits of its constants' operands, or NONE. */
// prettier-ignore
function signBitOf(code: i32): i32 {
  switch (code) {
    case TypeCode.Half: case TypeCode.BFloat: return 15;
    case TypeCode.Float: return 31;
    case TypeCode.Double: case TypeCode.X86Fp80: case TypeCode.PpcFp128: return 63;
    case TypeCode.Fp128: return 127;
  }
  return NONE;
}

function describeFloat(record: Record, signBit: i32): ValueClass {
  let isNegative = false;
  for (let at = 0; at < record.length; at++) {
    if (at == signBit >> 6 && record.operands[at] == u64(1) << u64(signBit & 63)) isNegative = true;
    else if (record.operands[at] != 0) return ValueClass.Other;
  }
  return isNegative ? ValueClass.NegativeZero : ValueClass.PositiveZero;
}

function describeInteger(record: Record, width: i32): i32 {
  if (record.length == 0) return integerWord(0);
  for (let at = 1; at < record.length; at++) if (record.operands[at] != 0) return integerWord(u64.MAX_VALUE);
  const value = u64(decodeSigned(record.operands[IntegerConstant.Value]));
  return integerWord(width < 64 ? value & ((u64(1) << u64(width)) - 1) : value);
}

export class Describer {
  /** By type. */
  readonly typeWords: Ints = ints();
  private integerWidths: Ints = ints();
  /** By module-level value; NONE until it is asked for. */
  private valueWords: Ints = ints();

  constructor(private module: Module) {
    this.valueWords.grow(module.valueGlobals.length, NONE);
    for (let type = 0; type < module.types.count; type++) {
      module.read(module.types.locators[type], entry);
      let word: i32 = entry.code == TypeCode.Half ? TypeWord.Half : TypeWord.Other;
      if (entry.code == TypeCode.Pointer) word = entry.field(PointerType.AddressSpace) & ADDRESS_SPACE_MASK;
      if (entry.code == TypeCode.OpaquePointer) word = entry.field(OpaquePointerType.AddressSpace) & ADDRESS_SPACE_MASK;
      this.typeWords.push(word);
      this.integerWidths.push(entry.code == TypeCode.Integer ? entry.field(IntegerType.Width) : 0);
    }
  }

  constant(record: Record, type: i32): i32 {
    const code = record.code;
    if (code == ConstantCode.Undef || code == ConstantCode.Poison) return ValueClass.Undefined;
    const width = this.integerWidths[type];
    if (width > 0) {
      const isInteger = code == ConstantCode.Null || code == ConstantCode.Integer || code == ConstantCode.WideInteger;
      return isInteger ? describeInteger(record, width) : ValueClass.Other;
    }
    const signBit = signBitOf(this.module.types.codes[type]);
    const isFloat = signBit != NONE && (code == ConstantCode.Null || code == ConstantCode.Float);
    return isFloat ? describeFloat(record, signBit) : ValueClass.Other;
  }

  moduleValue(value: i32): i32 {
    const module = this.module;
    if (module.valueGlobals[value] != NONE) return ValueClass.Other;
    if (this.valueWords[value] == NONE) {
      module.read(module.valueLocators[value], entry);
      this.valueWords[value] = this.constant(entry, module.valueTypes[value]);
    }
    return this.valueWords[value];
  }
}

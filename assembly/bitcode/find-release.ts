// Which release of LLVM a module is for. Only LLVM's own producer string says; Zig's, Intel's and Apple's have other numbers.
import { AttributeForm, GlobalKind, Space, TypeCode } from '../../src/abi/bitcode';
import { AttributeGroupRecord, FunctionRecord } from '../../src/abi/operands.generated';
import { ADDITIONS, Release, Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { byteAt, lengthOf, Span, spells, startsWith } from '../base/span';
import { Text } from '../base/text';
import { Record } from '../bitstream/record';
import { layoutOf } from './global';
import { Module, STRING_TABLE_VERSION } from './module';
import { walkAttribute } from './walk';

/**
 * A copy has fewer records than its source, and so could look older. It therefore lists one more metadata kind, which
 * nothing uses: this, followed by the source's release.
 */
const RELEASE_NOTE = 'bifpack.llvm.';
const record = new Record();

function numberAt(text: Span, at: i32): i32 {
  let number = 0;
  for (; at < lengthOf(text) && u32(byteAt(text, at) - 48) <= 9; at++)
    number = min(number * 10 + byteAt(text, at) - 48, 999);
  return number;
}

/** From a producer such as "LLVM14.0.6", or else NONE. */
export function namedRelease(producer: Span): i32 {
  if (startsWith(producer, 'LLVM3.9')) return 4;
  const major = startsWith(producer, 'LLVM') ? numberAt(producer, 'LLVM'.length) : 0;
  return major >= Release.Oldest ? major : NONE;
}

export function releaseNote(release: i32): Text {
  return new Text().addAscii(RELEASE_NOTE).addNumber(release);
}

function byMetadataKinds(module: Module): i32 {
  let release = 0;
  for (let kind = 0; kind < module.kindNames.length; kind++) {
    const name = module.kindNames[kind];
    if (startsWith(name, RELEASE_NOTE)) release = max(release, numberAt(name, RELEASE_NOTE.length));
    for (let at = 0; at < ADDITIONS.length && lengthOf(name) > 0; at++) {
      if (spells(name, ADDITIONS[at].metadataKind)) release = max(release, i32(ADDITIONS[at].release));
    }
  }
  return release;
}

class Bystander {
  nextValue: i32 = 0;
  valueShift: i32 = 0;

  constructor(readonly module: Module) {}

  visit(space: Space, id: i32, at: i32): i32 {
    return id;
  }
}

function countWords(text: string): i32 {
  let count = 0;
  for (let at = 0; at < text.length; at++) count += i32(text.charCodeAt(at) > 32 && text.charCodeAt(at - 1) <= 32);
  return count;
}

function byAttributes(module: Module): i32 {
  const bystander = new Bystander(module);
  let highest = 0;
  for (let group = 0; group < module.attributeGroups.length; group++) {
    if (module.attributeGroups[group] == 0) continue;
    module.readAttributeGroup(group, record);
    for (
      let at = AttributeGroupRecord.Attributes;
      at < record.length;
      at = walkAttribute<Bystander>(record, at, bystander)
    ) {
      const isString = record.field(at) == AttributeForm.Key || record.field(at) == AttributeForm.KeyAndValue;
      if (!isString) highest = max(highest, record.field(at + 1));
    }
  }
  for (let at = 0; at < ADDITIONS.length; at++) {
    highest -= countWords(ADDITIONS[at].attributes);
    if (highest <= 0) return i32(ADDITIONS[at].release);
  }
  // A fork's own attribute says nothing about the release.
  return 0;
}

function byTypes(module: Module): i32 {
  const codes = module.types.codes;
  if (codes.includes(u8(TypeCode.Byte))) return Since.ByteTypes;
  if (codes.includes(u8(TypeCode.Target))) return Since.TargetTypes;
  if (codes.includes(u8(TypeCode.OpaquePointer))) return Since.OpaquePointers;
  return codes.includes(u8(TypeCode.BFloat)) ? Since.BFloat : 0;
}

function byFunctions(module: Module): i32 {
  let longest = 0;
  for (let index = 0; index < module.globals.length; index++) {
    if (module.global(index).kind != GlobalKind.Function) continue;
    module.readGlobal(module.global(index), record);
    longest = max(longest, record.length);
  }
  if (longest > layoutOf(GlobalKind.Function).partition) return Since.Partitions;
  return longest > FunctionRecord.AddressSpace ? Since.FunctionAddressSpaces : 0;
}

/** The oldest release that has all that the scanned module shows outside its bodies. */
export function inferRelease(module: Module): i32 {
  const byVersion: i32 = module.version >= STRING_TABLE_VERSION ? Since.StringTable : Release.Oldest;
  const byRecords = max(max(byTypes(module), byFunctions(module)), byAttributes(module));
  return max(max(byVersion, byRecords), byMetadataKinds(module));
}

// The abbreviations that we write. None has a field whose width depends on the module, and there are few, because
// every section pays for defining them and a compiler for reading them.
import { Block, Code, ConstantCode, FunctionCode, MetadataCode, TypeCode } from '../../../src/abi/bitcode';
import { Encoding, fieldOf } from '../../bitstream/abbreviation';
import { BlockFormat } from '../../bitstream/writer';

function is(code: i32): u64 {
  return fieldOf(Encoding.Literal, code);
}

function fixed(width: i32): u64 {
  return fieldOf(Encoding.Fixed, width);
}

const SMALL = fieldOf(Encoding.Vbr, 6);
const LARGE = fieldOf(Encoding.Vbr, 8);
const ARRAY = fieldOf(Encoding.Array);
const CHAR6 = fieldOf(Encoding.Char6);
const BLOB = fieldOf(Encoding.Blob);
const BYTE = fixed(8);
const TEXT: StaticArray<u64> = [SMALL, ARRAY, BYTE];

export const IDENTIFICATION = new BlockFormat(Block.Identification);
export const MODULE = new BlockFormat(Block.Module, [TEXT]);
/** A compiler opens a section again and again, and LLVM unpacks a blob many times faster than it reads an array. */
export const SECTION_MODULE = new BlockFormat(Block.Module, [[SMALL, BLOB]]);
export const TYPES = new BlockFormat(Block.Types, [[is(TypeCode.Name), ARRAY, BYTE]]);
/** `Attributes.write` counts on this order. */
export const ATTRIBUTE_GROUPS = new BlockFormat(Block.AttributeGroups, [
  [is(Code.AttributeGroup), SMALL, SMALL, ARRAY, LARGE],
  [is(Code.AttributeGroup), SMALL, SMALL, BLOB],
]);
export const ATTRIBUTE_LISTS = new BlockFormat(Block.Attributes);
export const METADATA_KINDS = new BlockFormat(Block.MetadataKinds);
export const METADATA = new BlockFormat(Block.Metadata, [
  [is(MetadataCode.Strings), SMALL, SMALL, BLOB],
  [is(MetadataCode.Name), ARRAY, BYTE],
]);
export const BODY_METADATA = new BlockFormat(Block.Metadata);
export const ATTACHMENTS = new BlockFormat(Block.Attachments);
export const USE_LISTS = new BlockFormat(Block.UseLists);
export const BUNDLE_TAGS = new BlockFormat(Block.BundleTags);
export const SYNC_SCOPES = new BlockFormat(Block.SyncScopes);
export const STRING_TABLE = new BlockFormat(Block.StringTable, [[is(Code.StringTable), BLOB]]);

export const CONSTANTS = new BlockFormat(
  Block.Constants,
  [
    [is(ConstantCode.SetType), SMALL],
    [is(ConstantCode.Integer), LARGE],
    [is(ConstantCode.Float), fixed(32)],
    [SMALL, ARRAY, BYTE],
    [is(ConstantCode.Data), ARRAY, fixed(32)],
    // LLVM pays for each chunk: a double is three of these, or thirteen small ones.
    [is(ConstantCode.Data), ARRAY, fieldOf(Encoding.Vbr, 23)],
  ],
  true,
);

/** In order of the characters' width, from six bits: `copyNames` counts on that. */
export const NAMES = new BlockFormat(
  Block.Names,
  [
    [fixed(2), LARGE, ARRAY, CHAR6],
    [fixed(2), LARGE, ARRAY, fixed(7)],
    [fixed(2), LARGE, ARRAY, BYTE],
  ],
  true,
);

export const FUNCTION = new BlockFormat(
  Block.Function,
  [
    [is(FunctionCode.Binary), SMALL, SMALL, fixed(4)],
    [is(FunctionCode.Cast), SMALL, SMALL, fixed(4)],
    [is(FunctionCode.Load), SMALL, SMALL, fixed(4), fixed(1)],
    [is(FunctionCode.ExtractElement), SMALL, SMALL],
    [is(FunctionCode.InsertElement), SMALL, SMALL, SMALL],
    [is(FunctionCode.Compare), SMALL, SMALL, fixed(6)],
    [is(FunctionCode.Call), SMALL, fixed(18), ARRAY, SMALL],
    [is(FunctionCode.Return), SMALL],
  ],
  true,
);

/**
 * With its id of four bits, each record fills whole bytes. That is larger, but deflate then finds the repeats that it
 * would miss at another bit offset.
 */
export const ALIGNED_FUNCTION = new BlockFormat(
  Block.Function,
  [
    [is(FunctionCode.Binary), LARGE, LARGE, fixed(4)],
    [is(FunctionCode.Cast), LARGE, LARGE, fixed(4)],
    [is(FunctionCode.Load), LARGE, LARGE, fixed(3), fixed(1)],
    [is(FunctionCode.ExtractElement), fixed(12), LARGE],
    [is(FunctionCode.InsertElement), fixed(12), LARGE, LARGE],
    [is(FunctionCode.Compare), fixed(12), LARGE, BYTE],
    [is(FunctionCode.Call), LARGE, fixed(22), ARRAY, LARGE],
    [fixed(6), ARRAY, LARGE],
  ],
  true,
);

// Copies the names of a body's values and blocks. Only a value's id changes, so the characters move as bits.
import { Block, Code, Space } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { ValueNameRecord } from '../../../src/abi/operands.generated';
import { fail } from '../../base/fault';
import { lengthOf, Span, startOf } from '../../base/span';
import { Encoding, encodingOf, fieldOf, StandardId, valueOf } from '../../bitstream/abbreviation';
import { Abbreviations, Cursor } from '../../bitstream/cursor';
import { Bits, PEEK_BITS } from '../../bitstream/decode';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { NAMES } from './formats';

const FIELD_BYTES = 8;
const ID = fieldOf(Encoding.Vbr, 8);
const CHAR6 = fieldOf(Encoding.Char6);
const ASCII = fieldOf(Encoding.Fixed, 7);
const BYTE = fieldOf(Encoding.Fixed, 8);
const MAX_ID_WIDTH = 4;
const ROOM_BYTES = 4096;
/** A name whose length has two chunks, and what stands before it. */
const NAME_BYTES = 1024 + 32;
const record = new Record();

/** By abbreviation id of `shapesOwner`. */
const shapes = new StaticArray<u32>(1 << MAX_ID_WIDTH);
let shapesOwner: Abbreviations | null = null;

/**
 * If the abbreviation is a code, an id and characters, as LLVM and we write them: a byte each for the bits of a
 * character, the bits of the code, and the code if it is literal. Or else 0.
 */
function shapeOf(abbreviation: Span): u32 {
  const fields = startOf(abbreviation);
  if (lengthOf(abbreviation) != 4 * FIELD_BYTES) return 0;
  const code = load<u64>(fields);
  const character = load<u64>(fields, 3 * FIELD_BYTES);
  if (encodingOf(code) > Encoding.Fixed || valueOf(code) > 8 || load<u64>(fields, FIELD_BYTES) != ID) return 0;
  if (encodingOf(load<u64>(fields, 2 * FIELD_BYTES)) != Encoding.Array) return 0;
  if (character != CHAR6 && character != ASCII && character != BYTE) return 0;
  const width = character == CHAR6 ? 6 : u32(valueOf(character));
  return width | (u32(valueOf(code)) << (encodingOf(code) == Encoding.Literal ? 16 : 8));
}

/** Takes the usual names, and stops in front of any other, and of any fault. */
function moveNames(cursor: Cursor, writer: Writer, firstValue: i32, endValue: i32, valueShift: i32): void {
  const idWidth = cursor.idWidth;
  const end = cursor.end;
  let position = cursor.position;
  let out = writer.lend(ROOM_BYTES);
  for (const outEnd = out + ((ROOM_BYTES - NAME_BYTES) << 3); out <= outEnd;) {
    const bits = Bits.peek(position);
    const shape = u64(unchecked(shapes[i32(bits) & ((1 << i32(idWidth)) - 1)]));
    const width = shape & 255;
    const codeWidth = (shape >> 8) & 255;
    const code = (shape >> 16) | ((bits >> idWidth) & ((u64(1) << codeWidth) - 1));
    const idChunks = i32(bits >> (idWidth + codeWidth));
    if (shape == 0 || (idChunks & 0x808080) == 0x808080) break;
    const idBits = ctz(~idChunks & 0x808080) + 1;
    const own = idChunks & ((1 << idBits) - 1);
    let id = (own & 0x7f) | ((own >> 1) & 0x3f80) | ((own >> 2) & 0x1fc000);
    const headBits = idWidth + codeWidth + u64(idBits);
    const lengthChunks = bits >> headBits;
    const isLong = (lengthChunks >> 5) & 1;
    const length = (lengthChunks & 31) | (((lengthChunks >> 1) & 0x3e0) * isLong);
    let left = (u64(6) << isLong) + length * width;
    if ((lengthChunks & 0x820) == 0x820 || position + headBits + left > end) break;
    if (code == Code.ValueName && id >= firstValue && id < endValue) id += valueShift;
    else if (code != Code.BlockName) break;

    let head = (width - 6 + StandardId.FirstAbbreviation) | (code << NAMES.idWidth);
    let written = u64(NAMES.idWidth + 2);
    for (; id >= 128; id >>= 7, written += 8) head |= u64((id & 127) | 128) << written;
    Writer.put(out, head | (u64(id) << written));
    out += written + 8;
    for (position += headBits; left > PEEK_BITS; left -= PEEK_BITS, position += PEEK_BITS, out += PEEK_BITS) {
      Writer.put(out, Bits.fixed(position, PEEK_BITS));
    }
    Writer.put(out, Bits.fixed(position, left));
    position += left;
    out += left;
  }
  cursor.position = position;
  writer.takeBack(out);
}

export function copyNames(cursor: Cursor, writer: Writer, firstValue: i32, endValue: i32, valueShift: i32): void {
  if (shapesOwner != cursor.abbreviations) {
    shapesOwner = cursor.abbreviations;
    for (let id = 0; id < shapes.length; id++) shapes[id] = shapeOf(cursor.abbreviations.inheritedBy(Block.Names, id));
  }
  cursor.enter();
  writer.enter(NAMES);
  while (true) {
    const start = cursor.position;
    if (cursor.idWidth <= u64(MAX_ID_WIDTH)) moveNames(cursor, writer, firstValue, endValue, valueShift);
    if (cursor.position != start) continue;
    if (!cursor.nextRecord(record)) break;
    if (record.length == 0) fail(Fault.MalformedRecord, record.code);
    const id = record.operands[ValueNameRecord.Value];
    if (record.code == Code.ValueName) {
      if (id < u64(firstValue) || id >= u64(endValue)) fail(Fault.BadReference, Space.Value, i32(id));
      record.operands[ValueNameRecord.Value] += valueShift;
    } else if (record.code != Code.BlockName) fail(Fault.UnknownRecord, record.code);
    else if (id > u64(i32.MAX_VALUE)) fail(Fault.BadReference, Space.BasicBlock, i32(id));
    writer.write(record);
  }
  writer.leave();
}

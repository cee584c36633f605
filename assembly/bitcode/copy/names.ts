import { Code, Space } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { fail } from '../../base/fault';
import { lengthOf, Span, startOf } from '../../base/span';
import { Encoding, encodingOf, fieldOf, StandardId, valueOf } from '../../bitstream/abbreviation';
import { Cursor, Step } from '../../bitstream/cursor';
import { Bits, decodeRecord, Items } from '../../bitstream/decode';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { NAMES } from './formats';

const FIELD_BYTES = 8;
const ID = fieldOf(Encoding.Vbr, 8);
const CHAR6 = fieldOf(Encoding.Char6);
const ASCII = fieldOf(Encoding.Fixed, 7);
const BYTE = fieldOf(Encoding.Fixed, 8);
const record = new Record();

/** The bits of a character, if the abbreviation is a code, an id and characters as LLVM and we write them; or else 0. */
function characterWidth(abbreviation: Span): u64 {
  const fields = startOf(abbreviation);
  if (lengthOf(abbreviation) != 4 * FIELD_BYTES || encodingOf(load<u64>(fields)) > Encoding.Fixed) return 0;
  if (load<u64>(fields, FIELD_BYTES) != ID || encodingOf(load<u64>(fields, 2 * FIELD_BYTES)) != Encoding.Array)
    return 0;
  const character = load<u64>(fields, 3 * FIELD_BYTES);
  return character == CHAR6 ? 6 : character == ASCII || character == BYTE ? valueOf(character) : 0;
}

/** Copies the names of a body's values and blocks. Only a value's id changes, so the characters move as bits. */
export function copyNames(cursor: Cursor, writer: Writer, firstValue: i32, endValue: i32, valueShift: i32): void {
  cursor.enter();
  writer.enter(NAMES);
  for (let step = cursor.advance(); step != Step.End; step = cursor.advance()) {
    if (step == Step.Block) fail(Fault.UnknownBlock, cursor.block);
    const width = characterWidth(cursor.abbreviation);
    let position = cursor.position;
    let code: u64;
    let id: u64;
    if (width == 0) {
      cursor.position = decodeRecord(position, cursor.end, cursor.abbreviation, record);
      if (record.length == 0) fail(Fault.MalformedRecord, record.code);
      code = record.code;
      id = record.operands[0];
    } else {
      const first = load<u64>(startOf(cursor.abbreviation));
      const isLiteral = encodingOf(first) == Encoding.Literal;
      code = isLiteral ? valueOf(first) : Bits.fixed(position, valueOf(first));
      id = Bits.vbr(position + (isLiteral ? 0 : valueOf(first)), cursor.end, 8);
      position = Bits.after;
    }
    if (code == Code.ValueName) {
      if (id < u64(firstValue) || id >= u64(endValue)) fail(Fault.BadReference, Space.Value, i32(id));
      id += valueShift;
    } else if (code != Code.BlockName) fail(Fault.UnknownRecord, i32(code));
    else if (id > u64(i32.MAX_VALUE)) fail(Fault.BadReference, Space.BasicBlock, i32(id));
    if (width == 0) {
      record.operands[0] = id;
      writer.write(record);
      continue;
    }
    const length = Items.count(position, cursor.end, width);
    cursor.position = Bits.after + length * width;
    let head = (width - 6 + StandardId.FirstAbbreviation) | (code << NAMES.idWidth);
    let bits = u64(NAMES.idWidth + 2);
    for (; id >= 128; id >>= 7, bits += 8) head |= ((id & 127) | 128) << bits;
    writer.fixed(head | (id << bits), bits + 8);
    writer.copyBits(position, cursor.position - position);
  }
  writer.leave();
}

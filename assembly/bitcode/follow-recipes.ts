// The quick way through a body's instructions and constants. It takes the usual records, and stops in front of any
// other, and of any fault, for `decodeRecord`, `walk` and `Writer.write` to deal with.
//
// Beyond what `walk` needs, the visitor has `valueBase`, the body's first own value, and `writer` if it writes.
import { Space } from '../../src/abi/bitcode';
import { CallFlag } from '../../src/abi/editing';
import { StandardId } from '../bitstream/abbreviation';
import { Cursor } from '../bitstream/cursor';
import { Bits, PEEK_BITS } from '../bitstream/decode';
import { decodeSigned, encodeSigned } from '../bitstream/record';
import { Writer } from '../bitstream/writer';
import { Action, CODE_COUNT, Entry, ID_COUNT, MAX_OPERANDS, Recipe, RecipeBook, Step } from './recipes';

/** Enough for one record's steps, at a word for each, many times over. */
const ROOM_BYTES = 4096;
const RECORD_BYTES = (MAX_OPERANDS + 3) * 16;
/** A number read has at most this many bits, so that its chunks fit one store in any of our formats. */
const NUMBER_BITS: u64 = 40;
const NO_KEY = 0;

/** Of the last run. */
let instructions = 0;

/** Returns how many instructions it passed. */
export function followRecipes<V>(book: RecipeBook, cursor: Cursor, visitor: V): i32 {
  instructions = 0;
  if (u64(1) << cursor.idWidth > u64(ID_COUNT)) return 0;
  book.open(cursor.abbreviations);
  for (let key = run<V>(book, cursor, visitor); key != NO_KEY; key = run<V>(book, cursor, visitor)) book.learn(key);
  return instructions;
}

/** Returns the key of a shape that the book has yet to learn, if that is what stopped it. */
function run<V>(book: RecipeBook, cursor: Cursor, visitor: V): i32 {
  const entries = book.entries;
  const idWidth = cursor.idWidth;
  const end = cursor.end;
  const valueBase = visitor.valueBase;
  const stripDebug = u8(visitor.module.stripDebug);
  let ownValues = u32(visitor.nextValue - valueBase);
  let position = cursor.position;
  let out: u64 = 0;
  let outEnd: u64 = 0;
  if (isDefined(visitor.writer)) {
    out = visitor.writer.lend(ROOM_BYTES);
    outEnd = out + ((ROOM_BYTES - RECORD_BYTES) << 3);
  }
  let doneOut = out;
  let missing = NO_KEY;
  let passed = 0;

  while (out <= outEnd) {
    let bits = Bits.peek(position);
    let key = i32(bits) & ((1 << i32(idWidth)) - 1);
    position += idWidth;
    if (key == StandardId.Unabbreviated) {
      bits >>= idWidth;
      const isLong = i32(bits >> 5) & 1;
      const code = (i32(bits) & 31) | ((i32(bits) >> 1) & 0x7e0 & -isLong);
      const count = i32(bits >> (u64(6) << isLong)) & 63;
      if (code >= CODE_COUNT || count > MAX_OPERANDS) break;
      position += 6 + (u64(6) << isLong);
      key = RecipeBook.keyOf(code, count);
    }
    const entry = unchecked(entries[key]);
    if (entry <= usize(Entry.None)) {
      if (entry == Entry.Unknown && position <= end) missing = key;
      break;
    }
    const recipe = changetype<Recipe>(entry);
    if (recipe.isDebug & stripDebug) break;
    let addsValue = u32(recipe.addsValue);
    if (isDefined(visitor.writer)) {
      Writer.put(out, recipe.head);
      out += recipe.headWidth;
    }

    let step = recipe.step(0);
    for (; ; step = step.next) {
      const action = step.action;
      if (action == Action.Finish) break;
      bits = Bits.peek(position);
      if (action == Action.Value) {
        const width = 6 << ((i32(bits) >> 5) & 1);
        const chunks = i32(bits) & ((1 << width) - 1);
        // A third chunk makes this negative.
        const distance = (chunks & 31) | (((chunks << 20) >> 21) & ~31);
        if (u32(distance - 1) < ownValues) {
          position += width;
          if (isDefined(visitor.writer)) {
            Writer.put(out, chunks);
            out += width;
          }
          continue;
        }
      }

      const readWidth = u64(step.readWidth);
      let value = bits & step.readMask;
      position += readWidth;
      if (u32(bits) & step.readMore) {
        let shift: u64 = 0;
        let read = readWidth;
        do {
          bits >>= readWidth;
          shift += readWidth - 1;
          read += readWidth;
          value |= (bits & step.readMask) << shift;
        } while (u32(bits) & step.readMore && read <= PEEK_BITS);
        if (read > PEEK_BITS || value >> NUMBER_BITS) break;
        position += read - readWidth;
      }
      if (position > end) break;

      if (action != Action.Number) {
        if (value > u64(i32.MAX_VALUE)) break;
        const nextValue = valueBase + i32(ownValues);
        let id = i32(value);
        if (action == Action.Absolute) id -= step.argument;
        else if (action == Action.Value || action == Action.Relative) {
          // A value that refers forward may bring its type, which is another shape.
          if (u32(id - 1) >= u32(nextValue)) break;
          id = nextValue - id;
        } else if (action == Action.CallFlags) {
          if (id & CallFlag.HasFastMath) {
            if (step.argument == 0) break;
            step = changetype<Step>(changetype<usize>(step) + step.argument);
          }
          id = -1;
        } else if (action == Action.FunctionType) {
          const callShapes = visitor.module.types.callShapes;
          if (id >= callShapes.length || callShapes[id] >> 1 != step.argument) break;
          addsValue = callShapes[id] & 1;
        } else if (action == Action.SignedRelative) {
          id = nextValue - i32(decodeSigned(value));
          if (id < 0 || value == 1) break;
        } else {
          value = step.argument;
          id = -1;
        }
        if (id >= 0) {
          const change = visitor.visit(step.space, id, 0) - id;
          if (isDefined(visitor.writer)) {
            if (step.space != Space.Value && step.space != Space.Callee) value = u32(i32(value) + change);
            else if (action != Action.SignedRelative) value = u32(i32(value) + visitor.valueShift - change);
            else value = encodeSigned(nextValue - id + visitor.valueShift - change);
          }
        }
      }

      if (isDefined(visitor.writer)) {
        const writeWidth = u64(step.writeWidth);
        let chunks: u64 = 0;
        let width: u64 = 0;
        if (value > step.writeMask) {
          if (step.writeMore == 0) break;
          do {
            chunks |= ((value & step.writeMask) | step.writeMore) << width;
            width += writeWidth;
            value >>= writeWidth - 1;
          } while (value > step.writeMask);
        }
        Writer.put(out, chunks | (value << width));
        out += width + writeWidth;
      }
    }
    if (step.action != Action.Finish || position > end) break;
    cursor.position = position;
    doneOut = out;
    ownValues += addsValue;
    passed += recipe.isInstruction;
  }

  if (isDefined(visitor.writer)) visitor.writer.takeBack(doneOut);
  visitor.nextValue = valueBase + i32(ownValues);
  instructions += passed;
  return missing;
}

// Decoding a record, walking its pattern and choosing its abbreviation give the same answers for every record of one
// shape. A recipe holds those answers, one step for each operand, so that `followRecipes` does all three in one pass.
import { Block, FunctionCode, Space } from '../../src/abi/bitcode';
import { CallFlag } from '../../src/abi/editing';
import { CallOperand } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { lengthOf, Span, startOf } from '../base/span';
import { Encoding, encodingOf, fieldOf, StandardId, valueOf } from '../bitstream/abbreviation';
import { Abbreviations } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { BlockFormat, unabbreviatedHead } from '../bitstream/writer';
import {
  constantEffectOf,
  constantPattern,
  Effect,
  effectOf,
  instructionPattern,
  isDebugInfo,
  isInstruction,
} from './schema';
import { Letter } from './walk';

/** So that a record's steps cannot read past a buffer's padding before its end is checked. */
export const MAX_OPERANDS = 12;
export const CODE_COUNT = 64;
export const ID_COUNT = 32;
const SMALL_NUMBER = fieldOf(Encoding.Vbr, 6);

export const enum Action {
  /** A `Relative` that is in chunks of six on both sides, so that a value of the body itself moves as it is. */
  Value,
  Finish,
  Number,
  /** An id plus `argument`. */
  Absolute,
  Relative,
  SignedRelative,
  /** The type of a call with `argument` arguments. */
  FunctionType,
  /** With fast-math flags, go on `argument` bytes further. */
  CallFlags,
  /** Reads nothing, and writes `argument`. */
  ArrayLength,
}

@unmanaged
export class Step {
  action: u8 = 0;
  space: u8 = 0;
  readWidth: u8 = 0;
  writeWidth: u8 = 0;
  argument: i32 = 0;
  /** The bits of a field, or of one chunk, that hold its number. */
  readMask: u32 = 0;
  writeMask: u32 = 0;
  /** The bit that announces another chunk, or 0 in a fixed field. */
  readMore: u32 = 0;
  writeMore: u32 = 0;

  @inline get next(): Step {
    return changetype<Step>(changetype<usize>(this) + offsetof<Step>());
  }

  set(action: Action, space: Space = Space.Value, argument: i32 = 0): void {
    this.action = u8(action);
    this.space = u8(space);
    this.argument = argument;
  }

  connect(read: u64, written: u64): void {
    this.readWidth = u8(valueOf(read));
    this.readMore = moreBitOf(read);
    this.readMask = u32((u64(1) << valueOf(read)) - 1) ^ this.readMore;
    this.writeWidth = u8(valueOf(written));
    this.writeMore = moreBitOf(written);
    this.writeMask = u32((u64(1) << valueOf(written)) - 1) ^ this.writeMore;
    if (this.action == Action.Value && (read != SMALL_NUMBER || written != SMALL_NUMBER)) this.set(Action.Relative);
  }
}

function moreBitOf(field: u64): u32 {
  return encodingOf(field) == Encoding.Vbr ? u32(1) << u32(valueOf(field) - 1) : 0;
}

/** Its steps follow it in memory. */
@unmanaged
export class Recipe {
  /** What is written before the first operand. */
  head: u32 = 0;
  headWidth: u8 = 0;
  addsValue: u8 = 0;
  isInstruction: u8 = 0;
  isDebug: u8 = 0;

  @inline step(at: i32): Step {
    return changetype<Step>(changetype<usize>(this) + offsetof<Recipe>() + at * offsetof<Step>());
  }
}

/** In a book's table: what has not been met yet, and what has no recipe. Anything higher is a recipe's address. */
export const enum Entry {
  Unknown,
  None,
}

/** A record of the shape at hand, whose operands are the fields that the real ones are read from. */
const shape = new Record();
const sample = new Record();

/** Follows a pattern as `walk` does. Returns false if it does not fit, or has a letter that only `walk` knows. */
function setActions(pattern: string, first: Step, count: i32): bool {
  let repeatFrom = NONE;
  let isOptional = false;
  let step = first;
  let left = count;
  for (let next = 0; next < pattern.length || (left > 0 && repeatFrom != NONE); next++) {
    if (next == pattern.length) next = repeatFrom;
    const letter = pattern.charCodeAt(next);
    if (left == 0 && (isOptional || letter == Letter.Repeat)) return true;
    if (letter == Letter.Optional) isOptional = true;
    else if (letter == Letter.Repeat) repeatFrom = next + 1;
    else if (letter == Letter.PhiPairs) {
      for (; left >= 2; left -= 2, step = step.next.next) {
        step.set(Action.SignedRelative);
        step.next.set(Action.Absolute, Space.BasicBlock);
      }
    } else if (letter == Letter.Call) {
      if (left < 2) return false;
      step.set(Action.FunctionType, Space.Type, left - 2);
      step.next.set(Action.Relative, Space.Callee);
      for (left -= 2, step = step.next.next; left > 0; left--, step = step.next) step.set(Action.Value);
    } else {
      if (left-- == 0 || !setAction(letter, step)) return false;
      step = step.next;
    }
  }
  return left == 0;
}

function setAction(letter: i32, step: Step): bool {
  if (letter == Letter.Number) step.set(Action.Number);
  else if (letter == Letter.Relative || letter == Letter.TypedValue) step.set(Action.Value);
  else if (letter == Letter.Type) step.set(Action.Absolute, Space.Type);
  else if (letter == Letter.BasicBlock) step.set(Action.Absolute, Space.BasicBlock);
  else if (letter == Letter.AttributeList) step.set(Action.Absolute, Space.AttributeList, 1);
  else if (letter == Letter.MetadataOrNone) step.set(Action.Absolute, Space.Metadata, 1);
  else return false;
  return true;
}

/** The recipes of one kind of block, made as their shapes are met. */
export class RecipeBook {
  /** By abbreviation id, and then by the code and length of an unabbreviated record. */
  readonly entries: StaticArray<usize> = new StaticArray<usize>(ID_COUNT + CODE_COUNT * (MAX_OPERANDS + 1));
  private abbreviations: Abbreviations = new Abbreviations();

  /** @param format of the output, if there is one */
  constructor(
    readonly block: Block,
    private format: BlockFormat | null = null,
  ) {}

  @inline static keyOf(code: i32, count: i32): i32 {
    return ID_COUNT + count * CODE_COUNT + code;
  }

  /** From here on, abbreviation ids are this stream's. */
  @inline open(abbreviations: Abbreviations): void {
    if (abbreviations != this.abbreviations) this.forget(abbreviations);
  }

  learn(key: i32): void {
    const isKnown =
      key < ID_COUNT ? readShape(this.abbreviations.inheritedBy(this.block, key)) : unabbreviatedShape(key - ID_COUNT);
    this.entries[key] = isKnown ? this.make() : Entry.None;
  }

  private forget(next: Abbreviations): void {
    // The sections of a package have the same abbreviations, and a link goes through many.
    const isAlike = next.inheritsLike(this.abbreviations);
    for (let id = 0; id < ID_COUNT && !isAlike; id++) {
      if (this.entries[id] > usize(Entry.None)) heap.free(this.entries[id]);
      this.entries[id] = id < StandardId.FirstAbbreviation ? Entry.None : Entry.Unknown;
    }
    this.abbreviations = next;
  }

  private make(): usize {
    const isCall = this.block == Block.Function && shape.code == FunctionCode.Call;
    // Besides the operands, there may be an array's length, and there is the end.
    const stepCount = shape.length + 2;
    sample.start(shape.code).operands.grow(shape.length, 0);
    const pattern = this.block == Block.Function ? instructionPattern(sample) : constantPattern(sample);
    const address = heap.alloc(offsetof<Recipe>() + (stepCount << i32(isCall)) * offsetof<Step>());
    const recipe = changetype<Recipe>(address);
    const effect = this.block == Block.Function ? effectOf(shape.code) : constantEffectOf(shape.code);
    // A scan must see each debug record.
    if (effect == Effect.DebugRecord || !this.setSteps(recipe, 0, pattern)) {
      heap.free(address);
      return Entry.None;
    }
    if (isCall) {
      sample.operands[CallOperand.Flags] = CallFlag.HasFastMath;
      const hasFastMathForm = this.setSteps(recipe, stepCount, instructionPattern(sample));
      recipe.step(CallOperand.Flags).set(Action.CallFlags, 0, hasFastMathForm ? stepCount * offsetof<Step>() : 0);
    }
    recipe.addsValue = u8(effect == Effect.Value);
    recipe.isInstruction = u8(this.block == Block.Function && isInstruction(effect));
    recipe.isDebug = u8(isDebugInfo(effect));
    return address;
  }

  /** A recipe writes by the first abbreviation of its shape, and leaves a record that does not fit to `Writer.write`. */
  private setSteps(recipe: Recipe, first: i32, pattern: string): bool {
    const count = shape.length;
    if (!setActions(pattern, recipe.step(first), count)) return false;
    recipe.step(first + count).set(Action.Finish);
    const format = this.format;
    const index = format ? format.firstFor(shape.code, count) : NONE;
    if (index == NONE) {
      for (let at = 0; at < count; at++) recipe.step(first + at).connect(shape.operands[at], SMALL_NUMBER);
      if (format) setUnabbreviatedHead(recipe, format.idWidth);
      return true;
    }
    const fields = format!.abbreviations[index];
    const scalars = format!.scalarCounts[index];
    for (let at = 0; at < count; at++) {
      recipe.step(first + at).connect(shape.operands[at], fields[at < scalars ? at + 1 : fields.length - 1]);
    }
    if (scalars + 1 < fields.length) insertLength(recipe.step(first + scalars), count - scalars);
    const codeWidth = encodingOf(fields[0]) == Encoding.Literal ? 0 : i32(valueOf(fields[0]));
    recipe.head = (index + StandardId.FirstAbbreviation) | (codeWidth ? shape.code << format!.idWidth : 0);
    recipe.headWidth = u8(format!.idWidth + codeWidth);
    return codeWidth == 0 || shape.code >> (codeWidth - i32(encodingOf(fields[0]) == Encoding.Vbr)) == 0;
  }
}

function setUnabbreviatedHead(recipe: Recipe, idWidth: i32): void {
  const width = idWidth + (shape.code < 32 ? 6 : 12);
  recipe.head = u32(unabbreviatedHead(shape.code, idWidth)) | (shape.length << width);
  recipe.headWidth = u8(width + 6);
}

function insertLength(step: Step, length: i32): void {
  memory.copy(changetype<usize>(step.next), changetype<usize>(step), (length + 1) * offsetof<Step>());
  step.set(Action.ArrayLength, 0, length);
  step.connect(fieldOf(Encoding.Fixed), SMALL_NUMBER);
}

function unabbreviatedShape(key: i32): bool {
  shape.start(key % CODE_COUNT).operands.grow(key / CODE_COUNT, SMALL_NUMBER);
  return true;
}

/** Returns false unless the abbreviation is a literal code and a few plain fields. */
function readShape(abbreviation: Span): bool {
  const count = (lengthOf(abbreviation) >> 3) - 1;
  if (u32(count) > u32(MAX_OPERANDS)) return false;
  const code = load<u64>(startOf(abbreviation));
  if (encodingOf(code) != Encoding.Literal || valueOf(code) >= u64(CODE_COUNT)) return false;
  shape.start(i32(valueOf(code)));
  for (let at = 1; at <= count; at++) {
    const field = load<u64>(startOf(abbreviation) + (at << 3));
    if (encodingOf(field) != Encoding.Fixed && encodingOf(field) != Encoding.Vbr) return false;
    shape.add(field);
  }
  return true;
}

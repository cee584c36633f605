import { TypeWord, ValueClass, ValueWord } from '../../src/abi/payload';
import { Ints, ints } from '../base/list';

export function integerWord(value: u64): i32 {
  return ValueClass.Integer | (i32(min<u64>(value, u64(ValueWord.LargestInteger))) << ValueWord.ClassBits);
}

/** Whether trimming may remove the value. `-0.0` stays. */
export function isDroppable(word: i32): bool {
  return word == ValueClass.Undefined || word == ValueClass.PositiveZero || word == integerWord(0);
}

/** A call's arguments, as far as the rules look at them: a value word and a type word each. */
export class Arguments {
  constructor(readonly words: Ints = ints()) {}

  @inline get count(): i32 {
    return this.words.length >> 1;
  }

  @inline add(value: i32, type: i32): void {
    this.words.push(value);
    this.words.push(type);
  }

  @inline classOf(at: i32): ValueClass {
    return this.words[at << 1] & ((1 << ValueWord.ClassBits) - 1);
  }

  @inline integerOf(at: i32): i32 {
    return this.words[at << 1] >> ValueWord.ClassBits;
  }

  @inline isDroppable(at: i32): bool {
    return isDroppable(this.words[at << 1]);
  }

  /** Negative unless the argument is a pointer. */
  @inline addressSpaceOf(at: i32): i32 {
    return this.words[(at << 1) + 1];
  }

  isHalf(at: i32): bool {
    return this.addressSpaceOf(at) == TypeWord.Half;
  }
}

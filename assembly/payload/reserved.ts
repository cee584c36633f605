// The registers that a render-target write keeps free around its colours.
import { Column, WriteExtra, Supremum, PlatformFeature } from '../../src/abi/payload';
import { Ints } from '../base/list';

const INVALID = -1;

// Registers at SIMD 8, 16 and 32; then the same on platforms without SIMD8, where IGC sizes SIMD8 like SIMD32.
const FULL: StaticArray<i32> = [1, 2, INVALID, 2, 1, 2];
const HALF_ALPHA: StaticArray<i32> = [1, 1, INVALID, 2, 1, 2];
const MASK: StaticArray<i32> = [1, 1, 1, 1, 1, 1];
const STENCIL: StaticArray<i32> = [1, INVALID, INVALID, 1, 1, 1];

function reserve(layout: Ints, side: Column, registers: StaticArray<i32>, traits: i32): void {
  const registerBytes = traits & PlatformFeature.WideRegisters ? 64 : 32;
  for (let width = 0; width < 3; width++) {
    const count = registers[traits & PlatformFeature.NoSimd8 ? width + 3 : width];
    const bytes = layout[side + width];
    layout[side + width] = count == INVALID || bytes == INVALID ? INVALID : bytes + count * registerBytes;
  }
}

export function reserveParts(layout: Ints, parts: i32, isAlphaHalf: bool, traits: i32): void {
  layout[Column.Parts] = parts;
  if (parts & WriteExtra.SourceAlpha) reserve(layout, Column.Left, isAlphaHalf ? HALF_ALPHA : FULL, traits);
  if (parts & WriteExtra.OutputMask) reserve(layout, Column.Left, MASK, traits);
  if (parts & WriteExtra.Depth) reserve(layout, Column.Right, FULL, traits);
  if (parts & WriteExtra.Stencil) reserve(layout, Column.Right, STENCIL, traits);
}

/** Which of two writes has a left part that covers both. IGC finds none unless it has source-0 alpha. */
export function supremumOf(firstParts: i32, secondParts: i32): Supremum {
  const both = (firstParts | secondParts) & (WriteExtra.SourceAlpha | WriteExtra.OutputMask);
  if ((both & WriteExtra.SourceAlpha) == 0) return Supremum.None;
  if ((firstParts & both) == both) return Supremum.First;
  return (secondParts & both) == both ? Supremum.Second : Supremum.None;
}

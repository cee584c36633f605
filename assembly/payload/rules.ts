// Which arguments of a call fill its message's payload. The answers are IGC's, the questionable ones included.
import { Column, Flaw, MessageKind, WriteExtra, PlatformFeature, ValueClass } from '../../src/abi/payload';
import { NONE } from '../base/fault';
import { Ints } from '../base/list';
import { Arguments } from './arguments';
import { Intrinsic, INTRINSICS } from './intrinsics';
import { reserveParts } from './reserved';

const URB_MASK = 1;
const URB_DATA = 2;
const URB_CHANNELS = 8;
const HAS_DIMENSION = 1 << 23;
/** Bits 13 to 15 of an address space are the dimension, and 6 and 7 are the cubes. */
const CUBE_DIMENSIONS = 6 << 13;

function keep(layout: Ints, first: i32, candidates: i32, kept: i32): void {
  layout[Column.First] = first;
  layout[Column.Candidates] = candidates;
  layout[Column.Kept] = kept;
  layout[Column.Count] = kept;
}

function layOutUrb(args: Arguments, layout: Ints): Flaw {
  let count = URB_CHANNELS;
  if (args.classOf(URB_MASK) == ValueClass.Integer) count = 32 - clz<i32>(args.integerOf(URB_MASK));
  else while (count > 0 && args.classOf(URB_DATA + count - 1) == ValueClass.Undefined) count--;
  if (count > URB_CHANNELS) return Flaw.MaskRange;
  keep(layout, URB_DATA, URB_CHANNELS, count);
  return Flaw.None;
}

function layOutColours(intrinsic: Intrinsic, args: Arguments, traits: i32, layout: Ints): Flaw {
  const isDual = intrinsic.kind == MessageKind.Dual;
  let parts: i32 = isDual || args.classOf(0) == ValueClass.Undefined ? 0 : WriteExtra.SourceAlpha;
  for (let flag = 0; flag < 3; flag++) {
    if (args.classOf(intrinsic.flags + flag) != ValueClass.Integer) return Flaw.NonConstantFlag;
    if (args.integerOf(intrinsic.flags + flag) != 0) parts |= WriteExtra.OutputMask << flag;
  }
  if (isDual) keep(layout, 2, 8, 8);
  else keep(layout, 3, 4, 4);
  reserveParts(layout, parts, args.isHalf(0), traits);
  return Flaw.None;
}

/** The count that the hardware needs for a sample whose first `count` operands are live. */
export function pad(intrinsic: Intrinsic, isCube: bool, count: i32, traits: i32): i32 {
  if (isCube && traits & PlatformFeature.CubePadding) count = max(count, intrinsic.cubeFloor);
  const alsoRounded = traits & PlatformFeature.SampleD3d ? intrinsic.roundedIn3d : NONE;
  while (count == alsoRounded || intrinsic.rounded.includes(count)) count++;
  return count;
}

function padSample(intrinsic: Intrinsic, args: Arguments, traits: i32, layout: Ints): Flaw {
  const space = args.addressSpaceOf(args.count - intrinsic.texture);
  if (space < 0) return Flaw.TextureNotPointer;
  const isCube = (space & (HAS_DIMENSION | CUBE_DIMENSIONS)) == (HAS_DIMENSION | CUBE_DIMENSIONS);
  const padded = pad(intrinsic, isCube, layout[Column.Kept], traits);
  // The texture ends this loop before it can pass the last argument.
  for (let at = layout[Column.Kept]; at < padded; at++) {
    if (args.addressSpaceOf(at) >= 0) return Flaw.PaddingReachesPointer;
  }
  layout[Column.IsCube] = i32(isCube);
  layout[Column.Count] = padded;
  return Flaw.None;
}

function hasZeroLod(intrinsic: Intrinsic, args: Arguments, traits: i32): bool {
  if (intrinsic.lod == NONE || traits & PlatformFeature.NoSampleLz) return false;
  const lod = args.classOf(intrinsic.lod);
  return lod == ValueClass.PositiveZero || lod == ValueClass.NegativeZero;
}

function layOutSampler(intrinsic: Intrinsic, args: Arguments, traits: i32, layout: Ints): Flaw {
  const candidates = args.count - intrinsic.tail;
  if (candidates < 1) return Flaw.TooFewArguments;
  let kept = candidates;
  while (kept > 1 && args.isDroppable(kept - 1)) kept--;
  keep(layout, 0, candidates, kept);
  const flaw = intrinsic.kind == MessageKind.Sample ? padSample(intrinsic, args, traits, layout) : Flaw.None;
  if (intrinsic.hidesOperand && layout[Column.Count] <= candidates) {
    if (!args.isDroppable(candidates) && args.addressSpaceOf(candidates) < 0) layout[Column.Lost] = candidates;
  }
  if (hasZeroLod(intrinsic, args, traits)) {
    layout[Column.ZeroLod] = intrinsic.lod;
    layout[Column.Count] -= 1;
  }
  return flaw;
}

function layOutKind(intrinsic: Intrinsic, args: Arguments, traits: i32, layout: Ints): Flaw {
  const kind = intrinsic.kind;
  layout[Column.Kind] = kind;
  layout[Column.PeelsFirst] = i32(kind == MessageKind.Load);
  layout[Column.AllowsSplit] = i32(kind == MessageKind.Sample);
  if (args.count < intrinsic.arity) return Flaw.TooFewArguments;
  if (kind == MessageKind.Urb) return layOutUrb(args, layout);
  if (kind == MessageKind.Rt || kind == MessageKind.Dual) return layOutColours(intrinsic, args, traits, layout);
  if (kind != MessageKind.Atomic) return layOutSampler(intrinsic, args, traits, layout);
  keep(layout, 1, 3, 3);
  return Flaw.None;
}

/** Fills the first `Column.Width` entries of `layout`. */
export function layOut(id: i32, args: Arguments, traits: i32, layout: Ints): void {
  for (let column = 0; column < Column.Width; column++) layout[column] = 0;
  layout[Column.Intrinsic] = id;
  layout[Column.ZeroLod] = NONE;
  layout[Column.Lost] = NONE;
  layout[Column.Flaw] = id < 0 ? Flaw.Unsupported : layOutKind(INTRINSICS[id], args, traits, layout);
}

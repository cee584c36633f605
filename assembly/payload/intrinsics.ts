// The GenISA intrinsics that send a message with a mapped payload.
import { MessageKind, NoIntrinsic } from '../../src/abi/payload';
import { byteAt, lengthOf, Span, spanOf, spells, startOf, startsWith } from '../base/span';

const PREFIX = 'llvm.genx.GenISA.';
const DOT = 46;

export class Intrinsic {
  name: string = '';
  kind: MessageKind = MessageKind.Sample;
  /** What each argument means, from the first that can be an element. `dudx` is du/dx. */
  meanings: string = '';
  /** For a kind with a fixed signature: the number of arguments, and where the mask, depth and stencil flags start. */
  arity: i32 = 0;
  flags: i32 = 0;
  /** For loads and samples, counted back from the end: where the candidates stop, and where the texture stands. */
  tail: i32 = 6;
  texture: i32 = 5;
  /** IGC's tail takes in the last data operand of these. */
  hidesOperand: bool = false;
  cubeFloor: i32 = 0;
  /** The counts that are rounded up: each becomes the next that is not listed. */
  rounded: i32[] = [];
  /** One more, on platforms that take gradients of a third coordinate. */
  roundedIn3d: i32 = -1;
  /** The position of a LOD that is left out when it is zero. */
  lod: i32 = -1;
}

const COLOURS = 'red green blue alpha';
const TWO_COLOURS = 'red green blue alpha red1 green1 blue1 alpha1';

// prettier-ignore
export const INTRINSICS: Intrinsic[] = [
  { name: 'URBWrite', kind: MessageKind.Urb, arity: 10, meanings: 'x0 y0 z0 w0 x1 y1 z1 w1' },
  { name: 'RTWrite',              kind: MessageKind.Rt,   arity: 16, flags: 11, meanings: COLOURS },
  { name: 'RTWritePtr',           kind: MessageKind.Rt,   arity: 17, flags: 12, meanings: COLOURS },
  { name: 'RTDualBlendSource',    kind: MessageKind.Dual, arity: 18, flags: 13, meanings: TWO_COLOURS },
  { name: 'RTDualBlendSourcePtr', kind: MessageKind.Dual, arity: 19, flags: 14, meanings: TWO_COLOURS },
  { name: 'intatomictyped',      kind: MessageKind.Atomic, arity: 6, meanings: 'u v r' },
  { name: 'floatatomictyped',    kind: MessageKind.Atomic, arity: 6, meanings: 'u v r' },
  { name: 'icmpxchgatomictyped', kind: MessageKind.Atomic, arity: 6, meanings: 'u v r' },
  { name: 'fcmpxchgatomictyped', kind: MessageKind.Atomic, arity: 6, meanings: 'u v r' },
  { name: 'ldptr',    kind: MessageKind.Load, tail: 5, meanings: 'u v lod r' },
  { name: 'ldlptr',   kind: MessageKind.Load, tail: 5, meanings: 'x y z lod' },
  { name: 'ldmsptr',  kind: MessageKind.Load, tail: 5, meanings: 'sample mcsLow mcsHigh x y z lod', hidesOperand: true },
  { name: 'ldmcsptr', kind: MessageKind.Load, tail: 5, meanings: 'x y z lod', hidesOperand: true },
  { name: 'sampleptr',       meanings: 'u v r ai minlod', cubeFloor: 3 },
  { name: 'sampleKillPix',   meanings: 'u v w', cubeFloor: 3, hidesOperand: true },
  { name: 'lodptr',          meanings: 'u v r ai', cubeFloor: 3, hidesOperand: true, tail: 3, texture: 2 },
  { name: 'sampleBptr',      meanings: 'bias u v r ai minlod', cubeFloor: 4, rounded: [1] },
  { name: 'sampleCptr',      meanings: 'ref u v r ai minlod', cubeFloor: 4, rounded: [1] },
  { name: 'sampleLptr',      meanings: 'lod u v r ai', cubeFloor: 4, rounded: [1], lod: 0 },
  { name: 'sampleLCptr',     meanings: 'ref lod u v r ai', cubeFloor: 5, rounded: [1, 2], lod: 1 },
  { name: 'sampleBCptr',     meanings: 'ref bias u v r ai', cubeFloor: 5, rounded: [1, 2] },
  { name: 'sampleDptr',      meanings: 'u dudx dudy v dvdx dvdy r drdx drdy ai minlod', cubeFloor: 7, rounded: [1, 2, 5], roundedIn3d: 8 },
  { name: 'sampleDCptr',     meanings: 'ref u dudx dudy v dvdx dvdy r drdx drdy ai', cubeFloor: 8, rounded: [2, 3, 5, 6, 8, 9] },
  { name: 'sampleMlodptr',   meanings: 'minlod u v r ai' },
  { name: 'sampleCMlodptr',  meanings: 'minlod ref u v r ai' },
  { name: 'sampleBCMlodptr', meanings: 'ref bias u v r ai minlod' },
  { name: 'sampleDCMlodptr', meanings: 'ref u dudx dudy v dvdx dvdy r drdx drdy ai minlod' },
  { name: 'samplePOptr',     meanings: 'u v r po minlod' },
  { name: 'samplePOBptr',    meanings: 'bias+po u v r minlod' },
  { name: 'samplePOLptr',    meanings: 'lod+po u v r' },
  { name: 'samplePOCptr',    meanings: 'ref u v r+po minlod' },
  { name: 'samplePODptr',    meanings: 'u dudx dudy v dvdx dvdy r+po drdx drdy minlod' },
  { name: 'samplePOLCptr',   meanings: 'ref lod+po u v r' },
  { name: 'samplePOBCptr',   meanings: 'ref bias+po u v r minlod' },
  { name: 'samplePODCptr',   meanings: 'ref u dudx dudy v dvdx dvdy r+po drdx drdy' },
];

/** What stands between the prefix and the type suffixes, which IGC never checks. */
export function baseNameOf(name: Span): Span {
  let end = PREFIX.length;
  while (end < lengthOf(name) && byteAt(name, end) != DOT) end++;
  return spanOf(startOf(name) + PREFIX.length, end - PREFIX.length);
}

export function intrinsicWithBase(base: Span): i32 {
  for (let id = 0; id < INTRINSICS.length; id++) if (spells(base, INTRINSICS[id].name)) return id;
  return NoIntrinsic.Unmapped;
}

/** A place in `INTRINSICS`, or a `NoIntrinsic`. */
export function intrinsicOf(name: Span): i32 {
  return startsWith(name, PREFIX) ? intrinsicWithBase(baseNameOf(name)) : NoIntrinsic.NotGenIsa;
}

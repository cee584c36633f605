// Gives words to the rows of numbers that the rules answer with.
import { Column, Flaw, MessageKind } from '../abi/payload.js';
import { NONE } from '../abi/symbols.js';
import type { PayloadRules } from '../core/payload.js';

export type SimdWidth = 8 | 16 | 32;

/** Bytes by SIMD width. `null` where the message cannot be sent at that width. */
export type ReservedBytes = { readonly [Width in SimdWidth]?: number | null };

/** How one call's message is laid out on one platform. */
export interface Payload {
  /** The base name, such as `sampleLptr`. */
  readonly intrinsic: string;
  readonly kind: 'urb' | 'rt' | 'dual' | 'load' | 'sample' | 'atomic';
  /** The number of elements. */
  readonly count: number;
  /** For each element, the position of the argument that fills it. */
  readonly operands: readonly number[];
  /** For each element, what it means: `u`, `lod`, `red`. */
  readonly elements: readonly string[];
  /** The trailing operands that are not sent. */
  readonly trimmed: readonly string[];
  /** The elements that are sent only because the hardware wants a longer message. */
  readonly padded: readonly string[];
  /** Live operands that IGC's mapping cannot reach, since it counts one too few for this intrinsic. */
  readonly lost: readonly string[];
  /** What has room around the colours of a render-target write. */
  readonly reserved: readonly ('source0Alpha' | 'oMask' | 'depth' | 'stencil')[];
  /** Whether anything has. */
  readonly nonHomogeneous: boolean;
  /** Whether a code generator handles the first element apart from the others. */
  readonly peelFirst: boolean;
  /** Whether a code generator may cut the payload in two. */
  readonly allowSplit: boolean;
  /** The room before the elements. */
  readonly left: ReservedBytes;
  /** The room after them. */
  readonly right: ReservedBytes;
  /** Samples only: whether the texture is a cube or an array of cubes. */
  readonly cube?: boolean;
  /** Samples only: whether the LOD is left out for being zero. */
  readonly zeroLod?: boolean;
}

/** Why a GenISA call has no payload. Only `unsupported` is no fault of the call's. */
export interface PayloadFailure {
  readonly intrinsic: string;
  readonly error: 'unsupported' | 'urb-mask-range' | 'non-constant-flag' | 'malformed';
  readonly message: string;
}

/** @internal */
export const SIMD_WIDTHS: readonly SimdWidth[] = [8, 16, 32];

/** In the order of `MessageKind` and of `WriteExtra`. */
const KINDS = ['urb', 'rt', 'dual', 'load', 'sample', 'atomic'] as const;
const PARTS = ['source0Alpha', 'oMask', 'depth', 'stencil'] as const;

const FLAWS: Record<Exclude<Flaw, Flaw.None>, readonly [PayloadFailure['error'], string]> = {
  [Flaw.Unsupported]: ['unsupported', 'the intrinsic has no payload mapping'],
  [Flaw.MaskRange]: ['urb-mask-range', 'the channel mask is above 255, and there are only eight channels'],
  [Flaw.NonConstantFlag]: ['non-constant-flag', 'the mask, depth and stencil flags must be constant integers'],
  [Flaw.TooFewArguments]: ['malformed', 'the call has too few arguments'],
  [Flaw.TextureNotPointer]: ['malformed', 'the texture operand is not a pointer'],
  [Flaw.PaddingReachesPointer]: ['malformed', 'the call has too few data operands to be padded'],
};

/** By intrinsic: its base name, then the meanings of its operands. */
const words: string[][] = [];

function range(from: number, to: number, skipped = NONE): number[] {
  const positions = [];
  for (let at = from; at < to; at++) if (at !== skipped) positions.push(at);
  return positions;
}

function reservedBytes(layout: Int32Array, side: Column, simd: SimdWidth | undefined): ReservedBytes {
  const at = (width: number) => (layout[side + width] === NONE ? null : layout[side + width]);
  const bytes = { 8: at(0), 16: at(1), 32: at(2) };
  return Object.freeze(simd ? { [simd]: bytes[simd] } : bytes);
}

/** @internal */
export function failureOf(layout: Int32Array, intrinsic: string): PayloadFailure | undefined {
  const flaw: Flaw = layout[Column.Flaw];
  return flaw === Flaw.None ? undefined : { intrinsic, error: FLAWS[flaw][0], message: FLAWS[flaw][1] };
}

/**
 * For a layout without a flaw. Its lists are frozen, since all the calls with one layout share them.
 * @internal
 */
export function payloadOf(rules: PayloadRules, layout: Int32Array, simd?: SimdWidth): Payload {
  const id = layout[Column.Intrinsic];
  const names = (words[id] ??= rules.wordsOf(id));
  const first = layout[Column.First];
  const zeroLod = layout[Column.ZeroLod];
  const lost = layout[Column.Lost];
  const end = first + layout[Column.Count] + (zeroLod === NONE ? 0 : 1);
  const operands = range(first, end, zeroLod);
  const named = (positions: number[]) => Object.freeze(positions.map((at) => names[1 + at - first] ?? `arg${at}`));
  const isSample = layout[Column.Kind] === MessageKind.Sample;
  return {
    intrinsic: names[0],
    kind: KINDS[layout[Column.Kind]],
    count: layout[Column.Count],
    operands: Object.freeze(operands),
    elements: named(operands),
    trimmed: named(range(end, first + layout[Column.Candidates])),
    padded: named(range(first + layout[Column.Kept], end, zeroLod)),
    lost: named(lost === NONE ? [] : [lost]),
    reserved: Object.freeze(PARTS.filter((_, bit) => layout[Column.Parts] & (1 << bit))),
    nonHomogeneous: layout[Column.Parts] !== 0,
    peelFirst: layout[Column.PeelsFirst] !== 0,
    allowSplit: layout[Column.AllowsSplit] !== 0,
    left: reservedBytes(layout, Column.Left, simd),
    right: reservedBytes(layout, Column.Right, simd),
    ...(isSample && { cube: layout[Column.IsCube] !== 0, zeroLod: zeroLod !== NONE }),
  };
}

// Gives words to the rows of numbers that the rules answer with.
import { Column, Flaw, MessageKind } from '../abi/payload.js';
import { type Core, NONE } from '../core/core.js';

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

/** In the order of `MessageKind` and of `Part`. */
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

function range(from: number, to: number): number[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);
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
export function payloadOf(core: Core, layout: Int32Array, widths = SIMD_WIDTHS): Payload {
  const [intrinsic, ...meanings] = core.text(core.wasm.intrinsicWords(layout[Column.Intrinsic])).split(' ');
  const first = layout[Column.First];
  const zeroLod = layout[Column.ZeroLod];
  const end = first + layout[Column.Count] + (zeroLod === NONE ? 0 : 1);
  const operands = range(first, end).filter((position) => position !== zeroLod);
  const named = (positions: number[]) => Object.freeze(positions.map((at) => meanings[at - first] ?? `arg${at}`));
  const bytesFrom = (side: Column): ReservedBytes => {
    const bytes = widths.map((width) => layout[side + SIMD_WIDTHS.indexOf(width)]);
    return Object.freeze(Object.fromEntries(widths.map((width, at) => [width, bytes[at] === NONE ? null : bytes[at]])));
  };
  const isSample = layout[Column.Kind] === MessageKind.Sample;
  return {
    intrinsic,
    kind: KINDS[layout[Column.Kind]],
    count: layout[Column.Count],
    operands: Object.freeze(operands),
    elements: named(operands),
    trimmed: named(range(end, first + layout[Column.Candidates])),
    padded: named(operands.filter((position) => position >= first + layout[Column.Kept])),
    lost: named(layout[Column.Lost] === NONE ? [] : [layout[Column.Lost]]),
    reserved: Object.freeze(PARTS.filter((_, bit) => layout[Column.Parts] & (1 << bit))),
    nonHomogeneous: layout[Column.Parts] !== 0,
    peelFirst: layout[Column.PeelsFirst] !== 0,
    allowSplit: layout[Column.AllowsSplit] !== 0,
    left: bytesFrom(Column.Left),
    right: bytesFrom(Column.Right),
    ...(isSample && { cube: layout[Column.IsCube] !== 0, zeroLod: zeroLod !== NONE }),
  };
}

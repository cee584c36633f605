// How calls are described to the payload rules, and how the rules answer.

export const enum MessageKind {
  Urb,
  Rt,
  Dual,
  Load,
  Sample,
  Atomic,
}

/** What stands for an intrinsic's number when a name is not in the table. */
export const enum NoIntrinsic {
  NotGenIsa = -2,
  Unmapped = -1,
}

/** All that the rules ask about a value. Only scalars are integers or zeros. */
export const enum ValueClass {
  Other,
  /** `undef` or `poison`. */
  Undefined,
  Integer,
  PositiveZero,
  NegativeZero,
}

/** An argument is two numbers. The first is its `ValueClass`, and above that an integer's unsigned value. */
export const enum ValueWord {
  ClassBits = 3,
  /** Stands for every larger integer too. */
  LargestInteger = 256,
}

/** The second is a pointer's address space, or one of these. */
export const enum TypeWord {
  Other = -1,
  Half = -2,
}

/** A platform is a set of these. */
export const enum PlatformFeature {
  WideRegisters = 1,
  NoSimd8 = 2,
  CubePadding = 4,
  NoSampleLz = 8,
  SampleD3d = 16,
}

/** What a render-target write has around its colours, in register order. */
export const enum WriteExtra {
  SourceAlpha = 1,
  OutputMask = 2,
  Depth = 4,
  Stencil = 8,
}

/** Why a call has no payload. `src/payload/layout.ts` gives each its words. */
export const enum Flaw {
  None,
  Unsupported,
  MaskRange,
  NonConstantFlag,
  TooFewArguments,
  TextureNotPointer,
  PaddingReachesPointer,
}

/** A layout is a row of numbers: the rules' whole answer for one call on one platform. */
export const enum Column {
  Intrinsic,
  Flaw,
  Kind,
  Count,
  /** The position of the first argument that can be an element. */
  First,
  /** How many arguments from there could be elements, and how many of those trimming left. */
  Candidates,
  Kept,
  /** The position of the zero LOD that the elements skip, or -1. */
  ZeroLod,
  /** The position of a live data operand that IGC's count cannot reach, or -1. */
  Lost,
  IsCube,
  PeelsFirst,
  AllowsSplit,
  Parts,
  /** Reserved bytes at SIMD 8, 16 and 32; -1 where the width is invalid. */
  Left,
  Right = Left + 3,
  Width = Right + 3,
}

export const enum Supremum {
  None,
  First,
  Second,
}

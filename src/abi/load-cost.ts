/** What a program's import is counted in. The first five are summed over the sections that it loads. */
export const enum Count {
  Sections,
  /** Definitions and declarations. */
  Globals,
  Types,
  AttributeBytes,
  /** A variable's initializer is read and linked whether or not it is needed. */
  VariableBytes,
  /** The rest is about what it needs, which no split changes. */
  Bodies,
  Instructions,
  BodyBytes,
  Length,
}

/** Nanoseconds for one of each, in LLVM 14: proportions from `bench/fit-load-cost.js`, scaled to an idle machine. */
export const enum Nanoseconds {
  Section = 23800,
  Global = 1840,
  Type = 270,
  AttributeByte = 27,
  VariableByte = 35,
  Body = 2000,
  Instruction = 10,
  BodyByte = 86,
}

/** The ways to split that are blind to who calls whom. */
export const enum BlindSplit {
  Sequential,
  Families,
  Bytes,
  PerFunction,
}

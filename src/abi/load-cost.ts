/** What a program's import is counted in. The first six are summed over the sections that it loads. */
export const enum Count {
  Sections,
  /** Definitions and declarations. */
  Globals,
  AttributeBytes,
  /** The groups in attribute lists, each of which LLVM merges into its list. */
  ListedGroups,
  /** A variable's initializer is read and linked whether or not it is needed. */
  VariableBytes,
  VariableConstants,
  /** The rest is about what it needs, which no split changes. */
  Bodies,
  Instructions,
  Length,
}

/** Nanoseconds for one of each, in LLVM 14: as `node bench/fit-load-cost.js --write` leaves them. */
export const enum Nanoseconds {
  Section = 16500,
  Global = 1070,
  AttributeByte = 5,
  ListedGroup = 803,
  VariableByte = 1,
  VariableConstant = 524,
  Body = 3680,
  Instruction = 514,
}

/** The ways to split that are blind to who calls whom. */
export const enum BlindSplit {
  Sequential,
  Families,
  Bytes,
  PerFunction,
}

/** A program's weight crosses to the core as a whole number. */
export const enum Weight {
  Mean = 1024,
}

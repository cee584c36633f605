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

/** Nanoseconds for one of each, in LLVM 14: the mean of two runs of `bench/fit-load-cost.js`. */
export const enum Nanoseconds {
  Section = 33000,
  Global = 2550,
  Type = 370,
  AttributeByte = 37,
  VariableByte = 49,
  Body = 2800,
  Instruction = 14,
  BodyByte = 120,
}

/** What the host reads of a graph, for strategies of its own. */
export const enum GraphTable {
  Flags,
  Sizes,
  Groups,
  Twins,
  EdgeOffsets,
  Edges,
}

/** What the host reads of the programs' loads. */
export const enum LoadTable {
  Counts,
  SectionOffsets,
  Sections,
  Definitions,
  NeededBytes,
}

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

/** Nanoseconds for one of each, as `bench/fit-load-cost.js` finds them for LLVM 14. */
export const enum Nanoseconds {
  Section = 24000,
  Global = 1900,
  Type = 0,
  AttributeByte = 55,
  VariableByte = 38,
  Body = 5000,
  Instruction = 0,
  BodyByte = 105,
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

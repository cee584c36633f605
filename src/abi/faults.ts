/** Why the core stopped. `src/core/fault.ts` gives each its words; the comments name the operands. */
export const enum Fault {
  Truncated,
  BadAbbreviation,
  BadNumber,
  BadBlockLength,
  UnknownBlock, // block id
  UnknownRecord, // record code
  MalformedRecord, // record code
  BadReference, // space, id
  NoModule,
  SeveralModules,
  UnsupportedVersion, // module version
  UnsupportedEpoch, // epoch
  BodyCount, // definitions, bodies
  DuplicateName,
  BadAliasee,
  LostBlockAddress,
  BadAppendingGlobal,
  ComdatConflict, // `ComdatFault`, the other module
  ReleaseConflict, // `ReleaseFault`, the other module
  MissingFlag,
  OverLimit, // the limit
  OutOfMemory,
  BadIndex, // table
}

export const enum ComdatFault {
  Kinds,
  NoVariable,
  Content,
  Size,
  LargerThanImported,
}

/** Why the records of two modules cannot stand in one. */
export const enum ReleaseFault {
  Intrinsic,
  Expressions,
  BranchProtection,
  AllocaSpace,
  StoreAlignment,
}

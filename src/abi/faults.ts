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
  MixedPointerStyles, // the other module
  OverLimit, // the limit
  OutOfMemory,
  BadIndex, // table
}

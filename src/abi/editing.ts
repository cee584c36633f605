// How records cross between the core and the editable module.
//
// A listing is a run of 32-bit numbers. Each record in it is its block, its code, its number of operands, and three
// numbers for each operand:
//
//   a plain number   `Listing.Plain`, its low half, its high half
//   a reference      its space, its absolute id, and for a value its type or -1
//
// So nothing in a listing is relative, offset by one, or dependent on the order of instructions.

export const enum Listing {
  Plain = -1,
  HeaderSize = 3,
  OperandSize = 3,
  /** A body that is written numbers its own values and nodes from here, above any id that the module can reach. */
  FirstLocal = 1 << 29,
}

/** What can be listed, and added or replaced. A global is known by its value id. */
export const enum Listable {
  // An entry of the table that has the same number in `Space`. A constant comes after a record of its type.
  Type = 0,
  Constant = 1,
  Node = 3,
  AttributeList = 4,
  AttributeGroup = 5,
  /** No listing, but numbers in the order of `Trait`. */
  Global,
  Attachments,
  Body,
  /** No listing, but the nodes of one row of `Words.NamedLists`. */
  NamedList,
  /** No listing, but pairs of a global and what names it: a global, or the complement of a node's id. */
  Mentions,
}

/** In `Listable.Mentions`: something has the address of one of the function's blocks. */
export const BLOCK_ADDRESS_MENTION = 0x7fffffff;

/** The lists of names. */
export const enum Words {
  Header,
  Types,
  Globals,
  MetadataKinds,
  BundleTags,
  Sections,
  NamedLists,
}

export const enum Header {
  Producer,
  Triple,
  DataLayout,
  SourceFile,
}

export const enum Trait {
  Kind,
  Type,
  AddressSpace,
  FirstValue,
  FirstNode,
  IsThreadLocal,
  IsComdatKey,
  // An edit may change these.
  Linkage,
  CallingConvention,
  Attributes,
  IsDefinition,
  IsConstant,
  Alignment,
  Visibility,
  Section,
  IsErased,
  // Value ids, or -1. A target is an initializer, an aliasee or a resolver.
  Target,
  Prologue,
  Prefix,
  Personality,
  Count,
}

/** The second operand of a `call` or `callbr`. An `invoke` has its convention in the lowest bits. */
export const enum CallFlag {
  ConventionShift = 1,
  ConventionMask = 1023,
  MustTail = 16384,
  ExplicitType = 32768,
  HasFastMath = 131072,
}

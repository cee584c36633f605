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

/** The places in the description of a global. */
export const enum Trait {
  Kind,
  Type,
  AddressSpace,
  // An edit may change these.
  Linkage,
  CallingConvention,
  Attributes,
  Target,
  IsDefinition,
  IsConstant,
  Count,
}

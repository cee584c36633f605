// What the index stores about symbols and sections. These numbers are part of the package format.

/** No symbol, section or id. */
export const NONE = -1;

/** The pointer-width views, as bits. */
export const enum View {
  Narrow = 1,
  Wide = 2,
  Both = 3,
}

/** A symbol's flags start with its views. Its kind, linkage and visibility are those of the input. */
export const enum SymbolFlag {
  Defined = 1 << 2,
  /** Not known by name outside its input. */
  Local = 1 << 3,
  /** Several sections may define it. */
  Copied = 1 << 4,
  /** An alias refers to it. Format 1 does not say. */
  Aliased = 1 << 5,
  KindShift = 8,
  LinkageShift = 10,
  VisibilityShift = 15,
  /** The rest is not stored. */
  Stored = (1 << 17) - 1,
  Copyable = 1 << 17,
  /** A function that something other than a function refers to, what refers to it, or a symbol in a group with one. */
  Isolated = 1 << 18,
  /** A local that must be promoted wherever it is placed. */
  Exposed = 1 << 19,
  /** A second copy of a definition that lost its name, kept for an alias that points to it. */
  AliasCopy = 1 << 20,
  /** An appending global, or a member of `llvm.used`: a link imports these unasked. */
  Root = 1 << 21,
}

/** Who links the sections. IGC's two loaders ask more of them than bifpack's does. */
export const enum Loader {
  Other,
  Igc,
  IgcGraph,
}

/** A section's flags start with its views. */
export const enum SectionFlag {
  HasAssembly = 1 << 2,
  /** Sections of one origin agree on struct names and module flags. */
  OriginShift = 3,
}

/** The index's tables of 32-bit numbers, in the order in which it gives their lengths. */
export const enum Table {
  /** The ids of `Module32Idx` and `Module64Idx`. */
  EntrySections,
  SectionFlags,
  MemberOffsets,
  Members,
  SymbolFlags,
  NameOffsets,
  OriginalLengths,
  Homes,
  Ordinals,
  Sizes,
  Twins,
  EdgeOffsets,
  Edges,
  Roots,
  Buckets,
  NarrowNeeds,
  WideNeeds,
  ListOffsets,
  Lists,
  /** Format 1 lacks it. */
  Hints,
  Count,
}

/** The tables that are read together, and so share their pages. */
export const enum IndexPart {
  Outline,
  Members,
  Symbols,
  Lists,
  Buckets,
  Count,
}

/** By `IndexPart`: its tables. One of offsets comes just before the table that it cuts into rows. */
export const COLUMNS: Table[][] = [
  [Table.EntrySections, Table.SectionFlags, Table.Roots],
  [Table.MemberOffsets, Table.Members],
  // prettier-ignore
  [
    Table.SymbolFlags, Table.OriginalLengths, Table.Homes, Table.Ordinals, Table.Sizes, Table.Twins,
    Table.NarrowNeeds, Table.WideNeeds, Table.EdgeOffsets, Table.Edges, Table.NameOffsets,
  ],
  [Table.ListOffsets, Table.Lists],
  [Table.Buckets, Table.Hints],
];

/** By `IndexPart`: the logarithm of the rows in a page. The outline is one page, whatever its length. */
export const PAGE_SHIFTS = [30, 4, 5, 6, 7];

/** By `IndexPart`. */
export const TABLE_TAGS = ['OUTL', 'MEMB', 'SYMS', 'LIST', 'HASH'];
export const INDEX_MAGIC = 'BIFINDEX';

/** The frame around an index's pages. */
export const enum IndexFrame {
  Version = 2,
  /** The index's size, its directory's checksum, the version and the magic number. */
  FooterBytes = 20,
  IdBytes = 8,
  /** The id and the count of parts. */
  HeadBytes = IdBytes + 4,
  /** A tag and a count of pages. */
  EntryBytes = 8,
  MostParts = 1024,
  /** Where a page ends, its size once inflated, and its checksum. */
  RecordWords = 3,
}

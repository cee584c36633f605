/** A name's place is its page's number above this many bits, and its offset in the page below. */
export const NAME_PAGE_BITS = 12;

/** The tables of a header's lookup: by name, then by bucket, then by name again, by answer, and the shared lists. */
export const enum LookupTable {
  NamePlaces,
  NameLengths,
  Buckets,
  NarrowAnswers,
  WideAnswers,
  Homes,
  ListStarts,
  ListLengths,
  Lists,
  Count,
}

// The dictionary as C tables and a lookup function, which the `igc` and `c` headers share.
import { NAME_PAGE_BITS } from '../abi/lookup.js';
import type { HeaderSubject } from './c-text.js';

export interface Lookup {
  readonly code: string;
  /** The length of the longest answer, and at least 1. */
  readonly longest: number;
}

/** In the order of `LookupTable`. */
const TABLE_NAMES = [
  'name_places',
  'name_lengths',
  'buckets',
  'answers32',
  'answers64',
  'homes',
  'list_starts',
  'list_lengths',
  'lists',
];

export function lookupOf(prefix: string, { catalog }: HeaderSubject): Lookup {
  const { pages, tables, bucketCount, longest } = catalog.lookup();
  const arrays = TABLE_NAMES.map((name, table) => {
    const { text, highest } = tables[table];
    const bits = highest < 2 ** 8 ? 8 : highest < 2 ** 16 ? 16 : 32;
    // C has no empty array.
    return `static const uint${bits}_t ${prefix}_${name}[] = {\n${text || 0}\n};`;
  });
  const code = [
    `static const char *const ${prefix}_name_pages[] = {\n${pages}\n};`,
    ...arrays,
    `
/* Writes the ids of the sections that a builtin needs to \`ids\`: its own section first, the rest ascending.
   Returns how many there are: at most ${longest}, and 0 for a name that is not a builtin. */
static inline int ${prefix}_lookup(int pointer_size, const char *name, size_t length, int *ids) {
  uint64_t hash = 0xcbf29ce484222325ULL;
  size_t at, row;
  for (at = 0; at < length; ++at) hash = (hash ^ (unsigned char)name[at]) * 0x100000001b3ULL;
  hash >>= ${64 - Math.log2(bucketCount)};
  for (row = ${prefix}_buckets[hash]; row < ${prefix}_buckets[hash + 1]; ++row) {
    const size_t place = ${prefix}_name_places[row];
    const size_t answer = pointer_size == 32 ? (size_t)${prefix}_answers32[row] : (size_t)${prefix}_answers64[row];
    int count = 0;
    if (${prefix}_name_lengths[row] != length) continue;
    if (memcmp(${prefix}_name_pages[place >> ${NAME_PAGE_BITS}] + (place & ${2 ** NAME_PAGE_BITS - 1}), name, length) != 0) continue;
    if (answer == 0) return 0;
    ids[count++] = (int)${prefix}_homes[answer];
    for (at = 0; at < ${prefix}_list_lengths[answer]; ++at) {
      const int id = (int)${prefix}_lists[${prefix}_list_starts[answer] + at];
      if (id != ids[0]) ids[count++] = id;
    }
    return count;
  }
  return 0;
}`,
  ].join('\n');
  return { code, longest };
}

import { View } from '../abi/symbols.js';
import { type HeaderSubject, rows } from './c-text.js';
import { lookupOf } from './lookup.js';

const SECTIONS_PER_LINE = 8;

function inflation({ compression }: HeaderSubject, prefix: string): string {
  if (!compression) return '';
  const macro = prefix.toUpperCase();
  return `
/* The package is compressed. Each section is a raw deflate stream (RFC 1951) against one preset dictionary,
   which lies in the package too. With zlib, and z a z_stream of zeros:

     inflateInit2(&z, -15);
     inflateSetDictionary(&z, package + ${macro}_PRESET_OFFSET, ${macro}_PRESET_SIZE);
     z.next_in = package + ${prefix}_section_at(id).offset;
     z.avail_in = ${prefix}_section_at(id).size;
     z.next_out = bitcode;
     z.avail_out = ${prefix}_inflated_size(id);
     status = inflate(&z, Z_FINISH);
     inflateEnd(&z);

   The status is Z_STREAM_END unless the package is damaged. */
#define ${macro}_COMPRESSED 1
#define ${macro}_PRESET_OFFSET ${compression.presetExtent.offset}
#define ${macro}_PRESET_SIZE ${compression.presetExtent.size}
static const uint32_t ${prefix}_inflated_sizes[] = ${rows(compression.sizes)};
static inline uint32_t ${prefix}_inflated_size(int id) { return ${prefix}_inflated_sizes[id]; }
`;
}

/** For any compiler, in C99 or C++. */
export function cHeader(subject: HeaderSubject, prefix: string): string {
  const { code, longest } = lookupOf(prefix, subject);
  const macro = prefix.toUpperCase();
  const extents = subject.extents.map(({ offset, size }) => `{${offset},${size}}`);
  return `#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ${macro}_PACKAGE_ID "${subject.id}"
#define ${macro}_SECTION_COUNT ${extents.length}
/* The room that ${prefix}_lookup needs for its answer. */
#define ${macro}_MAX_SECTIONS ${longest}
/* The section that every program of that pointer width needs. */
#define ${macro}_ENTRY_SECTION_32 ${subject.catalog.entrySection(View.Narrow)}
#define ${macro}_ENTRY_SECTION_64 ${subject.catalog.entrySection(View.Wide)}

/* A section's bytes, counted from the start of the package. */
typedef struct ${prefix}_section { uint64_t offset, size; } ${prefix}_section;
static const ${prefix}_section ${prefix}_sections[] = ${rows(extents, SECTIONS_PER_LINE)};
static inline ${prefix}_section ${prefix}_section_at(int id) { return ${prefix}_sections[id]; }
${inflation(subject, prefix)}
${code}`;
}

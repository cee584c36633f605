import { View } from '../abi/symbols.js';
import { type HeaderSubject, rows } from './c-text.js';
import { lookupOf } from './lookup.js';

const SECTIONS_PER_LINE = 8;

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

${code}`;
}

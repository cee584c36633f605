import { View } from '../abi/symbols.js';
import { lookupOf } from './lookup.js';
import type { HeaderSubject } from './c-text.js';

/** What IGC's loader includes as `OCLBiFImpl.h`. */
export function igcHeader(subject: HeaderSubject): string {
  const { code, longest } = lookupOf('bif', subject);
  return `#include <array>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <string>

namespace bifpack_detail {
${code}

// The loader loads every element, so a short list is padded with its own first id.
static inline std::array<int, ${longest}> padded_lookup(int pointer_size, const std::string &name) {
  std::array<int, ${longest}> ids;
  ids[0] = -1;
  for (size_t at = (size_t)bif_lookup(pointer_size, name.data(), name.size(), ids.data()); at < ids.size(); ++at) ids[at] = ids[0];
  return ids;
}
} // namespace bifpack_detail

constexpr int Module32Idx = ${subject.catalog.entrySection(View.Narrow)};
constexpr int Module64Idx = ${subject.catalog.entrySection(View.Wide)};

static inline std::array<int, ${longest}> GetDepList32(const std::string &name) { return bifpack_detail::padded_lookup(32, name); }
static inline std::array<int, ${longest}> GetDepList64(const std::string &name) { return bifpack_detail::padded_lookup(64, name); }`;
}

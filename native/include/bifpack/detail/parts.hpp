// The frame of an index of format 2: tagged parts, each of pages that are checked one at a time.
#ifndef BIFPACK_DETAIL_PARTS_HPP
#define BIFPACK_DETAIL_PARTS_HPP

#include "error.hpp"
#include "inflate.hpp"
#include "rules.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>

namespace bifpack::detail {

namespace frame = rules::frame;

inline llvm::Error damagedIndex(const llvm::Twine &cause) { return failure("the package's index " + cause); }

inline uint32_t wordAt(llvm::StringRef bytes, size_t word) {
  return llvm::support::endian::read32le(bytes.data() + 4 * word);
}

inline uint32_t checksumOf(llvm::StringRef bytes, uint32_t start = 0) {
  return bytes.empty() ? start : llvm::crc32(start, llvm::arrayRefFromStringRef(bytes));
}

class Parts {
public:
  llvm::StringRef id;

  /// A tag that is not `known` must be an optional one.
  llvm::Error open(llvm::StringRef index, std::optional<uint32_t> checksum, llvm::ArrayRef<llvm::StringRef> known) {
    bytes = index;
    verifies = checksum.has_value();
    const uint64_t count = bytes.size() < frame::HeadBytes ? UINT32_MAX : wordAt(bytes, frame::IdBytes / 4);
    const uint64_t end = frame::HeadBytes + frame::EntryBytes * count;
    if (count > frame::MostParts || end > bytes.size()) return damagedIndex("has a damaged directory");
    if (verifies && checksumOf(bytes.take_front(end)) != *checksum) return damagedIndex("fails its checksum");
    id = bytes.take_front(frame::IdBytes);
    uint64_t pages = 0;
    for (uint64_t at = frame::HeadBytes; at < end; at += frame::EntryBytes) {
      const llvm::StringRef tag = bytes.substr(at, 4);
      if (find(tag)) return damagedIndex("has a damaged directory");
      if (!llvm::is_contained(known, tag) && (tag[0] < 'a' || tag[0] > 'z'))
        return failure("the package needs a newer loader, for its part " + printable(tag));
      parts.push_back({tag, pages, wordAt(bytes, at / 4 + 1)});
      pages += parts.back().count;
    }
    pagesStart = end + 4 * frame::RecordWords * pages;
    if (pagesStart > bytes.size()) return damagedIndex("has a damaged directory");
    records = bytes.slice(end, pagesStart);
    return llvm::Error::success();
  }

  size_t pageCount(llvm::StringRef tag) const { return find(tag) ? find(tag)->count : 0; }

  /// A page that is never deflated.
  llvm::Expected<llvm::StringRef> page(llvm::StringRef tag) const { return page(tag, 0, std::nullopt, nullptr); }

  /// The result lies in the index, or else in `inflated`.
  llvm::Expected<llvm::StringRef> page(llvm::StringRef tag, size_t number, std::optional<llvm::StringRef> preset,
                                       std::optional<std::string> *inflated) const {
    if (number >= pageCount(tag)) return damagedIndex("lacks page " + llvm::Twine(number) + " of " + tag);
    const size_t record = frame::RecordWords * (find(tag)->first + number);
    const uint64_t start = record == 0 ? pagesStart : wordAt(records, record - frame::RecordWords);
    const uint32_t end = wordAt(records, record), size = wordAt(records, record + 1);
    if (start > end || end > bytes.size()) return damagedPage("is damaged", tag, number);
    const llvm::StringRef stored = bytes.slice(start, end);
    if (verifies && checksumOf(stored, size) != wordAt(records, record + 2))
      return damagedPage("fails its checksum", tag, number);
    if (size == stored.size()) return stored;
    if (!preset || !(*inflated = Inflater::inflate(stored, size, *preset)))
      return damagedPage("cannot be inflated", tag, number);
    return llvm::StringRef(**inflated);
  }

  static llvm::Error damagedPage(const char *cause, llvm::StringRef tag, size_t number) {
    return damagedIndex(llvm::Twine(cause) + " in page " + llvm::Twine(number) + " of " + tag);
  }

private:
  struct Entry {
    llvm::StringRef tag;
    uint64_t first, count;
  };

  llvm::StringRef bytes, records;
  bool verifies = true;
  uint64_t pagesStart = 0;
  llvm::SmallVector<Entry, 12> parts;

  const Entry *find(llvm::StringRef tag) const {
    const auto found = llvm::find_if(parts, [&](const Entry &entry) { return entry.tag == tag; });
    return found == parts.end() ? nullptr : found;
  }

  static std::string printable(llvm::StringRef tag) {
    return llvm::all_of(tag, llvm::isPrint) ? tag.str() : llvm::toHex(tag);
  }
};

} // namespace bifpack::detail

#endif

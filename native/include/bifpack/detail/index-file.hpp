// An index in either format, as pages. One of format 2 is read and checked a page at a time, when that is first needed.
#ifndef BIFPACK_DETAIL_INDEX_FILE_HPP
#define BIFPACK_DETAIL_INDEX_FILE_HPP

#include "page.hpp"
#include "parts.hpp"
#include "slots.hpp"

namespace bifpack::detail {

class IndexFile : protected Layout {
public:
  llvm::StringRef id, facts;
  /// Only a compressed package has one.
  std::optional<llvm::StringRef> preset;

  /// `rest` is all that follows the last section.
  llvm::Error open(llvm::StringRef rest, int sectionCount, bool verifies) {
    using rules::frame::FooterBytes;
    if (rest.size() < 4) return failure("the package has no index; pack its library with bifpack");
    if (rest.size() < FooterBytes || rest.take_back(rules::tags::magic.size()) != rules::tags::magic)
      return damagedIndex("is truncated or damaged");
    const llvm::StringRef body = rest.drop_back(FooterBytes), footer = rest.take_back(FooterBytes);
    version = wordAt(footer, 2);
    if (version < 1 || version > rules::frame::Version)
      return failure("the package has format " + llvm::Twine(version) + ", and this loader reads 1 and 2");
    if (wordAt(footer, 0) != body.size()) return damagedIndex("has the wrong size");
    const std::optional<uint32_t> checksum = verifies ? std::optional(wordAt(footer, 1)) : std::nullopt;
    shape.sections = sectionCount;
    return version == 1 ? openFormat1(body, checksum) : openFormat2(body, checksum);
  }

  uint32_t checksum(int section) const { return wordAt(checksums, section); }
  uint32_t inflatedSize(int section) const { return wordAt(sizes, section); }

  /// What was wrong with the first page that could not be read, or null. Answers are worthless from then on.
  const std::string *damage() const { return firstDamage[0]; }

  void readAllPages() const {
    for (int part = 0; part < PartCount; ++part)
      for (size_t page = 0; page < pages[part].size(); ++page) rowOf(Part(part), int(page << PageShifts[part]));
  }

protected:
  uint32_t version = 0;
  Shape shape;

  struct Row {
    const Page &page;
    size_t at;

    int operator[](Table table) const { return page.columns[table][at]; }
    int end(Table offsets) const { return page.columns[offsets][at + 1]; }
    Numbers items(Table offsets) const {
      return page.columns[offsets + 1].slice((*this)[offsets], end(offsets) - (*this)[offsets]);
    }
  };

  Row rowOf(Part part, int row) const {
    if (version == 1) return {whole, size_t(row)};
    const size_t number = size_t(row) >> PageShifts[part];
    const Page *page = pages[part][number];
    return {page ? *page : load(part, number), row - (number << PageShifts[part])};
  }

private:
  llvm::StringRef checksums, sizes;
  Page whole;
  Parts parts;
  std::array<Slots<Page>, PartCount> pages;
  Slots<std::string> firstDamage{1};

  llvm::Error openFormat1(llvm::StringRef body, std::optional<uint32_t> checksum) {
    if (checksum && checksumOf(body) != *checksum) return damagedIndex("fails its checksum");
    constexpr size_t LeadingParts = 4;
    std::array<llvm::StringRef, LeadingParts + Hints> pieces;
    uint64_t offset = 4 * (pieces.size() + 1);
    if (body.size() < offset || wordAt(body, 0) != pieces.size()) return damagedIndex("has a damaged directory");
    for (size_t part = 0; part < pieces.size(); ++part) {
      const uint64_t size = wordAt(body, part + 1);
      if (offset + size > body.size()) return damagedIndex("has a damaged directory");
      pieces[part] = body.substr(offset, size);
      offset += llvm::alignTo(size, 4);
    }
    id = pieces[0];
    facts = pieces[1];
    checksums = pieces[2];
    whole.names = pieces[3];
    for (size_t table = 0; table < Hints; ++table) whole.columns[table] = numbersIn(pieces[LeadingParts + table]);
    bool isSound = takeShape([&](Table table) { return whole.columns[table].size(); });
    for (int part = 0; isSound && part < PartCount; ++part)
      isSound = whole.isSound(Part(part), shape.rowsOf(Part(part)), shape);
    return isSound ? llvm::Error::success() : damagedIndex("holds a number that is out of range");
  }

  llvm::Error openFormat2(llvm::StringRef body, std::optional<uint32_t> checksum) {
    namespace tags = rules::tags;
    llvm::SmallVector<llvm::StringRef, 10> known{tags::facts, tags::lengths, tags::checksums, tags::sizes,
                                                 tags::preset};
    known.append(std::begin(Tags), std::end(Tags));
    llvm::StringRef lengths;
    if (llvm::Error error = parts.open(body, checksum, known)) return error;
    if (llvm::Error error = parts.page(tags::facts).moveInto(facts)) return error;
    if (llvm::Error error = parts.page(tags::lengths).moveInto(lengths)) return error;
    if (llvm::Error error = parts.page(tags::checksums).moveInto(checksums)) return error;
    if (parts.pageCount(tags::preset) > 0) {
      if (llvm::Error error = parts.page(tags::preset).moveInto(preset.emplace())) return error;
      if (llvm::Error error = parts.page(tags::sizes).moveInto(sizes)) return error;
    }
    id = parts.id;
    bool isSound = lengths.size() == 4 * (TableCount + 1) && (!preset || sizes.size() == checksums.size()) &&
                   takeShape([&](Table table) { return wordAt(lengths, table); });
    for (int part = 0; isSound && part < PartCount; ++part) {
      const size_t count = llvm::divideCeil(uint64_t(shape.rowsOf(Part(part))), uint64_t(1) << PageShifts[part]);
      if ((isSound = count == parts.pageCount(Tags[part]))) pages[part] = Slots<Page>(count);
    }
    if (!isSound) return damagedIndex("does not describe these sections");
    // A blank page could not stand in for this one.
    load(OutlinePart, 0);
    return damage() ? failure(*damage()) : llvm::Error::success();
  }

  template <class LengthOf> bool takeShape(LengthOf lengthOf) {
    shape.symbols = lengthOf(SymbolFlags);
    shape.lists = int64_t(lengthOf(ListOffsets)) - 1;
    shape.buckets = lengthOf(Buckets);
    return shape.isSound() && int64_t(checksums.size()) == 4 * shape.sections;
  }

  llvm::Error read(Part part, size_t number, Page &page) const {
    llvm::StringRef bytes;
    if (llvm::Error error = parts.page(Tags[part], number, preset, &page.inflated).moveInto(bytes)) return error;
    const int64_t full = int64_t(1) << PageShifts[part],
                  rows = std::min<int64_t>(full, shape.rowsOf(part) - number * full);
    if (page.decode(part, bytes) && page.isSound(part, rows, shape)) return llvm::Error::success();
    return Parts::damagedPage("holds a number that is out of range", Tags[part], number);
  }

  const Page &load(Part part, size_t number) const {
    if (damage()) return Page::blank();
    auto page = std::make_unique<Page>();
    llvm::Error error = read(part, number, *page);
    if (!error) return *pages[part].fill(number, std::move(page));
    firstDamage.fill(0, std::make_unique<std::string>(llvm::toString(std::move(error))));
    return Page::blank();
  }
};

} // namespace bifpack::detail

#endif

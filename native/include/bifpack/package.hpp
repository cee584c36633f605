// An open package: its sections and its dictionary.
#ifndef BIFPACK_PACKAGE_HPP
#define BIFPACK_PACKAGE_HPP

#include "detail/index.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBufferRef.h>

#include <string>
#include <vector>

namespace bifpack {

/// Whether the index is held against its checksum on opening, and each section before LLVM reads it.
/// Skip them only for bytes that cannot have been damaged: LLVM's reader can crash on a bad section.
enum class Checksums { Verify, Skip };

/// A view of a package's bytes, which must outlive it. It never changes, so threads may share it.
class Package {
public:
  /// The buffer's identifier names the package in errors.
  static llvm::Expected<Package> open(llvm::MemoryBufferRef buffer, Checksums checksums = Checksums::Verify) {
    Package package;
    package.bytes = buffer.getBuffer();
    package.fileName = buffer.getBufferIdentifier().str();
    package.checksums = checksums;
    if (llvm::Error error = package.read()) return detail::failureIn(package.fileName, std::move(error));
    return package;
  }

  llvm::StringRef name() const { return fileName; }
  /// Sixteen hexadecimal digits that change whenever anything in the package does.
  std::string id() const { return llvm::toHex(tables.id, /*LowerCase=*/true); }
  int sectionCount() const { return count; }
  /// The section that has the view's triple, constructors and module assembly.
  int entrySection(unsigned pointerSize) const { return tables.entrySection(viewOf(pointerSize)); }

  /// One complete bitcode file.
  llvm::Expected<llvm::MemoryBufferRef> section(int id) const {
    if (id < 0 || id >= count) return detail::failure(name() + ": there is no section " + llvm::Twine(id));
    const llvm::StringRef content = bytes.substr(tableSize() + field(id, StartField), field(id, SizeField));
    if (!matches(content, tables.checksum(id)))
      return detail::failure(name() + ": section " + llvm::Twine(id) + " fails its checksum");
    return llvm::MemoryBufferRef(content, fileName);
  }

  /// The sections that hold all that a builtin can reach: its own first, the rest ascending. None for any other name.
  std::vector<int> lookup(llvm::StringRef builtin, unsigned pointerSize) const {
    const int symbol = tables.findDefinition(builtin, viewOf(pointerSize));
    if (symbol == detail::None || tables.kind(symbol) == detail::Kind::Variable) return {};
    std::vector<int> ids{tables.home(symbol)};
    for (int id : tables.needs(symbol, viewOf(pointerSize)))
      if (id != ids.front()) ids.push_back(id);
    return ids;
  }

  /// Whether the package was built for programs with pointers of this many bits.
  bool serves(unsigned pointerSize) const {
    const unsigned built = builtWidths[pointerSize > 32];
    return built == 0 || built == pointerSize;
  }

  /// The target triple of the view for pointers of this many bits. It may be empty.
  llvm::StringRef triple(unsigned pointerSize) const { return triples[pointerSize > 32]; }

  /// For the loader's own use.
  const detail::Index &index() const { return tables; }
  static detail::View viewOf(unsigned pointerSize) {
    return pointerSize <= 32 ? detail::View::Narrow : detail::View::Wide;
  }

private:
  static constexpr uint64_t RecordBytes = 24, IdField = 0, StartField = 8, SizeField = 16;
  static constexpr uint64_t FooterBytes = 20, FormatVersion = 1;
  static constexpr int EntryRecord = -1;

  llvm::StringRef bytes;
  std::string fileName;
  Checksums checksums = Checksums::Verify;
  int count = 0;
  detail::Index tables;
  /// By view: the pointer width of its data layout, or 0 if it has none.
  unsigned builtWidths[2] = {0, 0};
  std::string triples[2];

  Package() = default;

  uint64_t field(int id, uint64_t at) const {
    return llvm::support::endian::read64le(bytes.data() + RecordBytes * (id + 1) + at);
  }
  uint64_t tableSize() const { return field(EntryRecord, SizeField); }

  bool matches(llvm::StringRef content, uint32_t checksum) const {
    return checksums == Checksums::Skip || llvm::crc32(llvm::arrayRefFromStringRef(content)) == checksum;
  }

  llvm::Error read() {
    llvm::Expected<uint64_t> sectionsEnd = readTable();
    if (!sectionsEnd) return sectionsEnd.takeError();
    if (llvm::Error error = readIndex(bytes.drop_front(*sectionsEnd))) return error;
    return readWidths();
  }

  /// Returns where the last section ends.
  llvm::Expected<uint64_t> readTable() {
    using detail::failure;
    if (bytes.size() < RecordBytes || field(EntryRecord, IdField) != UINT32_MAX || field(EntryRecord, StartField) != 0)
      return failure("not a package; `bifpack pack` makes one from bitcode");
    if (tableSize() > bytes.size()) return failure("the package is truncated inside its table");
    if (tableSize() % RecordBytes != 0 || tableSize() < 2 * RecordBytes || tableSize() > INT32_MAX)
      return failure("the package is damaged in its first record");
    count = int(tableSize() / RecordBytes - 1);
    const uint64_t room = bytes.size() - tableSize();
    uint64_t end = 0;
    for (int id = 0; id < count; ++id) {
      const uint64_t start = field(id, StartField), size = field(id, SizeField);
      if (field(id, IdField) != uint64_t(id) || start < end)
        return failure("the package is damaged in section " + llvm::Twine(id) + "'s record");
      if (start > room || size > room - start) return failure("the package is truncated in section " + llvm::Twine(id));
      end = start + size;
    }
    return tableSize() + end;
  }

  llvm::Error readIndex(llvm::StringRef rest) {
    using detail::failure;
    if (rest.size() < 4) return failure("the package has no index; pack its library with bifpack");
    if (rest.size() < FooterBytes || rest.take_back(8) != "BIFINDEX")
      return failure("the package's index is truncated or damaged");
    const llvm::StringRef body = rest.drop_back(FooterBytes);
    const auto footer = [&](int word) { return llvm::support::endian::read32le(body.end() + 4 * word); };
    if (footer(2) != FormatVersion)
      return failure("the package has format " + llvm::Twine(footer(2)) + ", and this loader reads " +
                     llvm::Twine(unsigned(FormatVersion)));
    if (footer(0) != body.size()) return failure("the package's index has the wrong size");
    if (!matches(body, footer(1))) return failure("the package's index fails its checksum");
    return detail::Index::read(body, count).moveInto(tables);
  }

  llvm::Error readWidths() {
    // LLVM's parser recurses without a limit. A producer string may hold a few brackets, but never this many.
    if (tables.facts.count('[') + tables.facts.count('{') > 1000)
      return detail::failure("the package's index has damaged facts");
    llvm::Expected<llvm::json::Value> facts = llvm::json::parse(tables.facts);
    if (!facts) return detail::failureIn("the package's index has damaged facts", facts.takeError());
    const llvm::json::Object *root = facts->getAsObject();
    const llvm::json::Object *targets = root ? root->getObject("targets") : nullptr;
    for (int view = 0; view < 2; ++view) {
      const llvm::json::Object *target = targets ? targets->getObject(view == 0 ? "32" : "64") : nullptr;
      if (!target || !target->getString("dataLayout")) return detail::failure("the package's index has damaged facts");
      if (const auto triple = target->getString("triple")) triples[view] = triple->str();
      const llvm::StringRef description = *target->getString("dataLayout");
      if (description.empty()) continue;
      llvm::Expected<llvm::DataLayout> layout = llvm::DataLayout::parse(description);
      if (!layout) return detail::failureIn("this LLVM cannot read the package's data layout", layout.takeError());
      builtWidths[view] = layout->getPointerSizeInBits();
    }
    return llvm::Error::success();
  }
};

} // namespace bifpack

#endif

// An open package: its sections and its dictionary.
#ifndef BIFPACK_PACKAGE_HPP
#define BIFPACK_PACKAGE_HPP

#include "detail/index.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBufferRef.h>

#include <string>
#include <vector>

namespace bifpack {

/// Whether each page of the index and each section is held against its checksum before it is used.
/// Skip them only for bytes that cannot have been damaged: LLVM's reader can crash on a bad section.
enum class Checksums { Verify, Skip };

/// A view of a package's bytes, which must outlive it. Threads may share it.
/// It and its copies keep what they have inflated or decoded, until the last of them is gone.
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
  std::string id() const { return llvm::toHex(index().id, /*LowerCase=*/true); }
  int sectionCount() const { return count; }
  /// The section that has the view's triple, constructors and module assembly.
  int entrySection(unsigned pointerSize) const { return index().entrySection(viewOf(pointerSize)); }

  /// One complete bitcode file, inflated if the package is compressed.
  llvm::Expected<llvm::MemoryBufferRef> section(int id) const {
    if (id < 0 || id >= count) return detail::failure(name() + ": there is no section " + llvm::Twine(id));
    if (llvm::Error error = damage()) return error;
    if (index().preset && shared->inflated[id]) return llvm::MemoryBufferRef(*shared->inflated[id], fileName);
    const llvm::StringRef content = bytes.substr(tableSize() + field(id, StartField), field(id, SizeField));
    if (checksums == Checksums::Verify && detail::checksumOf(content) != index().checksum(id))
      return detail::failure(name() + ": section " + llvm::Twine(id) + " fails its checksum");
    if (!index().preset) return llvm::MemoryBufferRef(content, fileName);
    std::optional<std::string> bitcode = detail::Inflater::inflate(content, index().inflatedSize(id), *index().preset);
    if (!bitcode) return detail::failure(name() + ": section " + llvm::Twine(id) + " cannot be inflated");
    return llvm::MemoryBufferRef(*shared->inflated.fill(id, std::make_unique<std::string>(std::move(*bitcode))),
                                 fileName);
  }

  /// The sections that hold all that a builtin can reach: its own first, the rest ascending. None for any other name.
  /// If the index proves to be damaged, the answer is the entry section, and `section` gives the error from then on.
  std::vector<int> lookup(llvm::StringRef builtin, unsigned pointerSize) const {
    const int symbol = index().findDefinition(builtin, viewOf(pointerSize));
    std::vector<int> ids;
    if (symbol != detail::None && index().kind(symbol) != detail::Kind::Variable) {
      ids.push_back(index().home(symbol));
      for (int id : index().needs(symbol, viewOf(pointerSize)))
        if (id != ids.front()) ids.push_back(id);
    }
    return index().damage() ? std::vector{entrySection(pointerSize)} : ids;
  }

  /// Checks all of the index now. Otherwise each page is checked when it is first needed.
  llvm::Error checkIndex() const {
    index().readAllPages();
    return damage();
  }

  /// Whether the package was built for programs with pointers of this many bits.
  bool serves(unsigned pointerSize) const {
    const unsigned built = builtWidths[pointerSize > 32];
    return built == 0 || built == pointerSize;
  }

  /// The target triple of the view for pointers of this many bits. It may be empty.
  llvm::StringRef triple(unsigned pointerSize) const { return triples[pointerSize > 32]; }

  /// For the loader's own use.
  const detail::Index &index() const { return shared->index; }
  llvm::Error damage() const {
    return index().damage() ? detail::failure(name() + ": " + *index().damage()) : llvm::Error::success();
  }
  static detail::View viewOf(unsigned pointerSize) {
    return pointerSize <= 32 ? detail::View::Narrow : detail::View::Wide;
  }

private:
  static constexpr uint64_t RecordBytes = 24, IdField = 0, StartField = 8, SizeField = 16;
  static constexpr int EntryRecord = -1;

  struct Shared {
    detail::Index index;
    /// By section.
    detail::Slots<std::string> inflated;
  };

  llvm::StringRef bytes;
  std::string fileName;
  Checksums checksums = Checksums::Verify;
  int count = 0;
  std::shared_ptr<Shared> shared = std::make_shared<Shared>();
  /// By view: the pointer width of its data layout, or 0 if it has none.
  unsigned builtWidths[2] = {0, 0};
  std::string triples[2];

  Package() = default;

  uint64_t field(int id, uint64_t at) const {
    return llvm::support::endian::read64le(bytes.data() + RecordBytes * (id + 1) + at);
  }
  uint64_t tableSize() const { return field(EntryRecord, SizeField); }

  llvm::Error read() {
    llvm::Expected<uint64_t> sectionsEnd = readTable();
    if (!sectionsEnd) return sectionsEnd.takeError();
    if (llvm::Error error = shared->index.open(bytes.drop_front(*sectionsEnd), count, checksums == Checksums::Verify))
      return error;
    if (index().preset) shared->inflated = detail::Slots<std::string>(count);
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

  llvm::Error readWidths() {
    // LLVM's parser recurses without a limit. A producer string may hold a few brackets, but never this many.
    if (index().facts.count('[') + index().facts.count('{') > 1000)
      return detail::failure("the package's index has damaged facts");
    llvm::Expected<llvm::json::Value> facts = llvm::json::parse(index().facts);
    if (!facts) return detail::failureIn("the package's index has damaged facts", facts.takeError());
    const llvm::json::Object *root = facts->getAsObject();
    const llvm::json::Object *targets = root ? root->getObject("targets") : nullptr;
    for (int view = 0; view < 2; ++view) {
      const llvm::json::Object *target = targets ? targets->getObject(view == 0 ? "32" : "64") : nullptr;
      if (!target || !target->getString("dataLayout")) return detail::failure("the package's index has damaged facts");
      if (const auto triple = target->getString("triple")) triples[view] = triple->str();
      const llvm::StringRef description = *target->getString("dataLayout");
      if (description.empty() || description == "G1") continue;
      llvm::Expected<llvm::DataLayout> layout = llvm::DataLayout::parse(description);
      if (!layout) return detail::failureIn("this LLVM cannot read the package's data layout", layout.takeError());
      builtWidths[view] = layout->getPointerSizeInBits();
    }
    return llvm::Error::success();
  }
};

} // namespace bifpack

#endif

#ifndef BIFPACK_DETAIL_MAPPED_HPP
#define BIFPACK_DETAIL_MAPPED_HPP

#include "../package.hpp"

#include <llvm/Support/MemoryBuffer.h>

namespace bifpack::detail {

/// A package together with its file, of which only the pages in use are read.
struct MappedPackage {
  std::unique_ptr<llvm::MemoryBuffer> file;
  Package package;

  static llvm::Expected<MappedPackage> open(llvm::StringRef path) {
    // LLVM cannot map a file that must be followed by a zero, if it ends with a page.
    auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file) return failure("cannot read " + path + ": " + file.getError().message());
    llvm::Expected<Package> package = Package::open(**file);
    if (!package) return package.takeError();
    return MappedPackage{std::move(*file), std::move(*package)};
  }
};

} // namespace bifpack::detail

#endif

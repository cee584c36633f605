// Sections that are opened only to look at a global. Their context is their own, so their struct names stay free in the
// program's.
#ifndef BIFPACK_DETAIL_PEEKS_HPP
#define BIFPACK_DETAIL_PEEKS_HPP

#include "section.hpp"

#include <llvm/Config/llvm-config.h>

#include <map>

namespace bifpack::detail {

class Peeks {
public:
  /// Null if the section lacks the symbol, or cannot be read. `error` tells which.
  const llvm::GlobalValue *find(const Package &package, int id, int symbol) {
    const auto [entry, isNew] = sections.try_emplace({&package, id});
    if (isNew) {
      llvm::Expected<Section> section = Section::open(package, id, context());
      if (section)
        entry->second.emplace(std::move(*section));
      else
        damage = llvm::toString(section.takeError());
    }
    return entry->second ? entry->second->find(symbol) : nullptr;
  }

  llvm::Error error() const { return damage.empty() ? llvm::Error::success() : failure(damage); }

private:
  std::unique_ptr<llvm::LLVMContext> ownContext;
  std::map<std::pair<const Package *, int>, std::optional<Section>> sections;
  std::string damage;

  llvm::LLVMContext &context() {
    if (ownContext) return *ownContext;
    ownContext = std::make_unique<llvm::LLVMContext>();
#if LLVM_VERSION_MAJOR == 15
    // Otherwise the first section decides, and one with typed pointers would keep out the rest.
    ownContext->setOpaquePointers(true);
#endif
    return *ownContext;
  }
};

} // namespace bifpack::detail

#endif

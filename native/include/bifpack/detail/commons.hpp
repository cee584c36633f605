// Code that an import brings was compiled for the library's variable. So, unlike in `llvm-link --only-needed`, the
// program's `common` one gives way to a larger or a strong one, and its weak one to a `common` one.
#ifndef BIFPACK_DETAIL_COMMONS_HPP
#define BIFPACK_DETAIL_COMMONS_HPP

#include "libraries.hpp"

namespace bifpack::detail {

inline bool mayGiveWay(const llvm::GlobalVariable &own) {
  return own.hasCommonLinkage() || ((own.hasWeakLinkage() || own.hasLinkOnceLinkage()) && !own.hasComdat());
}

inline bool givesWay(const llvm::GlobalVariable &own, Libraries &libraries) {
  const std::optional<Libraries::Definition> winner = libraries.winnerOf(own.getName());
  if (!winner || winner->library->package.index().kind(winner->symbol) != Kind::Variable) return false;
  if (winner->linkage() != llvm::GlobalValue::CommonLinkage)
    return own.hasCommonLinkage() && Libraries::weaknessOf(winner->linkage()) == 0;
  if (!own.hasCommonLinkage()) return true;
  const llvm::GlobalVariable *other = libraries.variableOf(*winner);
  return other && sizeOf(*other) > sizeOf(own);
}

inline void alignAtLeast(llvm::GlobalVariable &variable, llvm::MaybeAlign alignment) {
  if (alignment && (!variable.getAlign() || *variable.getAlign() < *alignment)) variable.setAlignment(alignment);
}

/// Gives a `common` variable the strictest alignment that it has in any package but its `giver`, which may be null.
inline void alignForAll(llvm::GlobalVariable &variable, const Library *giver, Libraries &libraries) {
  for (const Libraries::Definition &definition : libraries.definitionsOf(variable.getName()))
    if (definition.library != giver && definition.linkage() == llvm::GlobalValue::CommonLinkage)
      if (const llvm::GlobalVariable *other = libraries.variableOf(definition))
        alignAtLeast(variable, other->getAlign());
}

} // namespace bifpack::detail

#endif

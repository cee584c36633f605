// Puts an excerpt's globals back in the library's order. Back ends lay out code and data in the order that they find.
#ifndef BIFPACK_DETAIL_ORDER_HPP
#define BIFPACK_DETAIL_ORDER_HPP

#include "lists.hpp"

#include <llvm/Config/llvm-config.h>

#include <map>

namespace bifpack::detail {

/// The symbols of the imported definitions, which count up in the order of the library's inputs.
using Ranks = llvm::DenseMap<const llvm::GlobalValue *, int>;

/// Declarations come last, by name.
template <class Range, class Move> void sortList(Range &&list, const Ranks &ranks, Move moveToEnd) {
  std::vector<std::tuple<int, llvm::StringRef, decltype(&*list.begin())>> sorted;
  for (auto &global : list) {
    const auto found = ranks.find(&global);
    sorted.emplace_back(found == ranks.end() ? INT32_MAX : found->second, global.getName(), &global);
  }
  std::sort(sorted.begin(), sorted.end());
  for (const auto &[rank, name, global] : sorted) moveToEnd(*global);
}

template <class List> void sortList(List &list, const Ranks &ranks) {
  sortList(list, ranks, [&](auto &global) { list.splice(list.end(), list, global.getIterator()); });
}

inline void sortGlobals(llvm::Module &module, const Ranks &ranks) {
  sortList(module.getFunctionList(), ranks);
#if LLVM_VERSION_MAJOR >= 17
  // These lists have become private.
  sortList(module.globals(), ranks,
           [&](auto &global) { global.removeFromParent(), module.insertGlobalVariable(&global); });
  sortList(module.aliases(), ranks, [&](auto &global) { global.removeFromParent(), module.insertAlias(&global); });
  sortList(module.ifuncs(), ranks, [&](auto &global) { global.removeFromParent(), module.insertIFunc(&global); });
#else
  sortList(module.getGlobalList(), ranks);
  sortList(module.getAliasList(), ranks);
  sortList(module.getIFuncList(), ranks);
#endif
}

/// Sorts the lists by name, and in each puts the entries that name a definition last, in the order of those.
inline void sortNamedMetadata(llvm::Module &module, const Ranks &ranks) {
  std::map<std::string, std::multimap<int, llvm::MDNode *>> lists;
  for (llvm::NamedMDNode &list : llvm::make_early_inc_range(module.named_metadata())) {
    if (&list == module.getModuleFlagsMetadata()) continue;
    auto &entries = lists[list.getName().str()];
    for (llvm::MDNode *entry : list.operands()) {
      const auto found = ranks.find(definitionNamedBy(*entry));
      entries.emplace(found == ranks.end() ? -1 : found->second, entry);
    }
    list.eraseFromParent();
  }
  for (const auto &[name, entries] : lists) {
    llvm::NamedMDNode *list = module.getOrInsertNamedMetadata(name);
    for (const auto &[rank, entry] : entries) list->addOperand(entry);
  }
}

} // namespace bifpack::detail

#endif

// What a module holds as lists: appending globals and named metadata.
#ifndef BIFPACK_DETAIL_LISTS_HPP
#define BIFPACK_DETAIL_LISTS_HPP

#include "error.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace bifpack::detail {

/// Adds the elements of `more` to the module's appending global `name`, and erases `more`.
/// LLVM's own joining would drop each constructor whose key is defined in another section.
inline llvm::Error appendTo(llvm::Module &module, llvm::StringRef name, llvm::GlobalVariable &more) {
  llvm::GlobalValue *holder = module.getNamedValue(name);
  if (!holder) {
    more.setName(name);
    more.setLinkage(llvm::GlobalValue::AppendingLinkage);
    return llvm::Error::success();
  }
  auto *existing = llvm::dyn_cast<llvm::GlobalVariable>(holder);
  const auto elementTypeOf = [](llvm::GlobalVariable *list) -> llvm::Type * {
    const bool isList = list && list->hasInitializer() && list->getValueType()->isArrayTy();
    return isList ? list->getValueType()->getArrayElementType() : nullptr;
  };
  llvm::Type *elementType = elementTypeOf(&more);
  if (!elementType || elementType != elementTypeOf(existing) || !holder->hasAppendingLinkage())
    return failure("the package's pieces of " + name + " cannot be joined");

  std::vector<llvm::Constant *> elements;
  for (llvm::GlobalVariable *list : {existing, &more})
    for (unsigned at = 0; at < list->getValueType()->getArrayNumElements(); ++at)
      elements.push_back(list->getInitializer()->getAggregateElement(at));
  auto *type = llvm::ArrayType::get(elementType, elements.size());
  auto *joined = new llvm::GlobalVariable(module, type, existing->isConstant(), llvm::GlobalValue::AppendingLinkage,
                                          llvm::ConstantArray::get(type, elements), "", existing,
                                          existing->getThreadLocalMode(), existing->getAddressSpace());
  joined->copyAttributesFrom(existing);
  joined->takeName(existing);
  for (llvm::GlobalVariable *list : {existing, &more}) {
    list->replaceAllUsesWith(llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(joined, list->getType()));
    list->eraseFromParent();
  }
  return llvm::Error::success();
}

/// Asks `keeps` about each entry in turn.
inline void filterEntries(llvm::NamedMDNode &list, llvm::function_ref<bool(llvm::MDNode *)> keeps) {
  llvm::SmallVector<llvm::MDNode *, 8> kept;
  for (llvm::MDNode *entry : list.operands())
    if (keeps(entry)) kept.push_back(entry);
  if (kept.size() == list.getNumOperands()) return;
  list.clearOperands();
  for (llvm::MDNode *entry : kept) list.addOperand(entry);
}

/// An entry such as those of `nvvm.annotations` goes only with the definition that it names.
inline void dropEntriesOfOthers(llvm::Module &section, llvm::ArrayRef<llvm::GlobalValue *> moved) {
  const llvm::SmallPtrSet<llvm::GlobalValue *, 16> isMoved(moved.begin(), moved.end());
  const auto goesAlong = [&](llvm::MDNode *entry) {
    for (const llvm::MDOperand &operand : entry->operands()) {
      auto *constant = llvm::mdconst::dyn_extract_or_null<llvm::Constant>(operand);
      auto *global = constant ? llvm::dyn_cast<llvm::GlobalValue>(constant->stripPointerCasts()) : nullptr;
      if (global && !global->isDeclaration()) return isMoved.contains(global);
    }
    return true;
  };
  for (llvm::NamedMDNode &list : llvm::make_early_inc_range(section.named_metadata())) {
    if (list.getNumOperands() == 0 || &list == section.getModuleFlagsMetadata()) continue;
    filterEntries(list, goesAlong);
    if (list.getNumOperands() == 0) list.eraseFromParent();
  }
}

/// Gives `to` the module flags of `from` in place of its own.
inline void copyFlags(const llvm::Module &from, llvm::Module &to) {
  const llvm::NamedMDNode *flags = from.getModuleFlagsMetadata();
  if (!flags) return;
  llvm::NamedMDNode *copy = to.getOrInsertModuleFlagsMetadata();
  copy->clearOperands();
  for (unsigned at = 0; at < flags->getNumOperands(); ++at) copy->addOperand(flags->getOperand(at));
}

/// Every section repeats entries such as the OpenCL version. This removes the repeats added since its construction.
class RepeatedEntries {
public:
  explicit RepeatedEntries(llvm::Module &module) : module(module) {
    for (const llvm::NamedMDNode &list : module.named_metadata()) ownCounts[list.getName()] = list.getNumOperands();
  }

  void remove() {
    for (llvm::NamedMDNode &list : module.named_metadata()) {
      llvm::SmallPtrSet<llvm::MDNode *, 8> seen;
      const unsigned own = ownCounts.lookup(list.getName());
      unsigned position = 0;
      filterEntries(list, [&](llvm::MDNode *entry) {
        const bool isOwn = position++ < own;
        return seen.insert(entry).second || isOwn;
      });
    }
  }

private:
  llvm::Module &module;
  llvm::StringMap<unsigned> ownCounts;
};

/// Notes the packages whose roots and module assembly a program has already, as `bifpack link` does.
constexpr const char *LinkNoteList = "bifpack.linked";

inline llvm::MDNode *linkNoteOf(llvm::Module &program, llvm::StringRef id) {
  return llvm::MDNode::get(program.getContext(), llvm::MDString::get(program.getContext(), id));
}

inline bool hasLinkNote(llvm::Module &program, llvm::StringRef id) {
  llvm::NamedMDNode *notes = program.getNamedMetadata(LinkNoteList);
  return notes && llvm::is_contained(notes->operands(), linkNoteOf(program, id));
}

inline void addLinkNote(llvm::Module &program, llvm::StringRef id) {
  program.getOrInsertNamedMetadata(LinkNoteList)->addOperand(linkNoteOf(program, id));
}

} // namespace bifpack::detail

#endif

// What a module holds as lists: appending globals and named metadata.
#ifndef BIFPACK_DETAIL_LISTS_HPP
#define BIFPACK_DETAIL_LISTS_HPP

#include "error.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace bifpack::detail {

/// Gives a piece of an appending global a struct's type. After each section LLVM's mover visits every constant array in
/// the context, so an array for each section would take quadratic time.
inline llvm::GlobalVariable &asStruct(llvm::GlobalVariable &piece) {
  auto *array = llvm::dyn_cast<llvm::ConstantArray>(piece.getInitializer());
  if (!array || !piece.use_empty()) return piece;
  llvm::SmallVector<llvm::Constant *, 8> elements;
  for (llvm::Value *element : array->operand_values()) elements.push_back(llvm::cast<llvm::Constant>(element));
  llvm::Constant *record = llvm::ConstantStruct::getAnon(elements);
  auto *copy = new llvm::GlobalVariable(*piece.getParent(), record->getType(), piece.isConstant(), piece.getLinkage(),
                                        record, "", &piece, piece.getThreadLocalMode(), piece.getAddressSpace());
  copy->copyAttributesFrom(&piece);
  piece.eraseFromParent();
  return *copy;
}

/// Makes the pieces one appending global. LLVM's own joining would drop each constructor whose key is defined in
/// another section, and would copy the whole list for each piece.
inline llvm::Error joinPieces(llvm::Module &module, llvm::StringRef name,
                              llvm::ArrayRef<llvm::GlobalVariable *> pieces) {
  const auto damaged = [&] { return failure("the package's pieces of " + name + " cannot be joined"); };
  llvm::GlobalVariable *first = pieces.front();
  if (llvm::is_contained(pieces, nullptr) || !first->getValueType()->isArrayTy() || module.getNamedValue(name))
    return damaged();
  llvm::Type *elementType = first->getValueType()->getArrayElementType();
  std::vector<llvm::Constant *> elements;
  for (llvm::GlobalVariable *piece : pieces) {
    if (!piece->hasInitializer()) return damaged();
    for (unsigned at = 0; llvm::Constant *element = piece->getInitializer()->getAggregateElement(at); ++at) {
      if (element->getType() != elementType) return damaged();
      elements.push_back(element);
    }
  }
  auto *type = llvm::ArrayType::get(elementType, elements.size());
  auto *joined = new llvm::GlobalVariable(module, type, first->isConstant(), llvm::GlobalValue::AppendingLinkage,
                                          llvm::ConstantArray::get(type, elements), name, first,
                                          first->getThreadLocalMode(), first->getAddressSpace());
  joined->copyAttributesFrom(first);
  joined->copyMetadata(first, 0);
  for (llvm::GlobalVariable *piece : pieces) {
    piece->replaceAllUsesWith(llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(joined, piece->getType()));
    piece->eraseFromParent();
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

/// The first, as in an entry of `nvvm.annotations`, or null.
inline llvm::GlobalValue *definitionNamedBy(const llvm::MDNode &entry) {
  for (const llvm::MDOperand &operand : entry.operands()) {
    auto *constant = llvm::mdconst::dyn_extract_or_null<llvm::Constant>(operand);
    auto *global = constant ? llvm::dyn_cast<llvm::GlobalValue>(constant->stripPointerCasts()) : nullptr;
    if (global && !global->isDeclaration()) return global;
  }
  return nullptr;
}

inline bool reachesDistinctNode(const llvm::MDNode &entry) {
  llvm::SmallSetVector<const llvm::MDNode *, 8> reached;
  reached.insert(&entry);
  for (size_t at = 0; at < reached.size(); ++at) {
    if (reached[at]->isDistinct()) return true;
    for (const llvm::MDOperand &operand : reached[at]->operands())
      if (const auto *node = llvm::dyn_cast_or_null<llvm::MDNode>(operand)) reached.insert(node);
  }
  return false;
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

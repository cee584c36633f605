// Reads what the stubs of `bifpack dropin` left in a program. src/passes/stubs.ts writes them, and shows one.
#ifndef BIFPACK_DETAIL_STUBS_HPP
#define BIFPACK_DETAIL_STUBS_HPP

#include "rules.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace bifpack::detail {

/// The file name of the package that this probe stands for. It is empty for any other function.
inline llvm::StringRef packageOfProbe(const llvm::Function &function) {
  llvm::StringRef name = function.getName();
  return function.isDeclaration() && name.consume_front(rules::names::ProbePrefix) ? name : "";
}

inline const llvm::Function *firstProbeIn(const llvm::Module &program) {
  for (const llvm::Function &function : program)
    if (!packageOfProbe(function).empty()) return &function;
  return nullptr;
}

/// Removes the stubs, and returns the constants that the driver chose. One that the program reads too becomes a
/// declaration, to which imports can bind.
inline llvm::StringMap<uint64_t> takeStubs(llvm::Module &program) {
  llvm::SetVector<llvm::GlobalValue *> held;
  for (llvm::GlobalVariable &anchor : llvm::make_early_inc_range(program.globals())) {
    if (anchor.hasName() || !anchor.hasAppendingLinkage()) continue;
    const auto *entry = llvm::dyn_cast_or_null<llvm::ConstantStruct>(anchor.getInitializer()->getAggregateElement(0u));
    const auto *probe = entry ? llvm::dyn_cast<llvm::Function>(entry->getOperand(0)) : nullptr;
    if (!probe || packageOfProbe(*probe).empty()) continue;
    for (llvm::Value *each : entry->operands())
      if (auto *global = llvm::dyn_cast<llvm::GlobalValue>(each->stripPointerCasts())) held.insert(global);
    anchor.eraseFromParent();
  }
  llvm::StringMap<uint64_t> values;
  for (llvm::GlobalValue *global : held) {
    auto *constant = global->hasInternalLinkage() ? llvm::dyn_cast<llvm::GlobalVariable>(global) : nullptr;
    const auto *value = constant ? llvm::dyn_cast<llvm::ConstantInt>(constant->getInitializer()) : nullptr;
    // A second link of the same stubs, as under -save-temps, gives the first one's constants a suffix.
    const bool isChosen = value && !global->getName().contains('.');
    if (isChosen) values[global->getName()] = value->getLimitedValue();
    global->removeDeadConstantUsers();
    if (global->use_empty() && (value || global->isDeclaration())) {
      global->eraseFromParent();
    } else if (isChosen) {
      constant->setInitializer(nullptr);
      constant->setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
  }
  return values;
}

} // namespace bifpack::detail

#endif

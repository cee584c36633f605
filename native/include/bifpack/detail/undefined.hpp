// The names that a program uses and does not define, and who uses them.
#ifndef BIFPACK_DETAIL_UNDEFINED_HPP
#define BIFPACK_DETAIL_UNDEFINED_HPP

#include "../options.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace bifpack::detail {

/// A declaration that nothing uses asks for nothing.
inline bool isUndefined(const llvm::GlobalValue &global) {
  return global.isDeclaration() && global.hasName() && (global.isConstantUsed() || global.isUsedByMetadata());
}

inline bool isIntrinsic(const llvm::GlobalValue &global) { return global.getName().take_front(5) == "llvm."; }

/// The globals whose bodies or initializers refer to `used`, sorted by name.
inline std::vector<llvm::GlobalValue *> usersOf(llvm::GlobalValue &used) {
  llvm::SetVector<llvm::Value *> reached;
  reached.insert(used.user_begin(), used.user_end());
  std::vector<llvm::GlobalValue *> users;
  for (size_t at = 0; at < reached.size(); ++at) {
    llvm::Value *user = reached[at];
    if (auto *global = llvm::dyn_cast<llvm::GlobalValue>(user)) {
      if (global->getParent() == used.getParent()) users.push_back(global);
    } else if (auto *instruction = llvm::dyn_cast<llvm::Instruction>(user)) {
      if (instruction->getParent()) reached.insert(instruction->getFunction());
    } else {
      reached.insert(user->user_begin(), user->user_end());
    }
  }
  llvm::sort(users, [](llvm::GlobalValue *a, llvm::GlobalValue *b) { return a->getName() < b->getName(); });
  return users;
}

/// Fills `undefined` and `neededBy`.
inline void reportUndefined(llvm::Module &program, ImportResult &result) {
  const llvm::DenseSet<llvm::GlobalValue *> imported(result.definitions.begin(), result.definitions.end());
  for (llvm::GlobalValue &global : program.global_values()) {
    if (!isUndefined(global) || isIntrinsic(global)) continue;
    Users &users = result.neededBy[global.getName().str()];
    for (llvm::GlobalValue *user : usersOf(global))
      (imported.contains(user) ? users.imported : users.own).push_back(user);
  }
  for (const auto &entry : result.neededBy) result.undefined.push_back(entry.first);
}

} // namespace bifpack::detail

#endif

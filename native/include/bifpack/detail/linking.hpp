// Links an excerpt into a program with LLVM's own linker, so that every rule is that of `llvm-link --only-needed`.
#ifndef BIFPACK_DETAIL_LINKING_HPP
#define BIFPACK_DETAIL_LINKING_HPP

#include "diagnostics.hpp"
#include "lists.hpp"
#include "section.hpp"
#include "selection.hpp"

#include <llvm/IR/ValueHandle.h>
#include <llvm/Linker/Linker.h>

namespace bifpack::detail {

/// The linker compares comdats of one name whether or not anything needs them, so it must be shown the package's.
/// Two of the kind `any` need no comparison: the program's stays.
inline llvm::Error needRivalComdats(const llvm::Module &program, Selection &selection) {
  std::vector<llvm::StringRef> names;
  for (const auto &entry : program.getComdatSymbolTable()) {
    const llvm::Comdat &own = entry.second;
    const auto [package, symbol] = selection.resolve(own.getName());
    if (package == None) continue;
    const int home = selection.indexOf(package).home(symbol);
    llvm::Expected<llvm::MemoryBufferRef> bytes = selection.packages[package].section(home);
    if (!bytes) return bytes.takeError();
    // A context of its own, so that the section's struct names are not taken in the program's.
    llvm::LLVMContext context;
    llvm::Expected<std::unique_ptr<llvm::Module>> section = llvm::getLazyBitcodeModule(*bytes, context);
    if (!section) return failureIn(selection.placeOf({package, home}), section.takeError());
    const auto rival = (*section)->getComdatSymbolTable().find(own.getName());
    if (rival == (*section)->getComdatSymbolTable().end()) continue;
    if (own.getSelectionKind() == llvm::Comdat::Any && rival->second.getSelectionKind() == llvm::Comdat::Any) continue;
    selection.contested.insert(&own);
    names.push_back(own.getName());
  }
  llvm::sort(names);
  for (llvm::StringRef name : names) selection.need(name);
  return llvm::Error::success();
}

/// The linker takes every appending global, and with it all that it refers to.
constexpr const char *RequiredList = "bifpack.required";

inline void listRequired(llvm::Module &excerpt, llvm::ArrayRef<std::string> names) {
  std::vector<llvm::Constant *> required;
  for (const std::string &name : names)
    if (llvm::GlobalValue *global = excerpt.getNamedValue(name); global && !global->hasLocalLinkage())
      required.push_back(global);
  if (required.empty()) return;
  llvm::Constant *entry = llvm::ConstantStruct::getAnon(required);
  auto *type = llvm::ArrayType::get(entry->getType(), 1);
  new llvm::GlobalVariable(excerpt, type, true, llvm::GlobalValue::AppendingLinkage,
                           llvm::ConstantArray::get(type, entry), RequiredList);
}

/// To the linker, a declaration that nothing uses would be a request too.
inline void eraseIdleDeclarations(llvm::Module &program, const llvm::Module &excerpt) {
  for (const llvm::GlobalValue &offered : excerpt.global_values()) {
    if (offered.isDeclaration() || offered.hasLocalLinkage() || offered.hasAppendingLinkage()) continue;
    llvm::GlobalValue *own = program.getNamedValue(offered.getName());
    if (!own || !own->isDeclaration() || own->isConstantUsed() || own->isUsedByMetadata()) continue;
    own->removeDeadConstantUsers();
    own->eraseFromParent();
  }
}

/// Returns the definitions that the program gained.
inline llvm::Expected<std::vector<llvm::GlobalValue *>>
linkExcerpt(llvm::Module &program, std::unique_ptr<llvm::Module> excerpt, llvm::ArrayRef<std::string> required) {
  copyFlags(*excerpt, program);
  if (llvm::NamedMDNode *flags = excerpt->getModuleFlagsMetadata()) flags->eraseFromParent();
  listRequired(*excerpt, required);
  eraseIdleDeclarations(program, *excerpt);
  // Handles, since the linker frees what it replaces, and an import may get that address.
  std::vector<llvm::WeakVH> before;
  for (llvm::GlobalValue &global : program.global_values())
    if (!global.isDeclaration()) before.emplace_back(&global);

  RepeatedEntries repeats(program);
  DiagnosticTrap errors(program.getContext(), llvm::DS_Error);
  const bool hasFailed = llvm::Linker::linkModules(program, std::move(excerpt), llvm::Linker::LinkOnlyNeeded);
  if (hasFailed || !errors.messages.empty()) return failure(llvm::join(errors.messages, "; "));
  repeats.remove();
  if (llvm::GlobalVariable *list = program.getNamedGlobal(RequiredList)) list->eraseFromParent();

  const llvm::DenseSet<const llvm::Value *> own(before.begin(), before.end());
  std::vector<llvm::GlobalValue *> gained;
  for (llvm::GlobalValue &global : program.global_values())
    if (!global.isDeclaration() && !global.hasAppendingLinkage() && !own.contains(&global)) gained.push_back(&global);
  return gained;
}

inline void internalize(llvm::GlobalValue &global) {
  if (global.hasLocalLinkage() || global.hasAvailableExternallyLinkage()) return;
  global.setDLLStorageClass(llvm::GlobalValue::DefaultStorageClass);
  global.setLinkage(llvm::GlobalValue::InternalLinkage);
  if (auto *object = llvm::dyn_cast<llvm::GlobalObject>(&global)) object->setComdat(nullptr);
}

} // namespace bifpack::detail

#endif

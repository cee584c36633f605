// Module assembly is one string up to LLVM 22, and since then a list of fragments, each with its own CPU and features.
#ifndef BIFPACK_DETAIL_ASSEMBLY_HPP
#define BIFPACK_DETAIL_ASSEMBLY_HPP

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>

namespace bifpack::detail {

inline void dropAssembly(llvm::Module &module) {
#if LLVM_VERSION_MAJOR >= 23
  module.removeModuleInlineAsm();
#else
  module.setModuleInlineAsm("");
#endif
}

inline void moveAssembly(llvm::Module &from, llvm::Module &to) {
#if LLVM_VERSION_MAJOR >= 23
  for (const llvm::Module::GlobalAsmFragment &fragment : from.getModuleInlineAsm()) to.appendModuleInlineAsm(fragment);
#else
  to.appendModuleInlineAsm(from.getModuleInlineAsm());
#endif
  dropAssembly(from);
}

} // namespace bifpack::detail

#endif

// What a program says of its target, the same way in every LLVM release.
#ifndef BIFPACK_DETAIL_TARGET_HPP
#define BIFPACK_DETAIL_TARGET_HPP

#include <llvm/IR/Module.h>

#if __has_include(<llvm/TargetParser/Triple.h>)
#include <llvm/TargetParser/Triple.h>
#else
#include <llvm/ADT/Triple.h>
#endif

namespace bifpack::detail {

inline llvm::Triple tripleOf(const llvm::Module &program) { return llvm::Triple(program.getTargetTriple()); }

inline bool hasTarget(const llvm::Module &program) {
  return !program.getDataLayoutStr().empty() || !tripleOf(program).str().empty();
}

/// Whether both state an architecture, and those differ in more than their width.
inline bool isForeign(llvm::StringRef triple, const llvm::Module &program) {
  const auto familyOf = [](llvm::StringRef whole) {
    llvm::StringRef architecture = whole.split('-').first;
    // LLVM 23 names the processor there, as in `amdgpu9.0a`.
    if (architecture.take_front(6) == "amdgpu") architecture = "amdgcn";
    if (!architecture.consume_back("32")) architecture.consume_back("64");
    return architecture.str();
  };
  const std::string own = tripleOf(program).str();
  return !triple.empty() && !own.empty() && familyOf(triple) != familyOf(own);
}

inline void setTriple(llvm::Module &module, llvm::StringRef triple) {
  // It is a string up to LLVM 20, and a Triple since.
  module.setTargetTriple(std::decay_t<decltype(module.getTargetTriple())>(triple));
}

/// The model's triple and layout, where it has them, win in silence.
inline void adoptTarget(llvm::Module &module, const llvm::Module &model) {
  if (!tripleOf(model).str().empty()) module.setTargetTriple(model.getTargetTriple());
  if (!model.getDataLayoutStr().empty()) module.setDataLayout(model.getDataLayout());
}

/// The width of a pointer in address space 0. Without a layout the triple decides.
inline unsigned pointerSizeOf(const llvm::Module &program) {
  // LLVM's reader gives this layout to some modules that have none.
  if (!program.getDataLayoutStr().empty() && program.getDataLayoutStr() != "G1")
    return program.getDataLayout().getPointerSizeInBits();
  const llvm::Triple triple = tripleOf(program);
  const auto namesAbi = [&](llvm::StringRef abi) { return triple.getEnvironmentName().take_back(abi.size()) == abi; };
  if (triple.isArch32Bit() || namesAbi("x32") || namesAbi("ilp32") || namesAbi("abin32")) return 32;
  return triple.isArch16Bit() ? 16 : 64;
}

} // namespace bifpack::detail

#endif

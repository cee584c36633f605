// The constants that ROCm's libraries read, and the values that clang's driver would give them.
#ifndef BIFPACK_DETAIL_ROCM_HPP
#define BIFPACK_DETAIL_ROCM_HPP

#include "compilation.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <optional>

namespace bifpack::detail::rocm {

constexpr llvm::StringLiteral Prefix = "__oclc_";
constexpr llvm::StringLiteral Isa = "__oclc_ISA_version", Wave64 = "__oclc_wavefrontsize64";

/// The libraries assume that such a constant is 0 or 1.
inline bool isBoolean(llvm::StringRef name) {
  return name == Wave64 || name == "__oclc_correctly_rounded_sqrt32" ||
         (name.take_front(Prefix.size()) == Prefix && name.take_back(4) == "_opt");
}

struct Value {
  /// Empty where the program does not tell, and clang has no default.
  std::optional<uint64_t> number;
  /// Whether the program does not tell, so that this is clang's default.
  bool isDefault = false;
};

/// 1000 x major + 100 x minor + stepping, of a processor or a target id such as gfx90a:xnack-.
inline std::optional<uint64_t> isaNumberOf(llvm::StringRef processor) {
  processor = processor.split(':').first;
  llvm::StringRef digits = llvm::StringSwitch<llvm::StringRef>(processor)
                               .Case("gfx9-generic", "gfx900")
                               .Case("gfx9-4-generic", "gfx942")
                               .Case("gfx10-1-generic", "gfx1010")
                               .Case("gfx10-3-generic", "gfx1030")
                               .Case("gfx11-generic", "gfx1103")
                               .Case("gfx12-generic", "gfx1200")
                               .Default(processor);
  uint64_t majorAndMinor, stepping;
  if (!digits.consume_front("gfx") || digits.size() < 3 || digits.size() > 4 ||
      digits.drop_back().getAsInteger(10, majorAndMinor) || digits.take_back().getAsInteger(16, stepping))
    return std::nullopt;
  return 100 * majorAndMinor + stepping;
}

inline Value abiVersionOf(const llvm::Module &program, const Compilation &compilation) {
  for (llvm::StringRef name : {"amdhsa_code_object_version", "amdgpu_code_object_version"})
    if (auto *flag = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(program.getModuleFlag(name)))
      return {flag->getZExtValue()};
  // Before 16, clang wrote no flag for its default.
  return {compilation.release < 18 ? 400 : compilation.release < 21 ? 500 : 600, compilation.release >= 16};
}

/// No attribute has stood for all of unsafe math since clang 16, so the instructions must tell.
inline bool hasUnsafeMath(const llvm::Module &program, const Compilation &compilation) {
  if (compilation["unsafe-fp-math"] == "true") return true;
  if (compilation["no-signed-zeros-fp-math"] != "true") return false;
  for (const llvm::Function &function : program)
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (llvm::isa<llvm::FPMathOperator>(instruction) && instruction.hasAllowReassoc() && instruction.hasApproxFunc())
        return true;
  return false;
}

/// Unless they must be correctly rounded, clang gives a float's division an error bound, and since 18 its `sqrt` too.
inline Value roundsSqrtCorrectly(const llvm::Module &program, const Compilation &compilation) {
  Value found{!compilation.isOpenCL, /*isDefault=*/true};
  for (const llvm::Function &function : program) {
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      if (!instruction.getType()->getScalarType()->isFloatTy()) continue;
      const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const bool isSqrt =
          call && compilation.release >= 18 && call->getCalledOperand()->getName().take_front(7) == "_Z4sqrt";
      if (!isSqrt && instruction.getOpcode() != llvm::Instruction::FDiv) continue;
      if (instruction.hasMetadata(llvm::LLVMContext::MD_fpmath)) return {0};
      found = {1};
    }
  }
  return found;
}

/// Takes the program before anything is imported. What is set wins, also where another constant follows from it.
inline llvm::StringMap<Value> constantsOf(const llvm::Module &program, const Compilation &compilation,
                                          const llvm::StringMap<uint64_t> &set) {
  const std::optional<uint64_t> isa = set.count(Isa) ? set.lookup(Isa) : isaNumberOf(compilation["target-cpu"]);
  std::optional<uint64_t> wave64;
  if (set.count(Wave64))
    wave64 = set.lookup(Wave64) != 0;
  else if (compilation.hasFeature("+wavefrontsize64") || compilation.hasFeature("+wavefrontsize32"))
    wave64 = compilation.hasFeature("+wavefrontsize64");
  else if (isa)
    wave64 = *isa < 10000;
  const bool isUnsafe = hasUnsafeMath(program, compilation);
  const bool isFinite = compilation["no-nans-fp-math"] == "true" && compilation["no-infs-fp-math"] == "true";
  // Before 22, the driver heeded only the -cl- options for OpenCL. Those, unlike -ffast-math, also enable `mad`.
  const bool heeds =
      !compilation.isOpenCL || compilation.release >= 22 || !isUnsafe || compilation["less-precise-fpmad"] == "true";
  return {
      {Isa, {isa}},
      {Wave64, {wave64}},
      {"__oclc_wavefrontsize_log2", {wave64 ? std::optional(5 + *wave64) : std::nullopt}},
      {"__oclc_ABI_version", abiVersionOf(program, compilation)},
      {"__oclc_unsafe_math_opt", {heeds && isUnsafe}},
      {"__oclc_finite_only_opt", {heeds && isFinite}},
      {"__oclc_daz_opt", {compilation.denormalMode(/*ofFloats=*/true) == "preserve-sign,preserve-sign"}},
      {"__oclc_correctly_rounded_sqrt32", roundsSqrtCorrectly(program, compilation)},
  };
}

} // namespace bifpack::detail::rocm

#endif

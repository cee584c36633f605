// What a program shows of the options from which clang's driver picks a library's constants. Several command lines give
// the same program and other constants, and then the more accurate value is taken. implied-options.ts does the same.
#ifndef BIFPACK_DETAIL_IMPLIED_OPTIONS_HPP
#define BIFPACK_DETAIL_IMPLIED_OPTIONS_HPP

#include "compilation.hpp"
#include "target.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <optional>

namespace bifpack::detail {

/// 1000 x major + 100 x minor + stepping, of a processor or a target id such as gfx90a:xnack-.
inline std::optional<int64_t> processorNumberOf(llvm::StringRef target) {
  llvm::StringRef digits = target.split(':').first;
  for (const rules::GenericTarget &generic : rules::GenericTargets)
    if (digits == generic.name) digits = generic.processor;
  unsigned majorAndMinor, stepping;
  if (!digits.consume_front("gfx") || digits.size() < 3 || digits.size() > 4 ||
      digits.drop_back().getAsInteger(10, majorAndMinor) || digits.take_back().getAsInteger(16, stepping))
    return std::nullopt;
  return 100 * majorAndMinor + stepping;
}

struct Implied {
  /// Empty where the program does not tell, and there is nothing to fall back on.
  std::optional<int64_t> value;
  /// What the value is, if the program does not settle it.
  const char *fallback = nullptr;
};

/// Reads the program before anything is imported.
struct OptionReader {
  const llvm::Module &program;
  const Compilation &compilation;
  /// What is set wins, also where another option follows from it.
  std::map<rules::Option, int64_t> set;

  Implied read(rules::Option option) const {
    if (set.count(option)) return {set.at(option)};
    switch (option) {
    case rules::Option::Processor:
      return {processorNumberOf(processor())};
    case rules::Option::CodeObjectVersion:
      return codeObjectVersion();
    case rules::Option::WideWaves:
      return hasWideWaves();
    case rules::Option::WaveSizeLog2:
      if (const Implied wide = read(rules::Option::WideWaves); wide.value) return {5 + *wide.value};
      return {};
    case rules::Option::FiniteMath:
      return relaxation(hasFiniteMath());
    case rules::Option::UnsafeMath:
      return relaxation(hasUnsafeMath());
    case rules::Option::FlushedDenormals:
      return flushesDenormals();
    case rules::Option::ExactSqrt:
      return hasExactSqrt();
    case rules::Option::None:
      break;
    }
    return {};
  }

private:
  static Implied accurate(bool value) { return {value, "the more accurate value"}; }

  /// A triple can name it too: amdgpu9.0a is gfx90a, and amdgpu9.4 is gfx9-4-generic.
  std::string processor() const {
    const llvm::Triple triple = tripleOf(program);
    llvm::StringRef version = triple.getArchName();
    if (!compilation["target-cpu"].empty() || !version.consume_front("amdgpu")) return compilation["target-cpu"].str();
    const auto [major, minor] = version.split('.');
    if (minor.size() > 1) return ("gfx" + major + minor).str();
    return ("gfx" + major + (minor.empty() ? "" : "-") + minor + "-generic").str();
  }

  Implied codeObjectVersion() const {
    for (llvm::StringRef name : rules::CodeObjectFlags)
      if (auto *flag = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(program.getModuleFlag(name)))
        return {flag->getZExtValue()};
    const auto holds = [&](const rules::CodeObjectDefault &each) { return compilation.release >= each.release; };
    return {llvm::find_if(rules::CodeObjectDefaults, holds)->version,
            compilation.release >= rules::since::CodeObjectFlag ? "clang's default" : nullptr};
  }

  Implied hasWideWaves() const {
    if (compilation.hasFeature("+wavefrontsize64") || compilation.hasFeature("+wavefrontsize32"))
      return {compilation.hasFeature("+wavefrontsize64")};
    if (const Implied number = read(rules::Option::Processor); number.value)
      return {*number.value < rules::FirstNarrowWaves};
    return {};
  }

  /// No attribute has stood for all of unsafe math since clang 16, so the instructions must tell.
  bool hasUnsafeMath() const {
    if (compilation.isOn("unsafe-fp-math")) return true;
    if (!compilation.isOn("no-signed-zeros-fp-math")) return false;
    for (const llvm::Function &function : program)
      for (const llvm::Instruction &each : llvm::instructions(function))
        if (llvm::isa<llvm::FPMathOperator>(each) && each.hasAllowReassoc() && each.hasApproxFunc()) return true;
    return false;
  }

  /// Since clang 23, only the parameters and results show it.
  bool hasFiniteMath() const {
    if (compilation.isOn("no-nans-fp-math") && compilation.isOn("no-infs-fp-math")) return true;
    for (const llvm::Function &function : program)
      for (llvm::AttributeSet attributes : function.getAttributes())
        if (const llvm::Attribute excluded = attributeIn(attributes, "nofpclass"); excluded.isIntAttribute())
          if (excluded.getValueAsInt() == rules::NotFinite) return true;
    return false;
  }

  /// Of the options that make math unsafe, only OpenCL's own also enable `mad`, and every driver heeds those.
  Implied relaxation(bool isShown) const {
    if (!isShown) return {false};
    if (!compilation.isOpenCL || !hasUnsafeMath()) return accurate(false);
    if (compilation.isOn("less-precise-fpmad")) return {true};
    return compilation.release < rules::since::OpenClHeedsFastMath ? Implied{false} : accurate(false);
  }

  /// The options that the driver heeds flush floats alone. -fdenormal-fp-math flushes every type, and hides them.
  Implied flushesDenormals() const {
    constexpr const char *Flushing = "preserve-sign,preserve-sign";
    if (compilation.denormals.floatMode() != Flushing) return {false};
    return Denormals::resolve(compilation.denormals.general) == Flushing ? accurate(false) : Implied{true};
  }

  /// Unless they must be correctly rounded, clang gives a float's division and square root an error bound.
  Implied hasExactSqrt() const {
    Implied found = accurate(true);
    for (const llvm::Function &function : program) {
      for (const llvm::Instruction &instruction : llvm::instructions(function)) {
        if (!instruction.getType()->getScalarType()->isFloatTy()) continue;
        const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        llvm::StringRef callee = call ? call->getCalledOperand()->getName() : "";
        const bool isSqrt = callee.consume_front("_Z4sqrt") || callee.consume_front("llvm.sqrt.");
        if (!isSqrt && instruction.getOpcode() != llvm::Instruction::FDiv) continue;
        if (instruction.hasMetadata(llvm::LLVMContext::MD_fpmath)) return {false};
        if (!isSqrt || compilation.release >= rules::since::BoundedSqrt) found = {true};
      }
    }
    return found;
  }
};

} // namespace bifpack::detail

#endif

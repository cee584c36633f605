// A function's denormal modes, which are two strings up to LLVM 22 and one number since.
#ifndef BIFPACK_DETAIL_DENORMALS_HPP
#define BIFPACK_DETAIL_DENORMALS_HPP

#include "rules.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Function.h>

namespace bifpack::detail {

/// By name, since not every release has every kind.
inline llvm::Attribute attributeIn(llvm::AttributeSet attributes, llvm::StringRef name) {
  const llvm::Attribute::AttrKind kind = llvm::Attribute::getAttrKindFromName(name);
  return kind == llvm::Attribute::None ? attributes.getAttribute(name) : attributes.getAttribute(kind);
}

struct Denormals {
  /// Each is "output,input", or one word for both, or empty.
  std::string general, floats;

  static Denormals of(llvm::AttributeSet attributes) {
    const llvm::Attribute environment = attributeIn(attributes, rules::names::DenormalEnvironment);
    if (!environment.isIntAttribute())
      return {attributes.getAttribute(rules::names::Denormals).getValueAsString().str(),
              attributes.getAttribute(rules::names::FloatDenormals).getValueAsString().str()};
    const auto wordAt = [&](int shift) { return rules::DenormalModes[environment.getValueAsInt() >> shift & 3].str(); };
    return {wordAt(0) + "," + wordAt(2), wordAt(4) + "," + wordAt(6)};
  }

  /// Spells a mode in full, with the caller's in the place of each `dynamic`.
  static std::string resolve(llvm::StringRef mode, llvm::StringRef callers = "dynamic,dynamic") {
    auto [output, input] = mode.split(',');
    if (output.empty()) output = "ieee";
    if (input.empty()) input = output;
    const auto [callersOutput, callersInput] = callers.split(',');
    return ((output == "dynamic" ? callersOutput : output) + "," + (input == "dynamic" ? callersInput : input)).str();
  }

  std::string floatMode() const { return resolve(floats.empty() ? general : floats); }

  /// The modes that this release of clang leaves on a builtin that has these.
  Denormals mergedWith(const Denormals &given, unsigned release) const {
    if (release < rules::since::MergedModes)
      return {given.general.empty() ? general : given.general, given.floats.empty() ? floats : given.floats};
    const std::string missing = release < rules::since::DenormalEnvironment ? "dynamic" : general;
    Denormals merged{resolve(general, resolve(given.general)),
                     resolve(floats.empty() ? missing : floats, given.floatMode())};
    if (merged.general == DefaultMode) merged.general.clear();
    if (merged.general.empty() && merged.floats == DefaultMode) merged.floats.clear();
    return merged;
  }

  void giveTo(llvm::Function &function) const {
    function.removeFnAttr(rules::names::Denormals);
    function.removeFnAttr(rules::names::FloatDenormals);
    const llvm::Attribute::AttrKind kind = llvm::Attribute::getAttrKindFromName(rules::names::DenormalEnvironment);
    if (kind != llvm::Attribute::None) {
      function.removeFnAttr(kind);
      if (environment()) function.addFnAttr(llvm::Attribute::get(function.getContext(), kind, environment()));
      return;
    }
    if (!general.empty()) function.addFnAttr(rules::names::Denormals, general);
    if (!floats.empty()) function.addFnAttr(rules::names::FloatDenormals, floats);
  }

private:
  static constexpr const char *DefaultMode = "ieee,ieee";

  uint64_t environment() const {
    const std::string words = resolve(general) + "," + floatMode();
    uint64_t bits = 0, shift = 0;
    for (llvm::StringRef word : llvm::split(words, ',')) {
      bits |= uint64_t((llvm::find(rules::DenormalModes, word) - rules::DenormalModes) & 3) << shift;
      shift += 2;
    }
    return bits;
  }
};

} // namespace bifpack::detail

#endif

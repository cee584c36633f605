// The options that a program was compiled with, read back from its functions, and given to imports as clang's
// -mlink-builtin-bitcode gives them. src/passes/compilation.ts does the same for `link`.
#ifndef BIFPACK_DETAIL_COMPILATION_HPP
#define BIFPACK_DETAIL_COMPILATION_HPP

#include "denormals.hpp"
#include "stubs.hpp"

#include <llvm/Config/llvm-config.h>

#include <map>

namespace bifpack::detail {

class Compilation {
public:
  /// clang's major version.
  unsigned release = LLVM_VERSION_MAJOR;
  bool isOpenCL;
  Denormals denormals;

  explicit Compilation(const llvm::Module &program) : isOpenCL(program.getNamedMetadata("opencl.ocl.version")) {
    readRelease(program);
    // What clang gave to a stub's probe leaves nothing to guess.
    const llvm::Function *probe = firstProbeIn(program);
    given = probe ? probe->getAttributes().getFnAttrs() : sharedIn(program);
    denormals = Denormals::of(given);
    // These releases know no such mode, so it is the probe's own.
    if (release < rules::since::MergedModes && llvm::StringRef(denormals.general).contains("dynamic"))
      denormals.general.clear();
  }

  /// A string attribute's value, or an empty one.
  llvm::StringRef operator[](llvm::StringRef name) const { return given.getAttribute(name).getValueAsString(); }

  bool isOn(llvm::StringRef name) const { return (*this)[name] == "true"; }

  bool hasFeature(llvm::StringRef feature) const {
    return llvm::is_contained(llvm::split((*this)[rules::names::Features], ','), feature);
  }

  void giveTo(llvm::Function &function) const {
    if (function.isIntrinsic()) return;
    const Denormals own = Denormals::of(function.getAttributes().getFnAttrs());
    for (llvm::Attribute attribute : given) {
      const llvm::StringRef name = attribute.isStringAttribute()
                                       ? attribute.getKindAsString()
                                       : llvm::Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
      if (llvm::is_contained(rules::SizeKinds, name) && function.hasOptNone()) continue;
      if (llvm::is_contained(rules::ProcessorStrings, name) && release < rules::since::MergedModes) continue;
      if (name != rules::names::Features) function.addFnAttr(attribute);
    }
    own.mergedWith(denormals, release).giveTo(function);
    if (release >= rules::since::MergedFeatures) mergeFeatures(function);
  }

private:
  llvm::AttributeSet given;

  void readRelease(const llvm::Module &program) {
    const llvm::NamedMDNode *idents = program.getNamedMetadata("llvm.ident");
    if (!idents || idents->getNumOperands() == 0 || idents->getOperand(0)->getNumOperands() == 0) return;
    if (const auto *ident = llvm::dyn_cast_or_null<llvm::MDString>(idents->getOperand(0)->getOperand(0).get()))
      ident->getString().split("clang version ").second.split('.').first.getAsInteger(10, release);
  }

  /// clang's declarations show its options best: no pragma or optimisation has changed them.
  static std::vector<llvm::AttributeSet> modelsIn(const llvm::Module &program) {
    std::vector<llvm::AttributeSet> declarations, definitions;
    for (const llvm::Function &function : program) {
      if (!function.isDeclaration())
        definitions.push_back(function.getAttributes().getFnAttrs());
      else if (function.hasFnAttribute(rules::names::MarkOfClang))
        declarations.push_back(function.getAttributes().getFnAttrs());
    }
    return declarations.empty() ? definitions : declarations;
  }

  /// The attributes that clang would have given a builtin, as far as the program's own functions show them.
  llvm::AttributeSet sharedIn(const llvm::Module &program) const {
    const std::vector<llvm::AttributeSet> models = modelsIn(program);
    llvm::AttrBuilder shared(program.getContext());
    const auto take = [&](llvm::ArrayRef<llvm::StringLiteral> names, bool needsAll) {
      for (llvm::StringRef name : names) {
        const auto first = llvm::find_if(models, [&](auto model) { return attributeIn(model, name).isValid(); });
        if (first == models.end()) continue;
        const llvm::Attribute attribute = attributeIn(*first, name);
        if (!needsAll || llvm::all_of(models, [&](auto model) { return attributeIn(model, name) == attribute; }))
          shared.addAttribute(attribute);
      }
    };
    take(rules::InheritedKinds, true);
    take(rules::InheritedStrings, true);
    take({rules::names::Denormals, rules::names::FloatDenormals, rules::names::DenormalEnvironment}, true);
    take(rules::ProcessorStrings, false);
    take({rules::names::Features}, false);
    // Only GPU languages cannot throw at all.
    if (!shared.contains(llvm::Attribute::Convergent) || (isOpenCL && release < rules::since::OpenClCannotThrow))
      shared.removeAttribute(llvm::Attribute::NoUnwind);
    return llvm::AttributeSet::get(program.getContext(), shared);
  }

  /// Where both name a feature, the function's own word stands.
  void mergeFeatures(llvm::Function &function) const {
    std::map<llvm::StringRef, llvm::StringRef> byName;
    for (llvm::StringRef list :
         {function.getFnAttribute(rules::names::Features).getValueAsString(), (*this)[rules::names::Features]})
      for (llvm::StringRef feature : llvm::split(list, ','))
        if (!feature.empty()) byName.emplace(feature.drop_front(), feature);
    std::vector<llvm::StringRef> features;
    for (const auto &[name, feature] : byName) features.push_back(feature);
    llvm::sort(features);
    if (!features.empty()) function.addFnAttr(rules::names::Features, llvm::join(features, ","));
  }
};

} // namespace bifpack::detail

#endif

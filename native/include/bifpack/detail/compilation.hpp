// The options that a program was compiled with, read back from its functions, and given to imports as clang's
// -mlink-builtin-bitcode gives them. docs/builtins.md states the rules, which the core follows too.
#ifndef BIFPACK_DETAIL_COMPILATION_HPP
#define BIFPACK_DETAIL_COMPILATION_HPP

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>

#include <map>

namespace bifpack::detail {

// clang-format off
constexpr llvm::Attribute::AttrKind InheritedKinds[] = {
    llvm::Attribute::Convergent, llvm::Attribute::MinSize, llvm::Attribute::NoImplicitFloat, llvm::Attribute::NoRedZone,
    llvm::Attribute::NoUnwind, llvm::Attribute::NullPointerIsValid, llvm::Attribute::OptimizeForSize,
    llvm::Attribute::SpeculativeLoadHardening};
constexpr const char *InheritedStrings[] = {
    "approx-func-fp-math", "backchain", "denormal-fp-math", "denormal-fp-math-f32", "frame-pointer",
    "indirect-tls-seg-refs", "less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math",
    "no-trapping-math", "prefer-vector-width", "reciprocal-estimates", "save-reg-params", "split-stack",
    "stack-protector-buffer-size", "stackrealign", "unsafe-fp-math", "use-soft-float", "zero-call-used-regs"};
constexpr const char *TargetStrings[] = {"target-cpu", "target-features", "tune-cpu"};
// clang-format on

class Compilation {
public:
  /// clang's major version.
  unsigned release = LLVM_VERSION_MAJOR;
  bool isOpenCL;

  explicit Compilation(const llvm::Module &program) : isOpenCL(program.getNamedMetadata("opencl.ocl.version")) {
    readRelease(program);
    const std::vector<const llvm::Function *> models = modelsIn(program);
    if (models.empty()) return;
    const auto keepIfShared = [&](llvm::Attribute attribute, auto key) {
      const auto has = [&](const llvm::Function *model) { return model->getFnAttribute(key) == attribute; };
      if (attribute.isValid() && llvm::all_of(models, has)) shared.push_back(attribute);
    };
    for (llvm::Attribute::AttrKind kind : InheritedKinds) keepIfShared(models.front()->getFnAttribute(kind), kind);
    for (llvm::StringRef name : InheritedStrings) keepIfShared(models.front()->getFnAttribute(name), name);
    // Only GPU languages cannot throw at all, and clang has counted OpenCL among those since 16.
    mayThrow = !models.front()->isConvergent() || (isOpenCL && release < 16);
    for (llvm::Attribute attribute : shared)
      if (attribute.isStringAttribute()) strings[attribute.getKindAsString()] = attribute.getValueAsString();
    for (llvm::StringRef name : TargetStrings)
      for (const llvm::Function *model : models)
        if (model->hasFnAttribute(name)) strings.emplace(name, model->getFnAttribute(name).getValueAsString());
  }

  /// A string attribute's value, or an empty one.
  llvm::StringRef operator[](llvm::StringRef name) const {
    const auto found = strings.find(name);
    return found == strings.end() ? "" : found->second;
  }

  bool hasFeature(llvm::StringRef feature) const {
    return llvm::is_contained(llvm::split((*this)["target-features"], ','), feature);
  }

  /// As "output,input".
  std::string denormalMode(bool ofFloats) const {
    const llvm::StringRef narrow = ofFloats ? (*this)[NarrowDenormals] : "";
    return resolveMode(narrow.empty() ? (*this)[Denormals] : narrow, "dynamic,dynamic");
  }

  void giveTo(llvm::Function &function) const {
    if (function.isIntrinsic()) return;
    const bool merges = release >= 17;
    for (llvm::Attribute attribute : shared) {
      const bool isSize =
          attribute.hasAttribute(llvm::Attribute::OptimizeForSize) || attribute.hasAttribute(llvm::Attribute::MinSize);
      const bool isMode = attribute.hasAttribute(Denormals) || attribute.hasAttribute(NarrowDenormals);
      if ((isSize && function.hasOptNone()) || (isMode && merges)) continue;
      if (!mayThrow || !attribute.hasAttribute(llvm::Attribute::NoUnwind)) function.addFnAttr(attribute);
    }
    if (!merges) return;
    for (llvm::StringRef name : {"target-cpu", "tune-cpu"})
      if (!(*this)[name].empty()) function.addFnAttr(name, (*this)[name]);
    mergeDenormalModes(function);
    if (release >= 18) mergeFeatures(function);
  }

private:
  static constexpr const char *Denormals = "denormal-fp-math", *NarrowDenormals = "denormal-fp-math-f32";
  static constexpr const char *DefaultMode = "ieee,ieee";

  std::vector<llvm::Attribute> shared;
  std::map<llvm::StringRef, llvm::StringRef> strings;
  bool mayThrow = true;

  void readRelease(const llvm::Module &program) {
    const llvm::NamedMDNode *idents = program.getNamedMetadata("llvm.ident");
    if (!idents || idents->getNumOperands() == 0 || idents->getOperand(0)->getNumOperands() == 0) return;
    if (const auto *ident = llvm::dyn_cast_or_null<llvm::MDString>(idents->getOperand(0)->getOperand(0).get()))
      ident->getString().split("clang version ").second.split('.').first.getAsInteger(10, release);
  }

  /// clang's declarations show its options best: no pragma or optimisation has changed them.
  static std::vector<const llvm::Function *> modelsIn(const llvm::Module &program) {
    std::vector<const llvm::Function *> declarations, definitions;
    for (const llvm::Function &function : program) {
      if (!function.isDeclaration())
        definitions.push_back(&function);
      else if (function.hasFnAttribute("stack-protector-buffer-size"))
        declarations.push_back(&function);
    }
    return declarations.empty() ? definitions : declarations;
  }

  /// Spells a mode in full, with the caller's in the place of each `dynamic`.
  static std::string resolveMode(llvm::StringRef mode, llvm::StringRef callers) {
    auto [output, input] = mode.split(',');
    if (output.empty()) output = "ieee";
    if (input.empty()) input = output;
    const auto [callersOutput, callersInput] = callers.split(',');
    return ((output == "dynamic" ? callersOutput : output) + "," + (input == "dynamic" ? callersInput : input)).str();
  }

  void mergeDenormalModes(llvm::Function &function) const {
    const std::string mode = resolveMode(function.getFnAttribute(Denormals).getValueAsString(), denormalMode(false));
    const llvm::Attribute own = function.getFnAttribute(NarrowDenormals);
    const std::string narrow = resolveMode(own.isValid() ? own.getValueAsString() : "dynamic", denormalMode(true));
    function.removeFnAttr(Denormals);
    function.removeFnAttr(NarrowDenormals);
    if (mode != DefaultMode) function.addFnAttr(Denormals, mode);
    if (mode != DefaultMode || narrow != DefaultMode) function.addFnAttr(NarrowDenormals, narrow);
  }

  /// Where both name a feature, the function's own word stands.
  void mergeFeatures(llvm::Function &function) const {
    std::map<llvm::StringRef, llvm::StringRef> byName;
    for (llvm::StringRef list :
         {function.getFnAttribute("target-features").getValueAsString(), (*this)["target-features"]})
      for (llvm::StringRef feature : llvm::split(list, ','))
        if (!feature.empty()) byName.emplace(feature.drop_front(), feature);
    std::vector<llvm::StringRef> features;
    for (const auto &[name, feature] : byName) features.push_back(feature);
    llvm::sort(features);
    if (!features.empty()) function.addFnAttr("target-features", llvm::join(features, ","));
  }
};

} // namespace bifpack::detail

#endif

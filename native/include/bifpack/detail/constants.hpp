// Gives a library's control constants their values: those that are set, and for builtins those that the program
// implies.
#ifndef BIFPACK_DETAIL_CONSTANTS_HPP
#define BIFPACK_DETAIL_CONSTANTS_HPP

#include "../package.hpp"
#include "rocm.hpp"

namespace bifpack::detail {

class Constants {
public:
  std::vector<std::string> notes;

  /// Takes NAME=VALUE. The name must be one of ROCm's, or known to the program or a package.
  llvm::Error set(llvm::StringRef setting, const llvm::Module &program, llvm::ArrayRef<Package> packages, View view) {
    if (!setting.contains('=')) return failure("a setting is \"" + setting + "\"; it must be NAME=VALUE");
    const llvm::StringRef name = setting.split('=').first.trim();
    const std::string text = setting.split('=').second.trim().lower();
    const auto mentions = [&](const Package &package) { return package.index().find(name, view) != None; };
    if (!program.getNamedValue(name) && llvm::none_of(packages, mentions) &&
        !rocm::constantsOf(program, Compilation(program), {}).count(name))
      return failure("there is no constant \"" + name + "\" to set");
    std::optional<uint64_t> value = name == rocm::Isa ? rocm::isaNumberOf(text) : std::nullopt;
    if (text == "true" || text == "false") value = text == "true";
    if (int64_t number; !llvm::StringRef(text).getAsInteger(text.rfind("0x", 0) == 0 ? 0 : 10, number)) value = number;
    if (!value) return failure(name + " is \"" + text + "\"; it must be a whole number, true or false");
    if (rocm::isBoolean(name) && *value > 1)
      return failure(name + " is \"" + text + "\"; it must be true, false, 1 or 0");
    chosen[name] = *value;
    return llvm::Error::success();
  }

  void derive(const llvm::Module &program, const Compilation &compilation) {
    derived = rocm::constantsOf(program, compilation, chosen);
  }

  /// A definition of the program's own changes only if it is set. A declaration that gets a value joins `imported`.
  llvm::Error define(llvm::Module &program, std::vector<llvm::GlobalValue *> &imported) {
    for (llvm::GlobalVariable &variable : program.globals()) {
      const llvm::StringRef name = variable.getName();
      if (variable.hasLocalLinkage()) continue;
      rocm::Value value;
      if (chosen.count(name))
        value.number = chosen.lookup(name);
      else if (derived.empty() || name.take_front(rocm::Prefix.size()) != rocm::Prefix)
        continue;
      else if (variable.isDeclaration() ? variable.use_empty()
                                        : !derived.count(name) || !llvm::is_contained(imported, &variable))
        continue;
      else
        value = derived.lookup(name);
      // Those of ROCm's that can lack a value all follow from the processor.
      const char *remedy = derived.count(name) ? "compile it with -mcpu, or set __oclc_ISA_version" : "set it";
      if (!value.number) return failure("the program does not tell the value of " + name + "; " + remedy);
      if (value.isDefault)
        notes.push_back(("the program does not tell the value of " + name + ", so it is clang's default, " +
                         llvm::Twine(*value.number))
                            .str());
      if (variable.isDeclaration()) imported.push_back(&variable);
      if (llvm::Error error = initialize(variable, *value.number)) return error;
    }
    return llvm::Error::success();
  }

private:
  llvm::StringMap<uint64_t> chosen;
  llvm::StringMap<rocm::Value> derived;

  static llvm::Error initialize(llvm::GlobalVariable &variable, uint64_t number) {
    auto *type = llvm::dyn_cast<llvm::IntegerType>(variable.getValueType());
    const bool isNegative = int64_t(number) < 0;
    if (!type || !(isNegative ? llvm::isIntN(type->getBitWidth(), number) : llvm::isUIntN(type->getBitWidth(), number)))
      return failure("the type of " + variable.getName() + " cannot hold " + llvm::Twine(int64_t(number)));
    variable.setInitializer(llvm::ConstantInt::get(type, number, isNegative));
    // No definition can have this linkage.
    if (variable.hasExternalWeakLinkage()) variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    return llvm::Error::success();
  }
};

} // namespace bifpack::detail

#endif

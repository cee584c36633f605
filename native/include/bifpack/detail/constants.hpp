// Gives a library's constants their values: those that are set, and for builtins those that clang's driver chose or
// that the program implies.
#ifndef BIFPACK_DETAIL_CONSTANTS_HPP
#define BIFPACK_DETAIL_CONSTANTS_HPP

#include "../package.hpp"
#include "flag-values.hpp"

namespace bifpack::detail {

class Constants {
public:
  std::vector<std::string> notes;

  /// Takes NAME=VALUE, for a listed flag or for a constant that the program or a package has.
  llvm::Error set(llvm::StringRef setting, const llvm::Module &program, llvm::ArrayRef<Package> packages, View view) {
    if (!setting.contains('=')) return failure("a setting is \"" + setting + "\"; it must be NAME=VALUE");
    const llvm::StringRef name = setting.split('=').first.trim();
    const auto hasVariable = [&](const Package &package) {
      const int symbol = package.index().find(name, view);
      return symbol != None && package.index().kind(symbol) == Kind::Variable;
    };
    const rules::Flag *flag = flagCalled(name);
    if (!flag && !program.getGlobalVariable(name) && llvm::none_of(packages, hasVariable)) return noFlag(name);
    const FlagValue value(name, setting.split('=').second);
    chosen.insert_or_assign(flag ? flag->name : name, value);
    return value.check(flag);
  }

  /// Takes the program before anything is imported, and removes its stubs.
  void derive(llvm::Module &program, const Compilation &compilation) {
    if (firstProbeIn(program)) {
      for (const auto &each : takeStubs(program))
        probed.try_emplace(each.first(), each.first(), llvm::utostr(each.second));
      return;
    }
    OptionReader reader{program, compilation, {}};
    for (const rules::Flag &flag : rules::Flags)
      if (const auto found = chosen.find(flag.name); found != chosen.end() && flag.follows != rules::Option::None)
        reader.set[flag.follows] = *found->second.numberFor(flag.kind);
    for (const rules::Flag &flag : rules::Flags)
      if (flag.follows != rules::Option::None) implied[flag.follows] = reader.read(flag.follows);
  }

  /// A definition of the program's own changes only if it is set. A declaration that gets a value joins `imported`.
  llvm::Error define(llvm::Module &program, std::vector<llvm::GlobalValue *> &imported) {
    if (chosen.empty() && probed.empty() && implied.empty()) return llvm::Error::success();
    for (llvm::GlobalVariable &variable : program.globals()) {
      if (variable.hasLocalLinkage()) continue;
      llvm::Constant *value = nullptr;
      if (llvm::Error error = valueFor(variable, imported).moveInto(value)) return error;
      if (!value) continue;
      if (variable.isDeclaration()) imported.push_back(&variable);
      variable.setInitializer(value);
      // No definition can have this linkage.
      if (variable.hasExternalWeakLinkage()) variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    return llvm::Error::success();
  }

private:
  /// What is set, by flag; and what the driver chose, by global.
  llvm::StringMap<FlagValue> chosen, probed;
  std::map<rules::Option, Implied> implied;

  static llvm::Error noFlag(llvm::StringRef name) { return failure("there is no flag \"" + name + "\" to set"); }

  /// Null for a variable that stays as it is.
  llvm::Expected<llvm::Constant *> valueFor(const llvm::GlobalVariable &variable,
                                            llvm::ArrayRef<llvm::GlobalValue *> imported) {
    const llvm::StringRef name = variable.getName();
    const rules::Flag *flag = flagOfGlobal(name);
    const rules::Vendor *vendor = vendorOf(name);
    if (const auto found = chosen.find(flag ? flag->name : name); found != chosen.end()) {
      if (!flag && !vendor && !variable.isConstant()) return noFlag(name);
      return found->second.constantFor(variable, flag);
    }
    if (const auto found = probed.find(name); found != probed.end())
      return found->second.constantFor(variable, nullptr);
    if (implied.empty() || !vendor || !vendor->followsCompilation) return nullptr;
    const bool follows = flag && flag->follows != rules::Option::None;
    if (variable.isDeclaration() ? variable.use_empty() : !follows || !llvm::is_contained(imported, &variable))
      return nullptr;
    const std::string lack = "the program does not tell the value of " + name.str();
    if (!follows) return failure(lack + "; set it");
    const auto [value, fallback] = implied.at(flag->follows);
    // The options that can lack a value all follow from the processor.
    const auto isProcessor = [](const rules::Flag &each) { return each.follows == rules::Option::Processor; };
    if (!value)
      return failure(lack + "; compile it with -mcpu, or set " + llvm::find_if(rules::Flags, isProcessor)->name);
    if (fallback)
      notes.push_back(lack + ", so it is " + fallback + ", " + llvm::itostr(*value) +
                      "; set it, or let clang choose through `bifpack dropin`");
    return FlagValue(name, llvm::itostr(*value)).constantFor(variable, nullptr);
  }
};

} // namespace bifpack::detail

#endif

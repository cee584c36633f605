// Imports builtins from bifpack's packages into an llvm::Module. Header-only C++17, for LLVM 14 to 22.
#ifndef BIFPACK_LOADER_HPP
#define BIFPACK_LOADER_HPP

#include "detail/constants.hpp"
#include "detail/excerpt.hpp"
#include "detail/linking.hpp"
#include "package.hpp"

namespace bifpack {

struct ImportOptions {
  /// Names to import although the program does not use them yet. One that nothing defines is an error.
  std::vector<std::string> required;
  /// Makes the imports internal, except those that are required or in `llvm.used`.
  bool internalize = false;
  /// Does what clang does with device libraries: internalizes, gives the imports the attributes that the program was
  /// compiled with, and defines ROCm's `__oclc_*` constants to match.
  bool asBuiltins = false;
  /// Values for a library's integer constants, each as NAME=VALUE. They win over all others.
  std::vector<std::string> set = {};
};

struct ImportResult {
  std::vector<llvm::GlobalValue *> definitions;
  /// The names that are used and that nothing defines, sorted, without LLVM's intrinsics.
  std::vector<std::string> undefined;
  size_t sectionsRead = 0;
  /// A sentence for each constant that got clang's default, because the program does not tell its value.
  std::vector<std::string> notes = {};
};

namespace detail {

inline llvm::Error select(Selection &selection, llvm::Module &program, llvm::ArrayRef<std::string> required) {
  if (llvm::Error error = needRivalComdats(program, selection)) return error;
  for (llvm::GlobalValue &global : program.global_values())
    if (global.isDeclaration() && global.hasName() && global.isConstantUsed()) selection.need(global.getName());
  for (const std::string &name : required) {
    selection.kept.insert(name);
    if (!selection.ownDefinition(name) && selection.need(name) == None) return failure("no package defines " + name);
  }
  for (size_t at = 0; at < selection.packages.size(); ++at) {
    const std::string id = selection.packages[at].id();
    const bool isRepeated =
        llvm::any_of(selection.packages.take_front(at), [&](const Package &other) { return other.id() == id; });
    if (!isRepeated && !isStamped(program, id)) selection.needRoots(int(at));
  }
  selection.finish();
  return llvm::Error::success();
}

inline std::vector<std::string> undefinedIn(llvm::Module &program) {
  std::vector<std::string> names;
  for (llvm::GlobalValue &global : program.global_values())
    if (global.isDeclaration() && global.hasName() && global.getName().take_front(5) != "llvm." &&
        global.isConstantUsed())
      names.push_back(global.getName().str());
  llvm::sort(names);
  return names;
}

} // namespace detail

/// Gives the program every definition that it reaches in the packages, in the view for its pointer width.
/// After an error the program may be half linked, and must be discarded.
inline llvm::Expected<ImportResult> importBuiltins(llvm::Module &program, llvm::ArrayRef<Package> packages,
                                                   const ImportOptions &options = {}) {
  const unsigned pointerSize = detail::pointerSizeOf(program);
  // One is enough: a main module that is packed apart from its size module serves both widths.
  const bool isServed = llvm::any_of(packages, [&](const Package &package) { return package.serves(pointerSize); });
  if (!isServed && !packages.empty() && detail::hasTarget(program))
    return detail::failure(program.getModuleIdentifier() + " has " + llvm::Twine(pointerSize) + "-bit pointers, and " +
                           packages.front().name() + " was not built for those");
  if (llvm::Error error = program.materializeAll()) return error;

  detail::Selection selection(program, packages, Package::viewOf(pointerSize));
  if (llvm::Error error = detail::select(selection, program, options.required)) return error;
  detail::Constants constants;
  for (const std::string &setting : options.set)
    if (llvm::Error error = constants.set(setting, program, packages, selection.view)) return error;
  std::optional<detail::Compilation> compilation;
  if (options.asBuiltins) constants.derive(program, compilation.emplace(program));

  ImportResult result;
  if (!selection.sections.empty()) {
    llvm::Expected<std::unique_ptr<llvm::Module>> excerpt = detail::Excerpt::build(program, selection);
    if (!excerpt) return excerpt.takeError();
    if (compilation)
      for (llvm::Function &function : **excerpt) compilation->giveTo(function);
    if (llvm::Error error =
            detail::linkExcerpt(program, std::move(*excerpt), options.required).moveInto(result.definitions))
      return error;
  }
  if (llvm::Error error = constants.define(program, result.definitions)) return error;
  for (llvm::GlobalValue *global : result.definitions)
    if ((options.internalize || options.asBuiltins) && !selection.kept.contains(global->getName()))
      detail::internalize(*global);
  for (size_t at = 0; at < packages.size(); ++at)
    if (selection.givesRoots[at]) detail::stamp(program, packages[at].id());
  result.undefined = detail::undefinedIn(program);
  result.sectionsRead = selection.sections.size();
  result.notes = std::move(constants.notes);
  return result;
}

} // namespace bifpack

#endif

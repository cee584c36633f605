// Imports builtins from bifpack's packages into an llvm::Module. Header-only C++17, for LLVM 14 to 22.
#ifndef BIFPACK_LOADER_HPP
#define BIFPACK_LOADER_HPP

#include "detail/constants.hpp"
#include "detail/linker.hpp"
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
  /// A sentence for each package that is for another architecture than the program.
  std::vector<std::string> warnings = {};
};

namespace detail {

inline llvm::Expected<ImportResult> importInto(llvm::Module &program, llvm::ArrayRef<Package> packages,
                                               const ImportOptions &options) {
  const unsigned pointerSize = detail::pointerSizeOf(program);
  // One is enough: a main module that is packed apart from its size module serves both widths.
  const bool isServed = llvm::any_of(packages, [&](const Package &package) { return package.serves(pointerSize); });
  if (!isServed && !packages.empty() && detail::hasTarget(program))
    return detail::failure(program.getModuleIdentifier() + " has " + llvm::Twine(pointerSize) + "-bit pointers, and " +
                           packages.front().name() + " was not built for those");
  if (llvm::Error error = program.materializeAll()) return error;

  const detail::View view = Package::viewOf(pointerSize);
  detail::Constants constants;
  for (const std::string &setting : options.set)
    if (llvm::Error error = constants.set(setting, program, packages, view)) return error;
  std::optional<detail::Compilation> compilation;
  if (options.asBuiltins) constants.derive(program, compilation.emplace(program));

  ImportResult result;
  for (const Package &package : packages)
    if (const llvm::StringRef triple = package.triple(pointerSize); detail::isForeign(triple, program))
      result.warnings.push_back((program.getModuleIdentifier() + " is for " + detail::tripleOf(program).str() +
                                 ", but " + package.name() + " is for " + triple)
                                    .str());
  detail::Linker linker(program, packages, view, compilation ? &*compilation : nullptr);
  if (llvm::Error error = linker.run(options.required).moveInto(result.definitions)) return error;
  const size_t importCount = result.definitions.size();
  if (llvm::Error error = constants.define(program, result.definitions)) return error;
  const size_t internalCount = options.asBuiltins ? result.definitions.size() : options.internalize ? importCount : 0;
  for (size_t at = 0; at < internalCount; ++at)
    if (!linker.kept.contains(result.definitions[at]->getName())) detail::internalize(*result.definitions[at]);
  for (const llvm::GlobalValue &global : program.global_values())
    if (detail::isUndefined(global) && !detail::isIntrinsic(global)) result.undefined.push_back(global.getName().str());
  llvm::sort(result.undefined);
  result.sectionsRead = linker.sectionsRead;
  result.notes = std::move(constants.notes);
  return result;
}

} // namespace detail

/// Gives the program every definition that it reaches in the packages, in the view for its pointer width.
/// After an error the program may be half linked, and must be discarded.
inline llvm::Expected<ImportResult> importBuiltins(llvm::Module &program, llvm::ArrayRef<Package> packages,
                                                   const ImportOptions &options = {}) {
  llvm::Expected<ImportResult> result = detail::importInto(program, packages, options);
  // Whatever followed from a damaged page of an index, the damage is the cause.
  for (const Package &package : packages) {
    if (!package.index().damage()) continue;
    llvm::consumeError(result.takeError());
    return package.damage();
  }
  return result;
}

} // namespace bifpack

#endif

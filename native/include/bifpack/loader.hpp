// Imports builtins from bifpack's packages into an llvm::Module. Header-only C++17, for LLVM 14 to 22.
#ifndef BIFPACK_LOADER_HPP
#define BIFPACK_LOADER_HPP

#include "detail/importer.hpp"
#include "package.hpp"

namespace bifpack {

struct ImportOptions {
  /// Names to import although the program does not use them yet. One that nothing defines is an error.
  std::vector<std::string> required;
  /// Makes the imports internal, except those that are required or in `llvm.used`.
  bool internalize = false;
};

struct ImportResult {
  std::vector<llvm::GlobalValue *> definitions;
  /// The names that are used and that nothing defines, sorted, without LLVM's intrinsics.
  std::vector<std::string> undefined;
  size_t sectionsRead = 0;
};

/// Gives the program every definition that it reaches in the packages, in the view for its pointer width.
/// After an error in a section the program is half linked, and must be discarded.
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
  for (llvm::GlobalValue &global : program.global_values()) {
    if (!global.isDeclaration() || !global.hasName()) continue;
    global.removeDeadConstantUsers();
    if (!global.use_empty()) selection.need(global.getName());
  }
  for (const std::string &name : options.required) {
    if (const int import = selection.need(name); import != detail::None)
      selection.imports[import].isKept = true;
    else if (!selection.programDefines(name))
      return detail::failure("no package defines " + name);
  }
  for (size_t at = 0; at < packages.size(); ++at) {
    const std::string id = packages[at].id();
    const bool isRepeated =
        llvm::any_of(packages.take_front(at), [&](const Package &other) { return other.id() == id; });
    if (!isRepeated && !detail::isStamped(program, id)) selection.needRoots(int(at));
  }
  selection.finish();

  ImportResult result;
  if (llvm::Error error = detail::Importer(program, selection).run(options.internalize).moveInto(result.definitions))
    return error;
  for (size_t at = 0; at < packages.size(); ++at)
    if (selection.givesRoots[at]) detail::stamp(program, packages[at].id());
  result.undefined = std::move(selection.undefined);
  llvm::sort(result.undefined);
  result.sectionsRead = selection.sections.size();
  return result;
}

} // namespace bifpack

#endif

// Imports builtins from bifpack's packages into an llvm::Module. Header-only C++17, for LLVM 14 to 22.
#ifndef BIFPACK_LOADER_HPP
#define BIFPACK_LOADER_HPP

#include "detail/constants.hpp"
#include "detail/linker.hpp"
#include "options.hpp"
#include "package.hpp"

namespace bifpack {
namespace detail {

/// clang links its libraries one by one: the first that defines a name gives it, and none is asked twice.
/// The result's definitions are then those of the last package.
enum class Order { Together, OneByOne };

inline llvm::Expected<ImportResult> importInto(llvm::Module &program, llvm::ArrayRef<Package> packages,
                                               const ImportOptions &options, Order order) {
  // A program that states no target takes that of its first package.
  const bool isLeftNarrow = !hasTarget(program) && !packages.empty() && !packages.front().serves(64);
  const unsigned pointerSize = isLeftNarrow ? 32 : detail::pointerSizeOf(program);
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
  const size_t step = order == Order::OneByOne ? 1 : packages.size();
  llvm::ArrayRef<Package> left = packages;
  do {
    detail::Linker linker(program, left.take_front(step), view, options, compilation ? &*compilation : nullptr);
    left = left.drop_front(std::min(step, left.size()));
    if (llvm::Error error = linker.run().moveInto(result.definitions)) return error;
    const size_t importCount = result.definitions.size();
    if (left.empty())
      if (llvm::Error error = constants.define(program, result.definitions)) return error;
    if (options.asBuiltins || options.internalize) {
      const llvm::ArrayRef<llvm::GlobalValue *> definitions = result.definitions;
      linker.internalize(options.asBuiltins ? definitions : definitions.take_front(importCount));
    }
    if (llvm::Error error = linker.finish(result.warnings)) return error;
    result.sectionsRead += linker.sectionsRead;
  } while (!left.empty());
  reportUndefined(program, result);
  result.notes = std::move(constants.notes);
  return result;
}

inline llvm::Expected<ImportResult> importInOrder(llvm::Module &program, llvm::ArrayRef<Package> packages,
                                                  const ImportOptions &options, Order order) {
  llvm::Expected<ImportResult> result = importInto(program, packages, options, order);
  // Whatever followed from a damaged page of an index, the damage is the cause.
  for (const Package &package : packages) {
    if (!package.index().damage()) continue;
    llvm::consumeError(result.takeError());
    return package.damage();
  }
  return result;
}

} // namespace detail

/// Gives the program every definition that it reaches in the packages, in the view for its pointer width.
/// After an error the program may be half linked, and must be discarded.
inline llvm::Expected<ImportResult> importBuiltins(llvm::Module &program, llvm::ArrayRef<Package> packages,
                                                   const ImportOptions &options = {}) {
  return detail::importInOrder(program, packages, options, detail::Order::Together);
}

} // namespace bifpack

#endif

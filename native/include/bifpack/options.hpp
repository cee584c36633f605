// What a caller asks of an import, and what it gets back.
#ifndef BIFPACK_OPTIONS_HPP
#define BIFPACK_OPTIONS_HPP

#include <llvm/IR/Function.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bifpack {

/// Gets a declaration whose calls do not fit the library's definition, before the two are linked. It may rewrite those
/// calls, and rename, replace or erase the declaration.
using Repair = std::function<void(llvm::Function &declaration, llvm::FunctionType *libraryType,
                                  llvm::CallingConv::ID libraryConvention)>;

struct ImportOptions {
  /// Names to import although the program does not use them yet. One that nothing defines is an error.
  std::vector<std::string> required;
  /// Runs LLVM's internalizer on the imports, except those that are named in `required` or `optional`.
  bool internalize = false;
  /// Does what clang does with device libraries: internalizes, gives the imports the attributes that the program was
  /// compiled with, and defines ROCm's `__oclc_*` constants to match.
  bool asBuiltins = false;
  /// Values for a library's constants, each as NAME=VALUE. They win over all others.
  std::vector<std::string> set = {};
  /// Like `required`, but a name that nothing defines is skipped.
  std::vector<std::string> optional = {};
  /// Makes a call that does not fit its callee a warning instead of an error.
  bool allowMismatch = false;
  Repair repair = nullptr;
};

/// The definitions that refer to an undefined name, sorted by name. Both lists are empty if only metadata does.
struct Users {
  std::vector<llvm::GlobalValue *> own, imported;
};

struct ImportResult {
  std::vector<llvm::GlobalValue *> definitions;
  /// The names that are used and that nothing defines, sorted, without LLVM's intrinsics.
  std::vector<std::string> undefined;
  size_t sectionsRead = 0;
  /// A sentence for each constant that got a default, because the program does not tell its value.
  std::vector<std::string> notes = {};
  /// A sentence for each package that is for another architecture than the program, and each mismatch that was allowed.
  std::vector<std::string> warnings = {};
  /// For each name in `undefined`.
  std::map<std::string, Users> neededBy = {};
};

} // namespace bifpack

#endif

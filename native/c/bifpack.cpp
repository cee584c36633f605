#include "bifpack.h"

#include <bifpack/detail/mapped.hpp>
#include <bifpack/loader.hpp>

struct BifpackPackage : bifpack::detail::MappedPackage {};

struct BifpackError {
  std::string text;
};

namespace {

using bifpack::detail::failure;

BifpackError *toC(llvm::Error error) { return new BifpackError{llvm::toString(std::move(error))}; }

std::vector<std::string> stringsIn(const char *const *list) {
  std::vector<std::string> strings;
  for (; list && *list; ++list) strings.emplace_back(*list);
  return strings;
}

bifpack::ImportOptions fromC(const BifpackImportOptions &given) {
  bifpack::ImportOptions options;
  options.required = stringsIn(given.required);
  options.optional = stringsIn(given.optional);
  options.set = stringsIn(given.set);
  options.internalize = given.flags & BIFPACK_INTERNALIZE;
  options.asBuiltins = given.flags & BIFPACK_AS_BUILTINS;
  options.allowMismatch = given.flags & BIFPACK_ALLOW_MISMATCH;
  if (given.repair)
    options.repair = [given](llvm::Function &declaration, llvm::FunctionType *type, llvm::CallingConv::ID convention) {
      given.repair(given.data, llvm::wrap(&declaration), llvm::wrap(type), convention);
    };
  return options;
}

void reportUndefined(const bifpack::ImportResult &result, const BifpackImportOptions &given) {
  for (const auto &[name, users] : result.neededBy) {
    for (llvm::GlobalValue *user : users.own) given.undefined(given.data, name.c_str(), llvm::wrap(user), false);
    for (llvm::GlobalValue *user : users.imported) given.undefined(given.data, name.c_str(), llvm::wrap(user), true);
    if (users.own.empty() && users.imported.empty()) given.undefined(given.data, name.c_str(), nullptr, false);
  }
}

} // namespace

BifpackError *bifpack_open_file(const char *path, BifpackPackage **package) {
  *package = nullptr;
  llvm::Expected<bifpack::detail::MappedPackage> mapped = bifpack::detail::MappedPackage::open(path ? path : "");
  if (!mapped) return toC(mapped.takeError());
  *package = new BifpackPackage{std::move(*mapped)};
  return nullptr;
}

BifpackError *bifpack_open_memory(const void *bytes, size_t size, const char *name, BifpackPackage **package) {
  *package = nullptr;
  const llvm::StringRef content(static_cast<const char *>(bytes), bytes ? size : 0);
  llvm::Expected<bifpack::Package> opened = bifpack::Package::open({content, name ? name : "the package"});
  if (!opened) return toC(opened.takeError());
  *package = new BifpackPackage{{nullptr, std::move(*opened)}};
  return nullptr;
}

BifpackError *bifpack_import_with(LLVMModuleRef module, BifpackPackage *const *packages, size_t package_count,
                                  const BifpackImportOptions *options) {
  const BifpackImportOptions given = options ? *options : BifpackImportOptions{};
  if (!module) return toC(failure("the module is NULL"));
  if (given.flags & ~unsigned(BIFPACK_INTERNALIZE | BIFPACK_AS_BUILTINS | BIFPACK_ALLOW_MISMATCH))
    return toC(failure("the flags " + llvm::Twine(given.flags) + " include one that this loader does not know"));
  std::vector<bifpack::Package> opened;
  for (size_t at = 0; at < package_count; ++at) {
    if (!packages || !packages[at]) return toC(failure("package " + llvm::Twine(at) + " is NULL"));
    opened.push_back(packages[at]->package);
  }
  llvm::Module &program = *llvm::unwrap(module);
  llvm::Expected<bifpack::ImportResult> result = bifpack::importBuiltins(program, opened, fromC(given));
  if (!result) return toC(result.takeError());
  for (const std::string &warning : result->warnings)
    program.getContext().diagnose(bifpack::detail::Diagnostic(llvm::DS_Warning, warning));
  for (const std::string &note : result->notes)
    program.getContext().diagnose(bifpack::detail::Diagnostic(llvm::DS_Note, note));
  if (given.undefined) reportUndefined(*result, given);
  return nullptr;
}

BifpackError *bifpack_import(LLVMModuleRef module, BifpackPackage *const *packages, size_t package_count,
                             unsigned flags, const char *const *required, const char *const *set) {
  BifpackImportOptions options{};
  options.flags = flags;
  options.required = required;
  options.set = set;
  return bifpack_import_with(module, packages, package_count, &options);
}

void bifpack_close(BifpackPackage *package) { delete package; }

const char *bifpack_error_text(const BifpackError *error) { return error ? error->text.c_str() : ""; }

void bifpack_free_error(BifpackError *error) { delete error; }

// driver PROGRAM.bc OUT.bc [--internalize] [--as-builtins] [--set=NAME=VALUE] [--skip-checksums] [--require=NAME]
//        [--optional=NAME] [--allow-mismatch] [--repair=convention|rename] [--lookup=NAME] [--check-index] PACKAGE...
// Imports with the C++ loader, and prints what it reports as JSON.
#include <bifpack/loader.hpp>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/MemoryBuffer.h>

namespace {

void repairConvention(llvm::Function &declaration, llvm::FunctionType *, llvm::CallingConv::ID convention) {
  for (llvm::User *user : declaration.users()) llvm::cast<llvm::CallBase>(user)->setCallingConv(convention);
}

/// Turns to the overload that is named after the declaration's own result.
void repairByRenaming(llvm::Function &declaration, llvm::FunctionType *, llvm::CallingConv::ID) {
  declaration.setName(declaration.getName() + (declaration.getReturnType()->isFloatTy() ? "f" : "l"));
}

llvm::json::Array namesOf(llvm::ArrayRef<llvm::GlobalValue *> globals) {
  return llvm::json::Array(llvm::map_range(globals, [](llvm::GlobalValue *global) { return global->getName(); }));
}

} // namespace

int main(int argc, char **argv) {
  llvm::ExitOnError check;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  const auto read = [&](llvm::StringRef path) {
    return files.emplace_back(check(errorOrToExpected(llvm::MemoryBuffer::getFile(path))))->getMemBufferRef();
  };

  bifpack::ImportOptions options;
  bifpack::Checksums checksums = bifpack::Checksums::Verify;
  std::vector<bifpack::Package> packages;
  llvm::StringRef lookedUp;
  bool checksIndex = false;
  for (int at = 3; at < argc; ++at) {
    llvm::StringRef argument = argv[at];
    if (argument == "--internalize")
      options.internalize = true;
    else if (argument == "--as-builtins")
      options.asBuiltins = true;
    else if (argument.consume_front("--set="))
      options.set.push_back(argument.str());
    else if (argument == "--skip-checksums")
      checksums = bifpack::Checksums::Skip;
    else if (argument == "--check-index")
      checksIndex = true;
    else if (argument.consume_front("--require="))
      options.required.push_back(argument.str());
    else if (argument.consume_front("--optional="))
      options.optional.push_back(argument.str());
    else if (argument == "--allow-mismatch")
      options.allowMismatch = true;
    else if (argument.consume_front("--repair="))
      options.repair = argument == "rename" ? repairByRenaming : repairConvention;
    else if (argument.consume_front("--lookup="))
      lookedUp = argument;
    else
      packages.push_back(check(bifpack::Package::open(read(argument), checksums)));
  }

  if (checksIndex) check(packages.front().checkIndex());

  llvm::LLVMContext context;
  const auto program = check(llvm::getLazyBitcodeModule(read(argv[1]), context));
  const bifpack::ImportResult result = check(bifpack::importBuiltins(*program, packages, options));
  std::error_code error;
  llvm::raw_fd_ostream output(argv[2], error);
  check(llvm::errorCodeToError(error));
  llvm::WriteBitcodeToFile(*program, output);

  const std::vector<int> listed = packages.front().lookup(lookedUp, program->getDataLayout().getPointerSizeInBits());
  for (int id : listed) check(packages.front().section(id));
  llvm::json::Object neededBy;
  for (const auto &[name, users] : result.neededBy)
    neededBy[name] = llvm::json::Object{{"own", namesOf(users.own)}, {"imported", namesOf(users.imported)}};
  llvm::outs() << llvm::json::Object{
      {"definitions", int64_t(result.definitions.size())},
      {"undefined", result.undefined},
      {"neededBy", std::move(neededBy)},
      {"warnings", result.warnings},
      {"notes", result.notes},
      {"sectionsRead", int64_t(result.sectionsRead)},
      {"lookup", listed},
  };
}

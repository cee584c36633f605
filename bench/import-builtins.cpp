// import-builtins KERNEL PACKAGE OUTPUT: one import through the C++ loader, for the growth suite.
#include <bifpack/detail/mapped.hpp>
#include <bifpack/loader.hpp>
#include <llvm/Bitcode/BitcodeWriter.h>

int main(int, char **argv) {
  llvm::ExitOnError check;
  llvm::LLVMContext context;
  const auto file = check(errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));
  const auto kernel = check(llvm::parseBitcodeFile(*file, context));
  bifpack::ImportOptions options;
  options.internalize = true;
  check(bifpack::importBuiltins(*kernel, check(bifpack::detail::MappedPackage::open(argv[2])).package, options));
  std::error_code error;
  llvm::raw_fd_ostream output(argv[3], error);
  check(llvm::errorCodeToError(error));
  llvm::WriteBitcodeToFile(*kernel, output);
}

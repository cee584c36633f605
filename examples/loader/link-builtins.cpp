// link-builtins KERNEL.bc PACKAGE.bifbc: prints the kernel with the builtins that it needs.
#include <bifpack/loader.hpp>
#include <llvm/Support/MemoryBuffer.h>

int main(int argc, char **argv) {
  llvm::ExitOnError check("link-builtins: ");
  if (argc != 3) check(llvm::createStringError(std::errc::invalid_argument, "give a kernel and a package"));
  const auto read = [&](const char *path) { return check(errorOrToExpected(llvm::MemoryBuffer::getFile(path))); };
  const auto kernelFile = read(argv[1]), packageFile = read(argv[2]);
  llvm::LLVMContext context;
  const auto kernel = check(llvm::parseBitcodeFile(*kernelFile, context));

  const bifpack::Package package = check(bifpack::Package::open(*packageFile));
  check(bifpack::importBuiltins(*kernel, package));
  kernel->print(llvm::outs(), nullptr);
}

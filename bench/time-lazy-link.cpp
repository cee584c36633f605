// time-lazy-link KERNEL LIBRARY...: what `llvm-link --only-needed` does, in a process that has the files in memory.
// It prints the best time in milliseconds. A link uses up a library's module, so each round opens it lazily again.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

#include <chrono>

int main(int argc, char **argv) {
  llvm::ExitOnError check;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  for (int at = 1; at < argc; ++at) files.push_back(check(errorOrToExpected(llvm::MemoryBuffer::getFile(argv[at]))));
  std::chrono::duration<double, std::milli> best(1e9);
  for (int round = 0; round < 20; ++round) {
    llvm::LLVMContext context;
    const auto start = std::chrono::steady_clock::now();
    const std::unique_ptr<llvm::Module> kernel = check(llvm::parseBitcodeFile(*files[0], context));
    llvm::Linker linker(*kernel);
    for (const auto &library : llvm::drop_begin(files))
      if (linker.linkInModule(check(llvm::getLazyBitcodeModule(*library, context)), llvm::Linker::LinkOnlyNeeded))
        return 1;
    llvm::raw_null_ostream output;
    llvm::WriteBitcodeToFile(*kernel, output);
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  llvm::outs() << best.count() << "\n";
}

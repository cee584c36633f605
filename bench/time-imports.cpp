// time-imports PROGRAMS PACKAGE...: times the C++ loader. Each line of PROGRAMS has the builtins of one program.
// For each package it prints a line of JSON, with the mean over the programs of each one's best CPU time,
// and the time to copy the package.
#include <bifpack/loader.hpp>
#include <llvm/Support/MemoryBuffer.h>

#include <time.h>

namespace {

constexpr int Repeats = 5;

double milliseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

double timeImport(const bifpack::Package &package, const bifpack::ImportOptions &options) {
  llvm::LLVMContext context;
  llvm::Module program("program", context);
  const double start = milliseconds();
  llvm::ExitOnError()(bifpack::importBuiltins(program, package, options));
  return milliseconds() - start;
}

double timeCopy(llvm::StringRef bytes) {
  double best = 1e9;
  for (int repeat = 0; repeat < 4 * Repeats; ++repeat) {
    const double start = milliseconds();
    llvm::MemoryBuffer::getMemBufferCopy(bytes);
    best = std::min(best, milliseconds() - start);
  }
  return best;
}

} // namespace

int main(int argc, char **argv) {
  llvm::ExitOnError check;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  for (int at = 1; at < argc; ++at) files.push_back(check(errorOrToExpected(llvm::MemoryBuffer::getFile(argv[at]))));
  llvm::SmallVector<llvm::StringRef> programs;
  llvm::SplitString(files[0]->getBuffer(), programs, "\n");
  const bifpack::Package dictionary = check(bifpack::Package::open(*files[1]));

  // Opening; the first import, which reads and inflates what it needs; and the same import again.
  using Times = std::array<double, 3>;
  std::vector<Times> means(files.size());
  for (llvm::StringRef line : programs) {
    bifpack::ImportOptions options;
    for (llvm::StringRef name : llvm::split(line, " "))
      if (!dictionary.lookup(name, 64).empty()) options.required.push_back(name.str());
    std::vector<Times> best(files.size(), {1e9, 1e9, 1e9});
    for (int repeat = 0; repeat < Repeats; ++repeat) {
      for (size_t at = 1; at < files.size(); ++at) {
        const double start = milliseconds();
        const bifpack::Package package = check(bifpack::Package::open(*files[at]));
        const Times times{milliseconds() - start, timeImport(package, options), timeImport(package, options)};
        for (size_t step = 0; step < times.size(); ++step) best[at][step] = std::min(best[at][step], times[step]);
      }
    }
    for (size_t at = 1; at < files.size(); ++at)
      for (size_t step = 0; step < best[at].size(); ++step) means[at][step] += best[at][step] / programs.size();
  }
  for (size_t at = 1; at < files.size(); ++at) {
    const auto [open, first, again] = means[at];
    const double copy = timeCopy(files[at]->getBuffer());
    llvm::outs() << llvm::json::Object{{"open", open}, {"first", first}, {"again", again}, {"copy", copy}} << "\n";
  }
}

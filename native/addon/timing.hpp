// Times one program's import from its sections.
#ifndef BIFPACK_ADDON_TIMING_HPP
#define BIFPACK_ADDON_TIMING_HPP

#include "contract.hpp"

#include <limits>
#include <time.h>

namespace bifpack::addon {

/// The first run fills the processor's caches, which the previous import left with other things.
constexpr int Repeats = 2;

/// The process's clock would also count V8's compiler and collector threads.
inline double threadMilliseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

inline llvm::Expected<double> timeImport(llvm::ArrayRef<llvm::MemoryBufferRef> sections,
                                         llvm::ArrayRef<std::string> builtins) {
  double fastest = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < Repeats; ++repeat) {
    // A compiler has its context before the import and keeps it afterwards, so neither end is timed.
    ContractImport import;
    const double start = threadMilliseconds();
    if (llvm::Error error = import.run(sections, builtins)) return error;
    fastest = std::min(fastest, threadMilliseconds() - start);
  }
  return fastest;
}

} // namespace bifpack::addon

#endif

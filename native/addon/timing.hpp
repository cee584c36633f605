// Times one program's import from a package.
#ifndef BIFPACK_ADDON_TIMING_HPP
#define BIFPACK_ADDON_TIMING_HPP

#include "contract.hpp"

#include <bifpack/package.hpp>

#include <limits>
#include <optional>
#include <set>
#include <time.h>

namespace bifpack::addon {

constexpr int Repeats = 3;

/// The process's clock would also count V8's compiler and collector threads.
inline double threadMilliseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/// `listed`, if given, takes the place of the dictionary's answer. Names that are not builtins are ignored.
inline llvm::Expected<double> timeImport(const Package &package, unsigned pointerSize,
                                         llvm::ArrayRef<std::string> names,
                                         const std::optional<std::vector<int>> &listed) {
  std::set<int> ids{package.entrySection(pointerSize)};
  std::vector<std::string> builtins;
  for (const std::string &name : names) {
    const std::vector<int> answer = package.lookup(name, pointerSize);
    if (!answer.empty()) builtins.push_back(name);
    if (!listed) ids.insert(answer.begin(), answer.end());
  }
  if (listed) ids.insert(listed->begin(), listed->end());
  std::vector<llvm::MemoryBufferRef> sections;
  for (int id : ids)
    if (llvm::Error error = package.section(id).moveInto(sections.emplace_back())) return error;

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

#include "header.h"
#include "header.h"
#include "questions.h"
#include <algorithm>
#include <vector>

// Prints a name's section, then all that the edges between sections lead to.
template <size_t N> void answer(uint64_t hash, const uint64_t (&hashes)[N], const int *homes, const int *begin, const int *edges) {
  const uint64_t *found = std::lower_bound(hashes, hashes + N, hash);
  std::vector<int> ids;
  if (found != hashes + N && *found == hash) ids.push_back(homes[found - hashes]);
  for (size_t at = 0; at < ids.size(); ++at) {
    printf("%d ", ids[at]);
    for (int edge = begin[ids[at]]; edge < begin[ids[at] + 1]; ++edge)
      if (!std::count(ids.begin(), ids.end(), edges[edge])) ids.push_back(edges[edge]);
  }
  puts("");
}

int main() {
  printf("%d %d\n", Module32Idx, Module64Idx);
  for (size_t length; read_name(&length);) {
    uint64_t hash = 14695981039346656037ULL;
    for (size_t at = 0; at < length; ++at) hash = (hash ^ (unsigned char)name[at]) * 1099511628211ULL;
    answer(hash, FuncHash32, FuncModule32, ModuleDepsBegin32, ModuleDeps32);
    answer(hash, FuncHash64, FuncModule64, ModuleDepsBegin64, ModuleDeps64);
  }
}

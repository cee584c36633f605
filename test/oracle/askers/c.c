#include "header.h"
#include "header.h"
#include "questions.h"

int main(void) {
  size_t length;
  int width, at, ids[LIB_MAX_SECTIONS];
  printf("%d %d\n", LIB_ENTRY_SECTION_32, LIB_ENTRY_SECTION_64);
  while (read_name(&length)) {
    for (width = 32; width <= 64; width += 32) {
      const int count = lib_lookup(width, name, length, ids);
      for (at = 0; at < count; ++at) printf("%d ", ids[at]);
      puts("");
    }
  }
  for (at = 0; at < LIB_SECTION_COUNT; ++at) {
    printf("%lu %lu\n", (unsigned long)lib_section_at(at).offset, (unsigned long)lib_section_at(at).size);
  }
  return 0;
}

#include "header.h"
#include "header.h"
#include "questions.h"

int main() {
  printf("%d %d\n", Module32Idx, Module64Idx);
  for (size_t length; read_name(&length);) {
    std::string text(name, length);
    for (const auto &ids : {GetDepList32(text), GetDepList64(text)}) {
      if (ids[0] != -1)
        for (int id : ids) printf("%d ", id);
      puts("");
    }
  }
}

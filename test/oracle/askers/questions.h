/* Each asker reads names, ended by zero bytes, and prints one line for each name and pointer width: its section ids. */
#include <stdio.h>

static char name[16384];

static int read_name(size_t *length) {
  int byte;
  for (*length = 0; (byte = getchar()) > 0;) name[(*length)++] = (char)byte;
  return byte != EOF;
}

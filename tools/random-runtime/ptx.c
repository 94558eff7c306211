/* PTX has no linker, so this is included before a random program. */
#include "checksum.c"
#include "library.c"

int vprintf(const char *format, void *arguments);

int putchar(int character) {
  vprintf("%c", &character);
  return character;
}

/* New code is made visible by the C library's _flush_cache, which this replaces in order to see its arguments. */
#include "support/check.h"

static char code[64], *flushed;
static int flushed_bytes, flushed_caches;

int _flush_cache(char *start, int bytes, int caches) {
  flushed = start, flushed_bytes = bytes, flushed_caches = caches;
  return 0;
}

OPAQUE void publish(char *start, char *end) { __builtin___clear_cache(start, end); }

int main(void) {
  publish(code + 4, code + 44);
  CHECK(flushed == code + 4 && flushed_bytes == 40 && flushed_caches == 3);
  __builtin___clear_cache(code, code + 8);
  CHECK(flushed == code && flushed_bytes == 8);
}

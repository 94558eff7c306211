#include <stdio.h>
#include <string.h>

char text[32];

static inline __attribute__((always_inline)) int format(const char *pattern, ...) {
  for (int round = 0; round < 2; round++) sprintf(text, pattern, __builtin_va_arg_pack());
  return __builtin_va_arg_pack_len();
}

static inline __attribute__((always_inline)) int labelled(const char *pattern, ...) {
  return format(pattern, "n", __builtin_va_arg_pack());
}

int main(void) {
  if (format("none") != 0 || strcmp(text, "none")) return 1;
  return labelled("%s=%d,%.1f,%.0Lf", 4, 2.5f, 7.0L) != 4 || strcmp(text, "n=4,2.5,7");
}

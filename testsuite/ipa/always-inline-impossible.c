#include <stdarg.h>

static inline __attribute__((always_inline)) int first(int count, ...) {
  va_list rest;
  va_start(rest, count);
  return va_arg(rest, int);
}

int f(void) { return first(1, 2); } /* { dg-error "inlining failed.*variable arguments" } */

/* The kin of printf and strtol, and what runs at the exit. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void first(void) { fputs("first\n", stdout); }
static void second(void) { fprintf(stdout, "%s ", "second"); }

static void twice(const char *format, ...) {
  char text[4];
  va_list list, copy;
  va_start(list, format);
  va_copy(copy, list);
  vprintf(format, list);
  int length = vsnprintf(text, sizeof text, format, copy);
  printf(" %s %d\n", text, length);
  va_end(copy);
  va_end(list);
}

int main(void) {
  char *end;
  atexit(first), atexit(second);
  twice("%d", 12345);
  double real = strtod("-2.5e1x", &end);
  printf("%g %s %lld %ld\n", real, end, strtoll("-0x100000000", 0, 0), labs(atol("-7")));
  srand(3);
  int drawn = rand(), next = rand();
  srand(3);
  printf("%d %d\n", rand() == drawn, drawn != next);
  exit(0);
}

/* { dg-output {\n12345 123 5\n-25 x -4294967296 7\n1 1\nsecond first\n$} } */

#include "support/check.h"
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct three { char c[3]; };
struct large { int words[20]; };

OPAQUE double mixed(float a, double b, short c, double d) { return a + 10 * b + 100 * c + 1000 * d; }
OPAQUE int split(struct three t, struct large l, char last) { return t.c[2] + l.words[0] + l.words[3] + ++l.words[19] + last; }

OPAQUE double variable(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = va_arg(list, double);
  sum += va_arg(list, struct three).c[0];
  sum += va_arg(list, long long);
  sum += va_arg(list, struct large).words[19];
  va_end(list);
  return sum;
}

OPAQUE int large_frame(int index) {
  volatile int words[40000];
  volatile char *grown = alloca(index);
  words[index] = 3, words[39999] = 4, words[0] = 5, grown[index - 1] = 6;
  return split((struct three){}, (struct large){}, words[index]) + words[39999] + words[0] + grown[index - 1];
}

OPAQUE int apply(int (*function)(int), int x) { return function(x); }

OPAQUE int nested(int step) {
  int add(int x) { return x + step; }
  return apply(add, 5);
}

/* Each rare path may get a prologue of its own, and the second saves $gp after the first has called. */
int counted;
OPAQUE int two_frames(int (*function)(const char *, const char *), int first, int second) {
  if (__builtin_expect(first, 0)) function("", "");
  if (__builtin_expect(second, 0)) function("", "");
  return ++counted;
}

static jmp_buf buffer;
OPAQUE void leave(void) { longjmp(buffer, 1); }

int main(void) {
  struct large l = {{[0] = 1, [3] = 20, [19] = 300}};
  CHECK(mixed(1, 2, -3, 4) == 3721 && split((struct three){{1, 2, 4}}, l, -5) == 321 && l.words[19] == 300);
  CHECK(variable(0, 0.5, (struct three){{7}}, 1LL << 33, l) == 0x1p33 + 307.5);
  CHECK(large_frame(20000) == 19 && nested(4) == 9);

  /* The C library is the judge of the convention, and each call into it may change $gp. */
  char text[40];
  CHECK(two_frames(strcoll, 1, 1) == 1);
  if (!setjmp(buffer)) leave();
  snprintf(text, sizeof text, "%.1f %d %lld %c", 2.5, -7, 1LL << 35, 'x');
  CHECK(strcmp(text, "2.5 -7 34359738368 x") == 0);
}

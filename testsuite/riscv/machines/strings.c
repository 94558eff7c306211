/* Zero bytes are found by one instruction, and inline string functions agree with byte loops at every alignment.  */
/* { dg-additional-options "-minline-strlen -minline-strcmp -minline-strncmp" } */
#include "support/check.h"

typedef unsigned long word;
#define ONES ((word) -1 / 0xff)
#define HAS_ZERO(x) (((x) - ONES) & ~(x) & ONES * 0x80)

OPAQUE int has_zero (word x) { return HAS_ZERO (x) != 0; }
OPAQUE long lacks_zero (word x) { return HAS_ZERO (x) == 0; }
OPAQUE word zero_marks (word x) { return HAS_ZERO (x); }
OPAQUE int nearly (word x) { return ((x - ONES) & ~x & ONES * 0x40) != 0; }
OPAQUE const word *first_with_zero (const word *p) { while (!HAS_ZERO (*p)) p++; return p; }

#if __OPTIMIZE__ && (__riscv_zbb || __riscv_xtheadbb)
OPAQUE word length (const char *s) { return __builtin_strlen (s); }
OPAQUE int order (const char *a, const char *b) { return __builtin_strcmp (a, b); }
OPAQUE int order_within (const char *a, const char *b, word n) { return __builtin_strncmp (a, b, n); }

static int sign (int x) { return (x > 0) - (x < 0); }

OPAQUE char *fill (volatile char *buffer, int start, int size)
{
  for (int i = 0; i < 48; i++)
    buffer[i] = i < start || i == start + size ? 0 : i < start + size ? 0x7c + i - start : start + i;
  return (char *) buffer + start;
}

static void check_strings (void)
{
  static _Alignas (word) char first[48], second[48];
  for (int start = 0; start < 9; start++)
    for (int size = 0; size < 26; size++)
      {
        char *a = fill (first, start, size), *b = fill (second, size % 2 ? start : 8, size);
        CHECK (length (a) == size && order (a, b) == 0 && order_within (a, b, 40) == 0 && order_within (a, b, 0) == 0);
        for (int at = 0; at < size; at++)
          {
            char kept = b[at];
            b[at] = at % 2 ? 0xff : 0;
            int expected = at % 2 ? -1 : 1;
            CHECK (sign (order (a, b)) == expected && sign (order (b, a)) == -expected);
            CHECK (order_within (a, b, at) == 0 && sign (order_within (a, b, at + 1)) == expected);
            b[at] = kept;
          }
      }
}
#else
static void check_strings (void) {}
#endif

int main (void)
{
  static const word words[] = { ONES, -1, ONES * 0x80, ~0xff00ul, 0 };
  for (int i = 0; i < 5; i++)
    CHECK (has_zero (words[i]) == (i >= 3) && lacks_zero (words[i]) == (i < 3));
  CHECK (first_with_zero (words) == words + 3 && zero_marks (~0xfefful) == 0x8080 && nearly (ONES * 0x80));
  check_strings ();
  return 0;
}
